from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.data import similarity
from bench.data.demo import simulate
from bench.data.similarity import similar_groups
from bench.errors import InputError
from predictors.sequences import decode, encode


def similar(a, b):
    """The definition, shift by shift, for windows of 41 nt with no repeats."""
    for x, y in ((a, b), (b, a)):
        for shift in range(21):
            marks = "".join("=" if p == q else "x" for p, q in zip(x, y[shift:], strict=False))
            if marks.count("x") <= len(marks) // 10 and "=" * 10 in marks:
                return True
    return False


@pytest.mark.parametrize("seed", range(4))
def test_groups_match_a_search_of_all_pairs_and_shifts(seed):
    random = np.random.default_rng(seed)
    genome = np.cumsum(random.integers(1, 4, 700)).astype(np.uint8) % 4
    codes = np.array([genome[start : start + 41] for start in random.integers(660, size=50)])
    codes = (codes + (random.random(codes.shape) < 0.04)).astype(np.uint8) % 4
    windows = decode(codes)
    graph = nx.empty_graph(50)
    graph.add_edges_from(p for p in combinations(range(50), 2) if similar(*(windows[i] for i in p)))
    groups = similar_groups(codes)
    found = {frozenset(np.flatnonzero(groups == group)) for group in groups}
    assert found == set(map(frozenset, nx.connected_components(graph)))
    assert 5 < len(found) < 45


@given(st.sampled_from([41, 101, 201, 1001]), st.floats(0, 0.5), st.integers(0, 99))
def test_a_copy_shifted_by_up_to_half_is_found(length, share, seed):
    source = np.random.default_rng(seed).integers(4, size=3 * length, dtype=np.uint8)
    starts = 0, int(share * length), 2 * length
    first, copy, unrelated = similar_groups(np.array([source[s : s + length] for s in starts]))
    assert first == copy != unrelated


@pytest.mark.parametrize("length", [11, 15, 21, 41])
def test_a_shared_centre_does_not_chain_windows(length):
    assert np.bincount(similar_groups(simulate(10_000, length).codes)).max() < 30


@pytest.mark.parametrize("unit", ["A", "CA", "CAG", "N"])
def test_repeats_and_padding_do_not_chain_windows(unit):
    flanks, run = [s[:16] for s in simulate(300, signal=0).windows["sequence"]], (unit * 25)[:25]
    windows = [run + flank if n % 2 else flank + run for n, flank in enumerate(flanks)]
    groups = similar_groups(encode([*windows, (unit * 41)[:41], (unit * 41)[:41]]))
    assert np.bincount(groups).max() < 5
    assert groups[-1] == groups[-2]


def test_a_family_larger_than_the_neighbour_limit_is_one_group():
    random = np.random.default_rng(0)
    codes = np.tile(random.integers(4, size=101, dtype=np.uint8), (2000, 1))
    codes[np.arange(2000)[:, None], random.integers(101, size=(2000, 3))] ^= 1
    assert not similar_groups(codes).any()


def test_the_limit_of_size(monkeypatch):
    monkeypatch.setattr(similarity, "MAX_BASES", 100)
    with pytest.raises(InputError, match="at most 100 bases"):
        similar_groups(simulate(10).codes)
