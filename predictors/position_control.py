"""A control that knows where a site lies on its transcript, and nothing of its sequence."""

import numpy as np

from predictors.base import Floats, Labels
from predictors.classifiers import Classifier
from predictors.context import InContext
from predictors.contextual import ContextPredictor
from predictors.imbalance import WEIGHTING_MODES, applied_mode
from predictors.sequences import Codes


class PositionControl(ContextPredictor):
    """Small boosted trees on the context, with no sequence. Without context, every score is 0."""

    imbalance_modes = WEIGHTING_MODES

    def __init__(self, imbalance: str = "weights", random_state: int = 0) -> None:
        self.imbalance = imbalance
        self.random_state = random_state

    def _fit(self, codes: Codes, labels: Labels) -> None:
        self.imbalance_ = applied_mode(self.imbalance, labels)

    def _score(self, codes: Codes) -> Floats:
        return np.zeros(len(codes))

    def _fit_in_context(self, windows: InContext, labels: Labels) -> None:
        self.imbalance_ = applied_mode(self.imbalance, labels)
        options = {"iterations": 100, "learning_rate": 0.15, "depth": 5, "border_count": 64}
        self.trees_ = Classifier("catboost", options, self.imbalance, self.random_state)
        self.trees_.fit(windows.context, labels)

    def _score_in_context(self, windows: InContext) -> Floats:
        return np.where(windows.levels() > 0, self.trees_.decision_function(windows.context), 0)
