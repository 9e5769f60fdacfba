"""A control that knows where a site lies on its transcript, and nothing of its sequence."""

import numpy as np

from predictors.base import Floats, Labels
from predictors.classifiers import Classifier
from predictors.context import InContext
from predictors.contextual import ContextPredictor
from predictors.imbalance import WEIGHTING_MODES, applied_mode
from predictors.sequences import Codes

TREE_OPTIONS = {
    "iterations": 60,
    "learning_rate": 0.2,
    "depth": 6,
    "l2_leaf_reg": 20,
    "border_count": 128,
    "leaf_estimation_iterations": 1,
    "bootstrap_type": "No",
}


class PositionControl(ContextPredictor):
    """Small boosted trees on the context, with no sequence. Without context, every score is 0.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"sequence": "GGACU", "to_3prime_end": [100, 900] * 10})
    >>> PositionControl().fit(table, [1, 0] * 10).predict(table[:2])
    array([1, 0])
    """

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
        # A quarter of the rows lose their exons, so that a bare mRNA can be scored too.
        levels = np.random.default_rng(self.random_state).choice([1, 2, 2, 2], len(labels))
        self.trees_ = Classifier("catboost", TREE_OPTIONS, self.imbalance, self.random_state)
        self.trees_.fit(windows.at_level(levels).context, labels)

    def _score_in_context(self, windows: InContext) -> Floats:
        return np.where(windows.levels() > 0, self.trees_.decision_function(windows.context), 0)
