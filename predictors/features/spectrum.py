"""Frequencies of words, wherever in the window they stand."""

from collections.abc import Sequence

import numpy as np

from predictors.base import Floats
from predictors.features.base import Encoder
from predictors.sequences import Codes, tally, word_names, words


def frequencies(codes: Codes, offsets: Sequence[int]) -> Floats:
    numbers = words(codes, offsets)
    return tally(numbers, 4 ** len(offsets)) / max(numbers.shape[1], 1)


class Composition(Encoder):
    """Frequencies of the overlapping k-mers: 4 ** k."""

    def __init__(self, k: int = 1) -> None:
        self.k = k

    def _encode(self, codes: Codes) -> Floats:
        return frequencies(codes, range(self.k))

    def _names(self) -> list[str]:
        return [f"frequency {word}" for word in word_names(self.k)]


class NPS(Encoder):
    """Nucleotide pair spectrum (Zhou et al. 2016): frequencies of gapped pairs, 16 a gap."""

    def __init__(self, gaps: Sequence[int] = (1, 2, 3)) -> None:
        self.gaps = gaps

    def _encode(self, codes: Codes) -> Floats:
        return np.hstack([frequencies(codes, (0, gap + 1)) for gap in self.gaps])

    def _names(self) -> list[str]:
        return [f"NPS {pair}" for gap in self.gaps for pair in word_names(2, gap)]
