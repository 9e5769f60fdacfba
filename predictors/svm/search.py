"""The search inside a training set, for C and gamma and for a method's choice of features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from predictors.base import Floats, Labels
from predictors.sequences import Codes
from predictors.svm.machine import RBFSVM, SVM
from predictors.threads import in_threads

FOLDS = 5
SAMPLE = 4000

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]  # the training and the held-out windows


def inner_folds(labels: Labels, seed: int) -> list[Fold]:
    """Stratified folds of a stratified sample; none if a class has too few windows for them."""
    generator, share = np.random.default_rng(seed), min(1, SAMPLE / len(labels))
    classes = [generator.permutation(np.flatnonzero(labels == c)) for c in (0, 1)]
    classes = [members[: int(share * len(members))] for members in classes]
    if min(map(len, classes)) < FOLDS:
        return []
    sample = np.concatenate(classes)
    splits = StratifiedKFold(FOLDS).split(sample, labels[sample])
    return [(np.sort(sample[train]), np.sort(sample[test])) for train, test in splits]


class Search:
    """Inner cross-validation. Every fold refits the encoder, the scaler and the resampling."""

    def __init__(self, svm: SVM, codes: Codes, labels: Labels, folds: list[Fold]) -> None:
        self.svm = svm
        self.codes = codes
        self.labels = labels
        self.folds = folds

    def auc(self, encoder: BaseEstimator, folds: int = FOLDS) -> float:
        """How well an encoder ranks in the first `folds` folds, at the SVM's fixed settings."""

        def in_fold(fold: Fold) -> float:
            values = self._values(self.svm, encoder, fold, [1], [self.svm.C])
            return roc_auc_score(self.labels[fold[1]], values[0, 0])

        return float(np.mean(in_threads(in_fold, self.folds[:folds])))

    def grid(self, encoder: BaseEstimator) -> tuple[SVM, Floats, Labels]:
        """The SVM of the best mean balanced accuracy, its held-out values, and their labels.

        Ties go to the smaller gamma, and then to the smaller C.
        """
        svm = replace(self.svm, gamma="scale") if isinstance(self.svm, RBFSVM) else self.svm
        values = in_threads(
            lambda fold: self._values(svm, encoder, fold, svm.WIDTHS, svm.COSTS), self.folds
        )
        truths = [self.labels[test] for _, test in self.folds]
        accuracy = np.mean(list(map(_balanced_accuracy, values, truths)), axis=0)
        w, c = np.unravel_index(accuracy.round(12).argmax(), accuracy.shape)
        best = replace(svm, width=svm.WIDTHS[w], C=svm.COSTS[c])
        return best, np.concatenate(values, axis=2)[w, c], np.concatenate(truths)

    def _values(
        self,
        svm: SVM,
        encoder: BaseEstimator,
        fold: Fold,
        widths: Sequence[float],
        costs: Sequence[float],
    ) -> Floats:
        train, test = fold
        codes, labels = self.codes[train], self.labels[train]
        encoder = clone(encoder).fit(codes, labels)
        return replace(svm).grid_values(
            encoder.transform(codes), labels, encoder.transform(self.codes[test]), widths, costs
        )


def _balanced_accuracy(values: Floats, labels: Labels) -> Floats:
    """For all settings at once: the windows are the last axis."""
    right = (values > 0) == labels
    return (right[..., labels == 0].mean(axis=-1) + right[..., labels == 1].mean(axis=-1)) / 2
