"""Composition, transition and distribution (Tong and Liu 2019)."""

from itertools import combinations

import numpy as np

from predictors.base import Floats
from predictors.features.base import Encoder
from predictors.sequences import BASES, Codes, tally, words

QUANTILES = {"first": 0, "25%": 0.25, "50%": 0.5, "75%": 0.75, "last": 1}


class CTD(Encoder):
    """4 base frequencies, 6 unordered transitions, and 5 relative positions of each base."""

    def _encode(self, codes: Codes) -> Floats:
        n, length = codes.shape
        counts = tally(codes, 4)
        steps = tally(words(codes, (0, 1)), 16).reshape(n, 4, 4)
        first, second = np.triu_indices(4, 1)
        transitions = steps[:, first, second] + steps[:, second, first]

        # A stable sort lists the positions of A, then those of C, and so on.
        by_base = np.argsort(codes, axis=1, kind="stable")
        occurrence = np.maximum(1, np.rint(counts[:, :, None] * list(QUANTILES.values())))
        index = (counts.cumsum(axis=1) - counts)[:, :, None] + occurrence.astype(int) - 1
        present = np.repeat(counts > 0, len(QUANTILES), axis=1)
        positions = np.take_along_axis(by_base, index.reshape(n, -1) * present, axis=1) + 1
        return np.hstack(
            [counts / length, transitions / (length - 1), positions * present / length]
        )

    def _names(self) -> list[str]:
        return [
            *(f"CTD {base}" for base in BASES),
            *(f"CTD {a}/{b} transitions" for a, b in combinations(BASES, 2)),
            *(f"CTD {quantile} {base}" for base in BASES for quantile in QUANTILES),
        ]
