"""Groups of similar windows: copies, near copies and shifted copies.

Two windows are similar if they are identical, or if some shift without gaps overlaps at least
half of them at 90% identity. As in BLAST, only the shifts that line up an exact word are tried.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from bench.data.dataset import Numbers
from bench.errors import InputError
from predictors.sequences import UNKNOWN, Codes, words
from predictors.threads import blocks

MAX_BASES = 100_000_000
EVIDENCE = 16  # matching bases outside repeats; a shared centre and chance supply fewer
EXACT_BELOW = 20  # a shorter overlap with a mismatch arises by chance in a large dataset
REPEAT_PERIODS = (1, 2, 3, 4)
REPEAT_RUN = 9  # bases in a row that equal the base one period before
NEIGHBOURS = 64  # of the other places that hold a word; keeps common words from costing n²
BLOCK_BASES = 4_000_000
OUTSIDE = 255


def similar_groups(codes: Codes) -> Numbers:
    """A number for each window, which it shares with all that a chain of similar ones reaches."""
    if codes.size > MAX_BASES:
        raise InputError(
            f"similar windows are searched in at most {MAX_BASES:,} bases, not {codes.size:,}"
        )
    length = codes.shape[1]
    rows, row_of = np.unique(np.ascontiguousarray(codes).view(f"V{length}"), return_inverse=True)
    unique = rows.view(np.uint8).reshape(-1, length)
    masked = np.where(_in_repeat(unique), np.uint8(UNKNOWN), unique)
    padded = np.pad(unique, ((0, 0), (length, length)), constant_values=OUTSIDE)
    shifted = sliding_window_view(padded, length, axis=1)

    group_of = np.arange(len(unique))
    for first, second, shift in _candidates(masked):
        apart = np.flatnonzero(group_of[first] != group_of[second])
        similar = np.zeros(len(first), bool)
        for block in blocks(len(apart), BLOCK_BASES // length):
            pairs = apart[block]
            matches = unique[first[pairs]] == shifted[second[pairs], length + shift[pairs]]
            similar[pairs] = _enough(matches, masked[first[pairs]], length - abs(shift[pairs]))
        links = group_of[first[similar]], group_of[second[similar]]
        graph = coo_array((np.ones(len(links[0]), bool), links), shape=(len(unique),) * 2)
        group_of = connected_components(graph, directed=False)[1][group_of]
    return np.unique(group_of, return_inverse=True)[1][row_of.ravel()]


def _in_repeat(codes: Codes) -> NDArray[np.bool_]:
    """Where a short unit repeats, as in poly(A). Unrelated windows match there."""
    repeat = np.zeros(codes.shape, bool)
    for period in REPEAT_PERIODS:
        same = codes[:, period:] == codes[:, :-period]
        width = max(same.shape[1] - REPEAT_RUN + 1, 0)
        starts = np.ones((len(codes), width), bool)
        for offset in range(REPEAT_RUN):
            starts &= same[:, offset : offset + width]
        for offset in range(REPEAT_RUN + period):
            repeat[:, offset : offset + width] |= starts
    return repeat


def _candidates(masked: Codes) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """Pairs of rows that share a word, and how much later it starts in the second."""
    count, length = masked.shape
    size = min(6 + length // 10, 16)
    # Position first, so that a word's neighbours in sorted order are those with the least shift.
    numbers = words(masked, range(size)).T.ravel()
    places = np.argsort(numbers, kind="stable")
    numbers = numbers[places]
    active = np.flatnonzero((numbers[:-1] == numbers[1:]) & (numbers[1:] < 4**size))
    for step in range(1, NEIGHBOURS + 1):
        active = active[active + step < len(numbers)]
        active = active[numbers[active] == numbers[active + step]]
        if not len(active):
            return
        start, first = np.divmod(places[active], count)
        later, second = np.divmod(places[active + step], count)
        near = later - start <= length // 2
        yield first[near], second[near], (later - start)[near]


def _enough(matches: NDArray[np.bool_], masked: Codes, overlap: Numbers) -> NDArray[np.bool_]:
    allowed = np.where(overlap < EXACT_BELOW, 0, overlap // 10)
    evidence = np.count_nonzero(matches & (masked != UNKNOWN), axis=1)
    return (overlap - np.count_nonzero(matches, axis=1) <= allowed) & (evidence >= EVIDENCE)
