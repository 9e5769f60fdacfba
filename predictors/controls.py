"""Two predictors that know almost nothing. A method has shown skill only if it beats them."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from predictors.base import Floats, Labels, Predictor
from predictors.imbalance import WEIGHTING_MODES, applied_mode, sample_weights
from predictors.sequences import Codes, Windows, centre


class MotifControl(Predictor):
    """A look-up of the central 5-mer.

    `predict_proba` is (p/P) / (p/P + n/N), where p of the P training positives and n of the N
    negatives have the window's 5-mer, and the decision value is that less 0.5. An unseen 5-mer
    gets the same ratio over all 5-mers seen once, or 0.5 if there are none.

    Examples
    --------
    >>> MotifControl().fit(["GGACU", "GGACU", "AAACA"], [1, 1, 0]).predict(["GGACT"])
    array([1])
    """

    def _fit(self, codes: Codes, labels: Labels) -> None:
        motifs = _motif_numbers(codes)
        counts = np.array([np.bincount(motifs[labels == c], minlength=5**5) for c in (0, 1)])
        seen = counts.sum(axis=0)
        counts[:, seen == 0] = counts[:, seen == 1].sum(axis=1, keepdims=True)
        negative, positive = counts / np.bincount(labels)[:, None]
        total = negative + positive
        self.table_ = np.divide(positive, total, out=np.full(5**5, 0.5), where=total > 0)

    def _score(self, codes: Codes) -> Floats:
        return self.table_[_motif_numbers(codes)] - 0.5

    def predict_proba(self, X: Windows) -> Floats:
        margin = self.decision_function(X)
        return np.column_stack([0.5 - margin, 0.5 + margin])


class CompositionControl(Predictor):
    """Logistic regression on the four standardised base frequencies."""

    imbalance_modes = WEIGHTING_MODES

    def __init__(self, imbalance: str = "weights") -> None:
        self.imbalance = imbalance

    def _fit(self, codes: Codes, labels: Labels) -> None:
        self.imbalance_ = applied_mode(self.imbalance, labels)
        self.scaler_ = StandardScaler().fit(_base_counts(codes))
        self.model_ = LogisticRegression().fit(
            self._frequencies(codes), labels, sample_weight=sample_weights(self.imbalance, labels)
        )

    def _score(self, codes: Codes) -> Floats:
        # Not BLAS, whose rounding depends on the row's place: equal compositions must tie.
        return (self._frequencies(codes) * self.model_.coef_).sum(axis=1) + self.model_.intercept_

    def _frequencies(self, codes: Codes) -> Floats:
        return self.scaler_.transform(_base_counts(codes))


def _base_counts(codes: Codes) -> Labels:
    # Not `tally`, which takes eight bytes for each base of the whole training set.
    return np.column_stack([np.count_nonzero(codes == base, axis=1) for base in range(4)])


def _motif_numbers(codes: Codes) -> Labels:
    return centre(codes, 5) @ 5 ** np.arange(5)
