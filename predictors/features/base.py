"""The interface that all encoders share."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from predictors.base import Floats, Labels, SequenceEstimator, binary_labels
from predictors.sequences import Codes, Windows, encode
from predictors.threads import blocks

BLOCK = 1024  # windows at a time: the intermediate arrays then stay in the processor's cache


class Encoder(TransformerMixin, SequenceEstimator):
    """Subclasses write `_encode` and `_names`, and `_learn` if they set `uses_labels`."""

    uses_labels: ClassVar[bool] = False

    def _learn(self, codes: Codes, labels: Labels) -> None:
        raise NotImplementedError

    def _encode(self, codes: Codes) -> Floats:
        raise NotImplementedError

    def _names(self) -> list[str]:
        raise NotImplementedError

    def fit(self, X: Windows, y: ArrayLike | None = None) -> Self:
        codes = encode(X)
        self.length_ = codes.shape[1]
        if self.uses_labels:
            if y is None:
                raise ValueError(f"{type(self).__name__} is fitted with labels")
            self._learn(codes, binary_labels(y, len(codes))[1])
        return self

    def transform(self, X: Windows) -> Floats:
        """(windows, features)."""
        codes = self._codes(X)
        features = np.empty((len(codes), len(self._names())))
        for rows in blocks(len(codes), BLOCK):
            features[rows] = self._encode(codes[rows])
        return features

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self._names(), dtype=object)

    def _positions(self) -> list[str]:
        """Each position's name, counted from the centre: -2, -1, +0, +1, +2."""
        return [f"{i - self.length_ // 2:+d}" for i in range(self.length_)]
