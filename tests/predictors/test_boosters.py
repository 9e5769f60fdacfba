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
