"""What every built-in predictor shares: input checks and the scikit-learn interface."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from predictors.sequences import Codes, Windows, encode
from predictors.threads import blocks, serial_blas

Labels = NDArray[np.integer]  # 1 for a site, 0 for a non-site
Floats = NDArray[np.floating]

SCORING_BLOCK = 8192  # windows at a time, which bounds the memory that scoring needs


def binary_labels(y: ArrayLike, windows: int) -> tuple[NDArray[Any], Labels]:
    """The two classes, and `y` as 0 and 1. The greater class is the positive one."""
    classes, labels = np.unique(np.asarray(y), return_inverse=True)
    if len(classes) != 2:
        raise ValueError(f"training needs two classes, and got {len(classes)}")
    if labels.shape != (windows,):
        raise ValueError(f"{windows} windows, but labels of shape {labels.shape}")
    return classes, labels


class SequenceEstimator(BaseEstimator):
    """An estimator over windows of the length that it was fitted on."""

    length_: int

    def _codes(self, X: Windows) -> Codes:
        check_is_fitted(self)
        codes = encode(X)
        if codes.shape[1] != self.length_:
            raise ValueError(f"fitted on windows of {self.length_} nt, got {codes.shape[1]} nt")
        return codes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags


class Predictor(ClassifierMixin, SequenceEstimator):
    """Subclasses write `_fit` and `_score`. A score above zero calls a site."""

    imbalance_modes: ClassVar[tuple[str, ...]] = ()  # the values that `imbalance` may take
    transductive: ClassVar[bool] = False  # whether `fit` takes `unlabelled` windows

    def _fit(self, codes: Codes, labels: Labels) -> None:
        raise NotImplementedError

    def _score(self, codes: Codes) -> Floats:
        raise NotImplementedError

    def fit(self, X: Windows, y: ArrayLike) -> Self:
        codes, labels = self._training_set(X, y)
        with serial_blas():
            self._fit(codes, labels)
        return self

    def decision_function(self, X: Windows) -> Floats:
        codes = self._codes(X)
        scores = np.empty(len(codes))
        with serial_blas():
            for rows in blocks(len(codes), SCORING_BLOCK):
                scores[rows] = self._score(codes[rows])
        return scores

    def predict(self, X: Windows) -> NDArray[Any]:
        calls = self.decision_function(X) > 0
        return self.classes_[calls.astype(int)]

    def predict_proba(self, X: Windows) -> Floats:
        """The score squashed into (0, 1). It is not a calibrated probability of methylation."""
        positive = expit(self.decision_function(X))
        return np.column_stack([1 - positive, positive])

    def score_and_call(self, X: Windows) -> tuple[Floats, Labels]:
        """The positive column of `predict_proba`, and `predict` as 0 and 1, scoring only once."""
        scores = self.predict_proba(X)[:, 1]
        own_rule = type(self).predict is not Predictor.predict
        calls = self.predict(X) == self.classes_[1] if own_rule else scores > 0.5
        return scores, calls.astype(int)

    def details(self) -> dict[str, Any]:
        """What this fit chose, as JSON values, to be stored beside its scores."""
        return {}

    def _training_set(self, X: Windows, y: ArrayLike) -> tuple[Codes, Labels]:
        settings = self.get_params(deep=False)
        if self.imbalance_modes and (mode := settings["imbalance"]) not in self.imbalance_modes:
            raise ValueError(f"imbalance is one of {', '.join(self.imbalance_modes)}, not {mode!r}")
        seed = settings.get("random_state", 0)
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise ValueError(f"random_state is a whole number from 0, not {seed!r}")
        codes = encode(X)
        self.classes_, labels = binary_labels(y, len(codes))
        self.length_ = codes.shape[1]
        return codes, labels
