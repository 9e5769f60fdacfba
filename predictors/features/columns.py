"""Loops over words that take one position of many windows at a time.

Neighbouring steps then never wait for each other, and a position's table stays in the processor's
cache. `columns` is the transposed code matrix, (length, windows), and `offsets` picks a word as in
`predictors.sequences.words`. Each window is summed in one order, whatever its batch.
"""

import numpy as np
from numpy.typing import NDArray

from predictors.base import Floats
from predictors.compiling import compiled
from predictors.sequences import UNKNOWN, Codes

Offsets = NDArray[np.integer]


def as_columns(codes: Codes) -> Codes:
    return codes.T.copy()


def word_places(length: int, offsets: Offsets) -> Floats:
    """Where the middle of each word stands, counted from the centre of the window."""
    return np.arange(length - offsets[-1]) + offsets[-1] / 2 - length // 2


@compiled()
def look_up(columns: Codes, offsets: Offsets, table: Floats) -> Floats:
    """Each window's sum of table[position, word]. The last column is for unknown words."""
    sums = np.zeros(columns.shape[1])
    for position in range(len(table)):
        row = table[position]
        for window, word in enumerate(_words_at(columns, position, offsets)):
            sums[window] += row[word]
    return sums


@compiled()
def tabulate(columns: Codes, offsets: Offsets, values: Floats) -> Floats:
    """The transpose of `look_up`: the windows' `values`, summed by position and word."""
    table = np.zeros((len(columns) - offsets[-1], 4 ** len(offsets) + 1))
    for position in range(len(table)):
        row = table[position]
        for window, word in enumerate(_words_at(columns, position, offsets)):
            row[word] += values[window]
    return table


@compiled(error_model="numpy")
def shares(columns: Codes, offsets: Offsets, weights: Floats) -> Floats:
    """Each word's share of the known words, by weights[position, window]: (words, windows).

    Where no known word has weight, the shares are equal.
    """
    size = 4 ** len(offsets)
    counts = np.zeros((size + 1, columns.shape[1]), np.float32)
    for position in range(len(weights)):
        if weights[position].any():
            for window, word in enumerate(_words_at(columns, position, offsets)):
                counts[word, window] += weights[position, window]
    totals = np.zeros(columns.shape[1], np.float32)
    for word in range(size):
        totals += counts[word]
    for word in range(size):
        for window, total in enumerate(totals):
            counts[word, window] = counts[word, window] / total if total else np.float32(1 / size)
    return counts[:size]


@compiled()
def _words_at(columns: Codes, position: int, offsets: Offsets) -> NDArray[np.uint16]:
    # Without branches, so that the compiler can take many windows in one instruction.
    unknown_word = np.uint16(4 ** len(offsets))
    numbers = np.zeros(columns.shape[1], np.uint16)
    for place, offset in enumerate(offsets):
        bases, shift = columns[position + offset], 2 * (len(offsets) - 1 - place)
        for window in range(len(numbers)):
            base = bases[window]
            number = unknown_word if base == UNKNOWN else np.uint16(base << shift)
            numbers[window] = min(np.uint16(numbers[window] | number), unknown_word)
    return numbers
