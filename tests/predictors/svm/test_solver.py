import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from predictors.svm.solver import Dual


@given(st.integers(0, 10**6), st.integers(4, 80), st.sampled_from([0.01, 0.3, 1, 30]))
def test_matches_libsvm_from_cold_and_from_a_smaller_cost(seed, n, cost):
    generator = np.random.default_rng(seed)
    labels = np.r_[0, 1, generator.integers(0, 2, n - 2)]
    points = generator.normal(size=(n, 3)) + labels[:, None]
    points[-1] = points[0]  # a duplicate has no curvature
    kernel, weights = rbf_kernel(points).astype(np.float32), generator.uniform(0.5, 2, n)
    libsvm = SVC(C=cost, kernel="precomputed", tol=1e-6).fit(kernel, labels, sample_weight=weights)

    warm = Dual(kernel, labels).solve(cost / 4 * weights)
    warm.scale(4)
    for dual in (Dual(kernel, labels), warm):
        dual.solve(cost * weights)
        values = kernel @ dual.coefficients + dual.intercept
        np.testing.assert_allclose(values, libsvm.decision_function(kernel), atol=0.005)
        assert abs(dual.coefficients.sum()) < 1e-9


def test_a_kernel_of_zeros_favours_neither_of_two_equal_classes():
    dual = Dual(np.zeros((6, 6), np.float32), np.arange(6) % 2).solve(np.full(6, 0.1))
    assert dual.intercept == 0


@pytest.mark.parametrize("seed", range(10))
def test_copies_of_a_window_whose_kernel_rows_differ_by_rounding(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(12, 4))[rng.integers(12, size=300)]
    labels = (rows[:, 0] + rng.normal(size=300) > 0).astype(int)
    exact = rbf_kernel(rows, gamma=0.25)
    rounded = (exact * (1 + 2e-7 * rng.normal(size=exact.shape))).astype(np.float32)
    dual = Dual(rounded, labels).solve(np.ones(300))
    expected = SVC(kernel="precomputed").fit(exact, labels).decision_function(exact)
    np.testing.assert_allclose(exact @ dual.coefficients + dual.intercept, expected, atol=0.005)
