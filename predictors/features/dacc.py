"""Dinucleotide auto- and cross-covariance (Dong, Zhou and Guan 2009)."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from predictors.base import Floats
from predictors.features.base import Encoder
from predictors.features.properties import STRUCTURAL, standardised
from predictors.sequences import Codes, words


class DACC(Encoder):
    """The covariance of property u with property v, 1 to `lags` steps on: lags × properties².

    Each z-scored property is centred on its mean over the window. A dinucleotide with an unknown
    base counts as that mean.
    """

    def __init__(self, properties: Sequence[str] = STRUCTURAL, lags: int = 4) -> None:
        self.properties = properties
        self.lags = lags

    def _encode(self, codes: Codes) -> Floats:
        steps = words(codes, (0, 1))
        table = np.pad(standardised(self.properties), ((0, 1), (0, 0)))
        values = table.take(steps, axis=0)  # (windows, steps, properties)
        known = steps < 16
        means = np.einsum("wsp->wp", values) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        values -= means[:, None]
        values[~known] = 0
        covariances = [
            values[:, :-lag].mT @ values[:, lag:] / max(steps.shape[1] - lag, 1)
            for lag in range(1, self.lags + 1)
        ]
        return np.stack(covariances, axis=1).reshape(len(codes), -1)

    def _names(self) -> list[str]:
        return [
            f"DACC {u} with {v} at lag {lag + 1}"
            for lag, u, v in product(range(self.lags), self.properties, self.properties)
        ]
