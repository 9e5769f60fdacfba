"""Each window's decision value from an SVM refitted without it, started from the full fit.

Leaving a window out changes the class weights, and may change the kernel: not at all for the
gapped k-mers, everywhere but slightly through standardisation, or in a few entries through motifs.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from predictors.base import Floats, Labels
from predictors.features.motifs import Motifs, is_motif, presence, substrings
from predictors.imbalance import WEIGHTING_MODES, applied_mode
from predictors.sequences import Codes, Windows
from predictors.svm.base import SVMPredictor
from predictors.svm.kernels import Rows, gram
from predictors.svm.machine import RBFSVM, SVM
from predictors.svm.solver import Dual
from predictors.threads import in_threads, serial_blas

SLIGHT = 0.01  # the relative change of a variance up to which first order is enough


class FastJackknife(SVMPredictor):
    """For SVMs whose encoder is `Motifs`, frozen, or blind to labels."""

    def leave_one_out(self, X: Windows, y: ArrayLike) -> Floats:
        """Each window's decision value from a fit on all the others. Needs ``tune=False``."""
        codes, labels = clone(self)._training_set(X, y)
        svm, encoder = self._checked_machine(labels), self._frozen or self._encoder()
        if self.tune and svm.COSTS:
            raise ValueError("the jackknife cannot afford the grid search: set tune=False")
        if np.bincount(labels).min() < 2:
            raise ValueError("the jackknife needs at least two windows of each class")
        with serial_blas():
            if any(applied_mode(self.imbalance, r) not in WEIGHTING_MODES for r in _rests(labels)):
                return self._literal_refits(codes, labels)
            features = encoder.fit(codes, labels).transform(codes)
            if isinstance(encoder, Motifs):
                return _with_motifs_refitted(svm, features, labels, codes, encoder.min_windows)
            if isinstance(svm, RBFSVM):
                return _with_scaler_refitted(svm, features, labels)
            return _with_fixed_kernel(svm, features, labels)

    def _literal_refits(self, codes: Codes, labels: Labels) -> Floats:
        """Resampling draws other rows for every refit, so no solution carries over."""
        scores = np.empty(len(codes))
        for i in range(len(codes)):
            refit = clone(self).fit(np.delete(codes, i, axis=0), np.delete(labels, i))
            scores[i] = refit.decision_function(codes[[i]])[0]
        return scores


def _rests(labels: Labels) -> list[Labels]:
    """The labels that remain without one negative, and without one positive."""
    return [np.delete(labels, np.argmax(labels == c)) for c in (0, 1)]


def _starts(svm: SVM, kernel: Floats, labels: Labels) -> list[Dual]:
    """The full fit under the class weights that hold without a negative, and without a positive."""
    starts = []
    for rest in _rests(labels):
        by_class = np.bincount(rest, svm.costs(rest)) / np.bincount(rest)
        starts.append(Dual(kernel, labels).solve(by_class[labels]))
    return starts


def _with_fixed_kernel(svm: SVM, features: Rows, labels: Labels) -> Floats:
    starts = _starts(svm, gram(svm.kernel, features), labels)
    windows = range(len(labels))
    return np.array(in_threads(lambda i: starts[labels[i]].copy().refit_without(i), windows))


def _with_scaler_refitted(svm: RBFSVM, features: Floats, labels: Labels) -> Floats:
    """New variances reweight the squared distances. Only outliers need a whole new kernel."""
    n, rows = len(labels), svm.prepare(features).scaled(features)
    kernel = gram(svm.kernel, rows)
    starts = _starts(svm, kernel, labels)
    variances = n / (n - 1) * (1 - rows.astype(float) ** 2 / (n - 1))  # without each window
    slight = np.abs(variances - 1).max(axis=1) <= SLIGHT

    # The derivative of the residuals by each column's weight in the squared distance.
    slopes = []
    for start in starts:
        weights = start.coefficients.astype(np.float32)[:, None]
        sums = [kernel @ (weights * rows**power) for power in range(3)]
        slopes.append(svm.gamma_ * (rows**2 * sums[0] - 2 * rows * sums[1] + sums[2]).astype(float))

    def to_first_order(i: int) -> float:
        dual = starts[labels[i]].copy()
        dual.residuals += slopes[labels[i]] @ (1 / variances[i] - 1)
        return dual.refit_without(i)

    def on_a_new_kernel(i: int) -> float:
        refit = replace(svm).prepare(np.delete(features, i, axis=0))
        return starts[labels[i]].on(gram(refit.kernel, refit.scaled(features))).refit_without(i)

    scores = np.empty(n)
    scores[slight] = in_threads(to_first_order, np.flatnonzero(slight).tolist())
    scores[~slight] = [on_a_new_kernel(i) for i in np.flatnonzero(~slight).tolist()]
    return scores


def _with_motifs_refitted(
    svm: SVM, features: Rows, labels: Labels, codes: Codes, min_windows: int
) -> Floats:
    """Only a window's own substrings can become motifs without it, or cease to be."""
    kernel = gram(svm.kernel, features)
    starts = _starts(svm, kernel, labels)
    candidates, counts = substrings(codes, labels, min_windows, exceptions=1)
    by_window = presence(codes, candidates)
    by_substring = by_window.tocsc()
    changes = [
        is_motif(counts - removed, min_windows).astype(np.float32) - is_motif(counts, min_windows)
        for removed in np.eye(2, dtype=int)
    ]

    scores = np.empty(len(labels))
    for i, label in enumerate(labels):  # in one thread, since all refits patch the same kernel
        own = by_window.indices[by_window.indptr[i] : by_window.indptr[i + 1]]
        changed = own[changes[label][own] != 0]
        columns = by_substring[:, changed]
        holders = np.unique(columns.indices)
        held = columns.toarray()[holders]
        patch = held * changes[label][changed] @ held.T

        dual = starts[label].copy()
        dual.residuals[holders] -= patch @ dual.coefficients[holders]
        kernel[np.ix_(holders, holders)] += patch
        dual.diagonal = kernel.diagonal().copy()
        scores[i] = dual.refit_without(i)
        kernel[np.ix_(holders, holders)] -= patch  # whole numbers, so this is exact
    return scores
