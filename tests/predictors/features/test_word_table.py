import numpy as np
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from predictors.features.word_table import (
    GAP_DISCOUNT,
    PRIOR_SD,
    SHAPES,
    WordTable,
    prior_covariance,
)
from predictors.sequences import words


def test_it_is_logistic_regression_under_the_prior():
    rng = np.random.default_rng(0)
    codes = rng.choice(5, (90, 11), p=[0.24] * 4 + [0.04]).astype(np.uint8)
    labels, weights = (codes[:, 4] < 2).astype(int), rng.uniform(0.5, 2, 90)
    kernel = np.zeros((90, 90))
    for shape in SHAPES:
        numbers = words(codes, shape.tolist())
        same = numbers[:, None, :, None] == numbers[None, :, None, :]
        same &= (numbers < 4 ** len(shape))[:, None, :, None]
        scale = PRIOR_SD[len(shape)] * GAP_DISCOUNT ** (shape[-1] + 1 - len(shape))
        kernel += scale**2 * np.einsum("abij,ij->ab", same, prior_covariance(11, shape))
    features = np.linalg.cholesky(kernel)
    expected = LogisticRegression(tol=1e-8).fit(features[:60], labels[:60], weights[:60])

    table = WordTable().fit(codes[:60], labels[:60], weights[:60])
    assert_allclose(table.decision_function(codes), expected.decision_function(features), atol=0.02)


def test_it_finds_a_gapped_word_wherever_it_stands():
    rng = np.random.default_rng(0)
    codes, labels = rng.integers(0, 4, (600, 41), np.uint8), np.arange(600) % 2
    for row, label in enumerate(labels):
        for start in rng.choice(7, 3, replace=False) * 6:
            # Both classes get the same bases, so that only their order tells.
            codes[row, start + np.array([0, 2, 4])] = [1, 2, 3] if label else [3, 2, 1]
    table = WordTable().fit(codes[:400], labels[:400], np.ones(400))
    assert roc_auc_score(labels[400:], table.decision_function(codes[400:])) > 0.9


def test_unknown_bases_weigh_nothing():
    codes = np.random.default_rng(0).integers(0, 5, (20, 11), np.uint8)
    table = WordTable().fit(codes, np.arange(20) % 2, np.ones(20))
    assert table.decision_function(np.full((1, 11), 4, np.uint8)) == table.intercept_
