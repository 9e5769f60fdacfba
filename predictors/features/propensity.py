"""How typical each position's word is of either class. All of these learn from labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from predictors.base import Floats, Labels
from predictors.features.base import Encoder
from predictors.sequences import Codes, tally, words


def profiles(codes: Codes, labels: Labels, offsets: Sequence[int]) -> Floats:
    """Each word's frequency at each position: (class, position, word), the negatives first."""
    numbers, size = words(codes, offsets), 4 ** len(offsets)
    return np.array([tally(numbers[labels == c].T, size) / np.sum(labels == c) for c in (0, 1)])


def look_up(table: Floats, numbers: NDArray[np.integer]) -> Floats:
    """`table[position, word]` for each window and position; 0 for the unknown word."""
    padded = np.pad(table, ((0, 0), (0, 1)))
    return padded.take(numbers + np.arange(len(padded)) * padded.shape[1])


class BPB(Encoder):
    """Bi-profile Bayes (Shao et al. 2009): the base's frequency in positives and in negatives."""

    uses_labels = True

    def _learn(self, codes: Codes, labels: Labels) -> None:
        self.negative_, self.positive_ = profiles(codes, labels, (0,))

    def _encode(self, codes: Codes) -> Floats:
        both = [look_up(self.positive_, codes), look_up(self.negative_, codes)]
        return np.stack(both, axis=2).reshape(len(codes), -1)

    def _names(self) -> list[str]:
        return [
            f"BPB {at} in {kind}" for at in self._positions() for kind in ("sites", "non-sites")
        ]


class PSKP(Encoder):
    """The k-mer's frequency in positives less that in negatives: PSNP at k 1, PSDP at k 2."""

    uses_labels = True

    def __init__(self, k: int = 1) -> None:
        self.k = k

    def _learn(self, codes: Codes, labels: Labels) -> None:
        negative, positive = profiles(codes, labels, range(self.k))
        self.table_ = positive - negative

    def _encode(self, codes: Codes) -> Floats:
        return look_up(self.table_, words(codes, range(self.k)))

    def _names(self) -> list[str]:
        return [f"PS{self.k}P {at}" for at in self._positions()[: len(self.table_)]]


class NPPS(Encoder):
    """Nucleotide pair position specificity (Xing et al. 2017): length - gap - 1 for each gap.

    P(base at i | base at i + gap + 1) in positives less the same in negatives. A class's term
    is 0 where that class never has the second base there.
    """

    uses_labels = True

    def __init__(self, gaps: Sequence[int] = (1,)) -> None:
        self.gaps = gaps

    def _learn(self, codes: Codes, labels: Labels) -> None:
        singles = profiles(codes, labels, (0,))
        self.tables_ = []
        for gap in self.gaps:
            pairs = profiles(codes, labels, (0, gap + 1))
            second = np.tile(singles[:, gap + 1 :], 4)
            negative, positive = np.divide(
                pairs, second, out=np.zeros_like(pairs), where=second > 0
            )
            self.tables_.append(positive - negative)

    def _encode(self, codes: Codes) -> Floats:
        by_gap = zip(self.gaps, self.tables_, strict=True)
        return np.hstack([look_up(table, words(codes, (0, gap + 1))) for gap, table in by_gap])

    def _names(self) -> list[str]:
        at = self._positions()
        return [
            f"NPPS {a} given {b}"
            for gap in self.gaps
            for a, b in zip(at, at[gap + 1 :], strict=False)
        ]
