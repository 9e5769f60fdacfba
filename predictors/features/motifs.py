"""Substrings that occur in one class only (Chen, Xing and Zou 2017)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from predictors.base import Labels
from predictors.compiling import compiled
from predictors.features.base import Encoder
from predictors.sequences import BASES, UNKNOWN, Codes, Windows, words

Integers = NDArray[np.integer]

LONGEST = 14
LENGTHS = range(4, LONGEST + 1)
SIEVE = 1_000_003  # a prime, so that the substrings' remainders spread evenly


class Motifs(Encoder):
    """Presence of each substring of 4 to 14 bases that only one class has, as a sparse matrix.

    A motif must occur in at least `min_windows` training windows. If none does, there is one
    column of zeros, since classifiers need a column.
    """

    uses_labels = True

    def __init__(self, min_windows: int = 5) -> None:
        self.min_windows = min_windows

    def _learn(self, codes: Codes, labels: Labels) -> None:
        if not isinstance(self.min_windows, int | np.integer) or self.min_windows < 1:
            raise ValueError(f"min_windows is a whole number from 1, not {self.min_windows!r}")
        self.motifs_ = substrings(codes, labels, self.min_windows)[0]

    def transform(self, X: Windows) -> sparse.csr_array:
        return presence(self._codes(X), self.motifs_)

    def _names(self) -> list[str]:
        letters = str.maketrans("0123", BASES)
        digits = [np.base_repr(motif, 4)[1:] for motif in self.motifs_]
        return [f"motif {motif.translate(letters)}" for motif in digits] or ["no motif"]


def is_motif(counts: Integers, min_windows: int, exceptions: int = 0) -> NDArray[np.bool_]:
    """Which rows of `counts`, (substrings, classes), are frequent in one class only."""
    negatives, positives = counts.T
    rare = np.minimum(negatives, positives) <= exceptions
    return rare & (np.maximum(negatives, positives) >= min_windows)


def substrings(
    codes: Codes, labels: Labels, min_windows: int, exceptions: int = 0
) -> tuple[Integers, Integers]:
    """The sorted numbers of those that `is_motif` accepts, and their windows in each class."""
    numbers, counts = [], []
    for length in LENGTHS:
        windows, found = _occurrences(codes, length)
        keys, totals = np.unique(2 * found + labels[windows].astype(np.uint32), return_counts=True)
        first = np.diff(keys // 2, prepend=0) > 0
        by_class = np.zeros((first.sum(), 2), int)
        by_class[first.cumsum() - 1, keys % 2] = totals
        kept = is_motif(by_class, min_windows, exceptions)
        numbers.append(keys[first][kept] // 2)
        counts.append(by_class[kept])
    return np.concatenate(numbers), np.concatenate(counts)


def presence(codes: Codes, numbers: Integers) -> sparse.csr_array:
    """1 where a window holds one of the sorted substrings `numbers`: (windows, substrings)."""
    sieve = np.zeros(SIEVE, bool)
    sieve[numbers % SIEVE] = True
    cells = _find(codes, numbers, sieve).reshape(-1, 2).T
    ones = np.ones(cells.shape[1], np.float32)
    counts = sparse.csr_array((ones, tuple(cells)), shape=(len(codes), max(len(numbers), 1)))
    return counts.sign()


@compiled()
def _find(codes: Codes, numbers: Integers, sieve: NDArray[np.bool_]) -> Integers:
    """The window and then the column of each occurrence. The sieve spares most searches."""
    cells = []
    for window in range(len(codes)):
        for start in range(codes.shape[1]):
            number = 1
            for base in codes[window, start : start + LONGEST]:
                if base == UNKNOWN:
                    break
                number = 4 * number + int(base)
                if sieve[number % SIEVE]:
                    column = np.searchsorted(numbers, number)
                    if column < len(numbers) and numbers[column] == number:
                        cells.append(window)
                        cells.append(int(column))
    return np.array(cells, np.int32)


def _occurrences(codes: Codes, length: int) -> tuple[Integers, Integers]:
    """Each window's distinct substrings, numbered in base 4 behind a leading 1."""
    numbers = np.sort(words(codes, range(length)).astype(np.uint32), axis=1)
    new = numbers < 4**length
    new[:, 1:] &= numbers[:, 1:] != numbers[:, :-1]
    return np.repeat(np.arange(len(codes)), new.sum(axis=1)), numbers[new] + 4**length
