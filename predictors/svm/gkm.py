"""The gapped k-mer kernel (Ghandi et al. 2014) at l 10, k 6 and at most 3 mismatches.

Two 10-mers within three mismatches have a half with at most one. Looking each half up among
the 16 such variants visits 3% of all pairs of 10-mers, and misses none that count.

Scoring needs no kernel. A fitted SVM gives each of the 4¹⁰ 10-mers a weight, and a window's
score is the sum of its 10-mers' weights over its norm.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from predictors.base import Floats
from predictors.compiling import compiled
from predictors.sequences import UNKNOWN, Codes, words
from predictors.threads import blocks, in_threads

Integers = NDArray[np.integer]

WORD = 10
WEIGHTS = np.array([1, 0.32862833, 0.08815240, 0.01638518, *[0] * 7])  # by mismatches
MOST_MISMATCHES = 3
HALVES = 4 ** (WORD // 2)
COMPLEMENT = np.array([3, 2, 1, 0, UNKNOWN], np.uint8)

# The XOR of two halves, at two bits a base, tells where they differ.
_XOR = np.arange(HALVES)
MISMATCHES = np.bitwise_count((_XOR | _XOR >> 1) & 0b0101010101)
NEAR = np.flatnonzero(MISMATCHES <= 1)
PAIR_WEIGHTS = WEIGHTS[MISMATCHES[NEAR, None] + MISMATCHES]  # (near half, other half)


def gkm_kernel(a: Codes, b: Codes, both_strands: bool) -> Floats:
    """The normalised kernel: (len(a), len(b)). 10-mers with an unknown base add nothing."""
    ours, theirs = _ten_mers(a, False), _ten_mers(b, both_strands)
    owners, places = np.nonzero(theirs < HALVES**2)
    left, right = np.array(np.divmod(theirs[owners, places], HALVES), np.uint16)
    our_left, our_right = np.divmod(ours, HALVES)
    known = ours < HALVES**2

    sums = np.zeros((len(a), len(b)))
    _add_near_pairs(sums, our_left, our_right, known, *_index(left, right, owners), PAIR_WEIGHTS)
    not_yet_counted = PAIR_WEIGHTS * (MISMATCHES > 1)
    _add_near_pairs(sums, our_right, our_left, known, *_index(right, left, owners), not_yet_counted)
    sums /= _norms(_ten_mers(a, both_strands), ours.shape[1])[:, None]
    sums /= _norms(theirs, ours.shape[1])
    return sums


def gkm_scores(codes: Codes, vectors: Codes, coefficients: Floats, both_strands: bool) -> Floats:
    """``gkm_kernel(codes, vectors, both_strands) @ coefficients``, by look-ups."""
    table = _weight_table(vectors.tobytes(), coefficients.tobytes(), codes.shape[1], both_strands)

    def score(rows: slice) -> Floats:
        forward = _ten_mers(codes[rows], False)
        norms = _norms(_ten_mers(codes[rows], both_strands), forward.shape[1])
        return table[forward].sum(axis=1) / norms

    return np.concatenate(in_threads(score, blocks(len(codes), 512)))


@lru_cache(maxsize=2)  # 8 MB each. It takes bytes because arrays cannot be keys
def _weight_table(vectors: bytes, coefficients: bytes, length: int, both_strands: bool) -> Floats:
    """Each 10-mer's weight, and a last 0 for those with an unknown base."""
    ten_mers = _ten_mers(np.frombuffer(vectors, np.uint8).reshape(-1, length), both_strands)
    shares = np.frombuffer(coefficients) / _norms(ten_mers, max(length - WORD + 1, 0))
    totals = np.bincount(ten_mers.ravel(), shares.repeat(ten_mers.shape[1]), 4**WORD)
    layers = np.zeros((MOST_MISMATCHES + 1, 4**WORD))
    layers[0] = totals[: 4**WORD]
    _spread(layers)
    return np.append(WEIGHTS[: len(layers)] @ layers, 0)


@compiled()
def _spread(layers: Floats) -> None:
    """Fill `layers[m, word]` with the sum of layer 0 over the words m mismatches from `word`."""
    for position in range(WORD):
        step = 4**position  # between words that differ only at this position
        for mismatches in range(MOST_MISMATCHES, 0, -1):
            fewer, layer = layers[mismatches - 1], layers[mismatches]
            for start in range(0, len(layer), 4 * step):
                for a in range(start, start + step):
                    c, g, u = a + step, a + 2 * step, a + 3 * step
                    any_base = fewer[a] + fewer[c] + fewer[g] + fewer[u]
                    for word in (a, c, g, u):
                        layer[word] += any_base - fewer[word]


def _ten_mers(codes: Codes, both_strands: bool) -> Integers:
    strands = [codes, COMPLEMENT[codes[:, ::-1]]] if both_strands else [codes]
    return np.hstack([words(strand, range(WORD)) for strand in strands])


def _index(
    keys: Integers, others: Integers, owners: Integers
) -> tuple[Integers, Integers, Integers]:
    """10-mers grouped by one half: where each group starts, their other half, their window."""
    order = np.argsort(keys, kind="stable")
    starts = np.searchsorted(keys[order], np.arange(HALVES + 1)).astype(np.uint64)
    return starts, others[order], owners[order].astype(np.uint32)


@compiled()
def _add_near_pairs(
    sums: Floats,
    keys: Integers,
    others: Integers,
    known: Integers,
    starts: Integers,
    their_others: Integers,
    owners: Integers,
    pair_weights: Floats,
) -> None:
    for window in range(len(keys)):
        row = sums[window]
        for place in range(keys.shape[1]):
            if not known[window, place]:
                continue
            other = others[window, place]
            for variant in range(len(NEAR)):
                group, weights = keys[window, place] ^ NEAR[variant], pair_weights[variant]
                for entry in range(starts[group], starts[group + 1]):
                    row[owners[entry]] += weights[other ^ their_others[entry]]


@compiled()
def _norms(ten_mers: Integers, forward: int) -> Floats:
    """The root of each window's kernel with itself; its first `forward` words are one strand."""
    norms = np.empty(len(ten_mers))
    for window in range(len(ten_mers)):
        total = 0.0
        for one in ten_mers[window, :forward]:
            for other in ten_mers[window]:
                if max(one, other) < HALVES**2:
                    xor = one ^ other
                    total += WEIGHTS[MISMATCHES[xor // HALVES] + MISMATCHES[xor % HALVES]]
        norms[window] = np.sqrt(max(total, 1.0))  # 0 only without any 10-mer, and else at least 1
    return norms
