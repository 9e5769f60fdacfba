"""Mosaic as it is fitted where there is context."""

import numpy as np
from sklearn.base import BaseEstimator

from predictors.base import Floats, Labels
from predictors.classifiers import Classifier
from predictors.context import InContext
from predictors.sequences import centre, tally


class ContextModel(BaseEstimator):
    """Boosted trees on the context, the central bases and base counts."""

    def __init__(self, imbalance: str = "weights", random_state: int = 0) -> None:
        self.imbalance = imbalance
        self.random_state = random_state

    def fit(self, windows: InContext, labels: Labels) -> "ContextModel":
        random = np.random.default_rng(self.random_state)
        kept = (labels == 1) | (random.random(len(labels)) < 2 * labels.mean())
        shown = windows[kept].at_level(random.choice(3, kept.sum(), p=(0.2, 0.3, 0.5)))
        options = {"iterations": 100, "learning_rate": 0.2, "border_count": 32}
        self.trees_ = Classifier("catboost", options, self.imbalance, self.random_state)
        self.trees_.fit(_features(shown), labels[kept])
        return self

    def decision_function(self, windows: InContext) -> Floats:
        return self.trees_.decision_function(_features(windows))


def _features(windows: InContext) -> Floats:
    parts = [windows.context, centre(windows.codes, 9), tally(windows.codes, 4)]
    return np.hstack(parts, dtype=np.float32)
