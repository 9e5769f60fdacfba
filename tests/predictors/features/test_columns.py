import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from predictors.features.columns import as_columns, look_up, shares, tabulate, word_places
from predictors.sequences import words

seeds = st.integers(0, 2**16)
shapes = st.sets(st.integers(1, 7), max_size=3).map(lambda rest: np.array([0, *sorted(rest)]))


def case(seed, offsets):
    """Windows with unknown bases, and (windows, positions, words + 1) indicators of their words."""
    rng = np.random.default_rng(seed)
    codes = rng.integers(0, 5, (rng.integers(1, 40), 11), np.uint8)
    return rng, as_columns(codes), np.eye(4 ** len(offsets) + 1)[words(codes, offsets.tolist())]


@given(seeds, shapes)
def test_look_up_and_tabulate_are_products_with_the_indicators(seed, offsets):
    rng, columns, indicators = case(seed, offsets)
    table, values = rng.random(indicators.shape[1:]), rng.random(len(indicators))
    assert_allclose(look_up(columns, offsets, table), np.einsum("npw,pw->n", indicators, table))
    assert_allclose(tabulate(columns, offsets, values), np.einsum("npw,n->pw", indicators, values))


@given(seeds, shapes)
def test_shares_are_weighted_counts_over_the_known_words(seed, offsets):
    rng, columns, indicators = case(seed, offsets)
    weights = rng.integers(0, 3, indicators.shape[1::-1]).astype(np.float32)
    counts = np.einsum("npw,pn->wn", indicators[:, :, :-1], weights)
    counts[:, counts.sum(axis=0) == 0] = 1
    assert_allclose(shares(columns, offsets, weights), counts / counts.sum(axis=0), rtol=1e-6)


@pytest.mark.parametrize(("offsets", "places"), [([0], [-2, -1, 0, 1, 2]), ([0, 3], [-0.5, 0.5])])
def test_a_word_stands_at_its_middle(offsets, places):
    assert word_places(5, np.array(offsets)).tolist() == places
