import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scikit_posthocs import posthoc_nemenyi_friedman
from scipy import stats

from bench.scoring import ranks

SHAPES = st.tuples(st.integers(5, 25), st.integers(3, 12))


@given(arrays(int, SHAPES, elements=st.integers(0, 6), fill=st.nothing()))
def test_ranks_and_friedmans_test_agree_with_scipy_despite_ties(values):
    assume(np.ptp(values, axis=1).any())
    assert ranks.mean_ranks(values) == pytest.approx(stats.rankdata(-values, axis=1).mean(axis=0))
    ours, theirs = ranks.friedman(values), stats.friedmanchisquare(*values.T)
    assert ours.statistic == pytest.approx(theirs.statistic, abs=1e-9)
    assert ours.p_value == pytest.approx(theirs.pvalue, abs=1e-6)


def test_two_entries_give_the_sign_test_and_equal_entries_no_evidence():
    assert ranks.friedman([[1, 0]] * 9 + [[0, 1]]).statistic == pytest.approx((9 - 1) ** 2 / 10)
    assert ranks.friedman(np.ones((6, 3))).p_value == 1


@pytest.mark.parametrize(("datasets", "entries"), [(5, 2), (6, 10), (25, 11), (40, 30)])
def test_the_critical_difference_agrees_with_scipy_and_scikit_posthocs(datasets, entries):
    difference = ranks.critical_difference(datasets, entries)
    quantile = stats.studentized_range.ppf(0.95, entries, np.inf)
    error = np.sqrt(entries * (entries + 1) / (6 * datasets))
    assert difference == pytest.approx(quantile / np.sqrt(2) * error, rel=1e-5)

    values = np.random.default_rng(0).normal(np.linspace(0, 5, entries), size=(datasets, entries))
    means = ranks.mean_ranks(values)
    differ = np.abs(means[:, None] - means) > difference
    assert differ.any()
    assert (differ == (posthoc_nemenyi_friedman(values).to_numpy() < 0.05)).all()


@given(st.lists(st.integers(0, 20), min_size=2, max_size=9).map(sorted), st.integers(0, 9))
def test_runs_join_exactly_the_pairs_within_the_difference(means, difference):
    runs = ranks.alike(means, difference)
    joined = {(i, j) for first, last in runs for j in range(last + 1) for i in range(first, j)}
    pairs = [(i, j) for j in range(len(means)) for i in range(j)]
    assert joined == {(i, j) for i, j in pairs if means[j] - means[i] <= difference}
    assert len({last for _, last in runs}) == len(runs)
