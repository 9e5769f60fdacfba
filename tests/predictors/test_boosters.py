import pickle

import numpy as np
import pytest

from predictors import boosters


@pytest.mark.parametrize(
    ("features", "options", "cause"),
    [
        (np.ones((4, 2)), {}, "All training windows look the same"),
        (np.eye(4), {"iterations": 0}, "Iterations count should be positive"),
        (np.eye(4), {"depth": 40}, "Maximum tree depth is 16"),
    ],
)
def test_catboost_s_errors_name_the_cause_and_can_leave_a_worker(features, options, cause):
    with pytest.raises(ValueError, match=f"^CatBoost stopped: {cause}") as raised:
        boosters.train_catboost(features, np.array([0, 1, 0, 1]), np.ones(4), options)
    assert pickle.loads(pickle.dumps(raised.value)).args == raised.value.args


def test_a_damaged_catboost_model_is_a_plain_error():
    with pytest.raises(ValueError, match="CatBoost stopped"):
        boosters.load("catboost", b"not a model")


@pytest.mark.parametrize("borders", [{}, {"border_count": 5}, {"border_count": 100}])
def test_a_spare_border_changes_no_split(borders, monkeypatch):
    random = np.random.default_rng(0)
    two_valued = random.choice([-3, 0.25], (300, 3))
    features = np.c_[two_valued, random.random(300), np.ones(300), random.choice([1, np.nan], 300)]
    labels = (features[:, 0] > 0) & (features[:, 3] > 0.4) | np.isnan(features[:, 5])
    options = {"iterations": 20, "depth": 2, "random_strength": 0, "bootstrap_type": "No"}

    def scores():
        model = boosters.train_catboost(features, labels * 1, np.ones(300), options | borders)
        return boosters.log_odds("catboost", model, features)

    spared = scores()
    monkeypatch.setattr(boosters, "FEW_ROWS", 0)
    np.testing.assert_allclose(spared, scores(), atol=1e-9)
    assert np.mean((spared > 0) == labels) > 0.9
