import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import recall_score, roc_auc_score

from predictors.mosaic import Mosaic, PlainTrees


def random_codes(windows, length=11):
    return np.random.default_rng(0).integers(0, 4, (windows, length), np.uint8)


def test_the_trees_find_an_interaction_beyond_the_words_reach():
    codes = random_codes(900)
    codes[:, [0, 10]] %= 2
    labels = codes[:, 0] ^ codes[:, 10]
    model = Mosaic(iterations=150).fit(codes[:700], labels[:700])
    assert roc_auc_score(labels[700:], model.decision_function(codes[700:])) > 0.9
    assert roc_auc_score(labels[700:], model.words_.decision_function(codes[700:])) < 0.65


def test_linear_share_blends_the_log_odds():
    codes, labels = random_codes(40), np.arange(40) % 2
    trees, blend, linear = (
        Mosaic(iterations=5, linear_share=share).fit(codes, labels).decision_function(codes)
        for share in (0, 0.25, 1)
    )
    assert not np.allclose(trees, linear)
    assert_allclose(blend, 0.75 * trees + 0.25 * linear)


def test_a_share_beyond_one_is_refused():
    with pytest.raises(ValueError, match="linear_share is from 0 to 1"):
        Mosaic(linear_share=40).fit(random_codes(4), [0, 1, 0, 1])


@pytest.mark.parametrize("linear_share", [0, 1])
def test_weights_make_each_part_call_the_rare_class(linear_share):
    codes = random_codes(2000)
    labels = np.random.default_rng(1).random(2000) < np.where(codes[:, 4] == 2, 0.3, 0.02)
    weighted, unweighted = (
        recall_score(labels[1000:], model.fit(codes[:1000], labels[:1000]).predict(codes[1000:]))
        for model in (
            Mosaic(iterations=20, linear_share=linear_share, imbalance=mode)
            for mode in ("weights", "none")
        )
    )
    assert weighted > unweighted + 0.25


def test_plain_trees_learn_a_flank():
    codes = random_codes(120)
    labels = (codes[:, :5] == 3).sum(axis=1) > 1
    model = PlainTrees().fit(codes[:80], labels[:80])
    assert roc_auc_score(labels[80:], model.decision_function(codes[80:])) > 0.95
