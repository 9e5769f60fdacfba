"""Pseudo k-tuple nucleotide composition (Guo et al. 2014; m6AGE Eq. 1-4)."""

from collections.abc import Sequence

import numpy as np

from predictors.base import Floats
from predictors.features.base import Encoder
from predictors.features.properties import STRUCTURAL, standardised
from predictors.sequences import Codes, tally, word_names, words


class PseKNC(Encoder):
    """4 ** k word frequencies and `tiers` (λ) correlation factors of weight `weight` (w).

    With k 2 this is PseDNC. Words and pairs that hold an unknown base add nothing.
    """

    def __init__(
        self,
        k: int = 3,
        tiers: int = 3,
        weight: float = 0.5,
        properties: Sequence[str] = STRUCTURAL,
    ) -> None:
        self.k = k
        self.tiers = tiers
        self.weight = weight
        self.properties = properties

    def _encode(self, codes: Codes) -> Floats:
        counts = tally(words(codes, range(self.k)), 4**self.k)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

        values = standardised(self.properties)
        distance = np.pad(((values[:, None] - values[None]) ** 2).mean(axis=2), (0, 1))
        steps = words(codes, (0, 1)).astype(np.intp)
        theta = np.empty((len(codes), self.tiers))
        for tier in range(1, self.tiers + 1):
            terms = distance.take(steps[:, :-tier] * len(distance) + steps[:, tier:])
            theta[:, tier - 1] = terms.sum(axis=1) / max(terms.shape[1], 1)
        theta *= self.weight
        return np.hstack([shares, theta]) / (1 + theta.sum(axis=1, keepdims=True))

    def _names(self) -> list[str]:
        tiers = [f"tier {tier + 1}" for tier in range(self.tiers)]
        family = "PseDNC" if self.k == 2 else "PseKNC"
        return [f"{family} {name}" for name in word_names(self.k) + tiers]
