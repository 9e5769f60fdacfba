"""Mosaic, this project's own predictor, and the untuned trees that it set out from."""

import numpy as np

from predictors.base import Floats, Labels, Predictor
from predictors.classifiers import Classifier
from predictors.context import InContext
from predictors.contextual import ContextPredictor
from predictors.imbalance import WEIGHTING_MODES, applied_mode, sample_weights
from predictors.mosaic_context import ContextModel
from predictors.sequences import Codes, tally, words

TREE_OPTIONS = {
    "depth": 7,
    "l2_leaf_reg": 20,
    "random_strength": 0.3,
    "rsm": 0.08,  # the share of features that each split chooses from
    "border_count": 16,
    "leaf_estimation_iterations": 1,
}


class Mosaic(ContextPredictor):
    """Boosted trees blended with a linear model of gapped words or, given context, a network.

    On bare windows, the trees find interactions, such as a motif that matters only outside coding
    sequence, and the linear model adds up thousands of effects that are each too weak for a split.
    Where the training data has context, a small convolutional network takes the place of both.

    Parameters
    ----------
    iterations, learning_rate
        Without context, the number of CatBoost trees, and the step that each takes.
    linear_share
        Without context, the linear model's share of the blended log-odds, from 0 to 1.
    context
        Whether to use the context, where the training data has some.
    epochs
        With context, how often the network sees each site. A small dataset gets more.

    Examples
    --------
    >>> windows = ["UUUGGACUUUU", "UCUGGACUAUU", "GCGAAACAGCG", "GAGAAACACCG"]
    >>> Mosaic(iterations=20).fit(windows, [1, 1, 0, 0]).predict(["UUAGGACUUCU"])
    array([1])
    """

    imbalance_modes = WEIGHTING_MODES

    def __init__(
        self,
        iterations: int = 600,
        learning_rate: float = 0.06,
        linear_share: float = 0.4,
        imbalance: str = "weights",
        random_state: int = 0,
        context: bool = True,
        epochs: int = 12,
    ) -> None:
        self.iterations = iterations
        self.learning_rate = learning_rate
        self.linear_share = linear_share
        self.imbalance = imbalance
        self.random_state = random_state
        self.context = context
        self.epochs = epochs

    def _fit(self, codes: Codes, labels: Labels) -> None:
        # These need numba, which a scan with the network should not wait for.
        from predictors.features.context import Context
        from predictors.features.word_table import WordTable

        if not 0 <= self.linear_share <= 1:
            raise ValueError(f"linear_share is from 0 to 1, not {self.linear_share}")
        options = TREE_OPTIONS | {
            "iterations": self.iterations,
            "learning_rate": self.learning_rate,
        }
        self.context_ = Context().fit(codes)
        self.trees_ = Classifier("catboost", options, self.imbalance, self.random_state)
        self.trees_.fit(self.context_.transform(codes), labels)
        self.words_ = WordTable().fit(codes, labels, sample_weights(self.imbalance, labels))
        self.imbalance_ = self.trees_.imbalance_

    def _score(self, codes: Codes) -> Floats:
        trees = self.trees_.decision_function(self.context_.transform(codes))
        linear = self.words_.decision_function(codes)
        return (1 - self.linear_share) * trees + self.linear_share * linear

    def _fit_in_context(self, windows: InContext, labels: Labels) -> None:
        self.model_ = ContextModel(self.epochs, self.imbalance, self.random_state).fit(
            windows, labels
        )
        self.imbalance_ = applied_mode(self.imbalance, labels)

    def _score_in_context(self, windows: InContext) -> Floats:
        return self.model_.decision_function(windows)


class PlainTrees(Predictor):
    """Mosaic's baseline: CatBoost's defaults, with 32 borders, on plain counts.

    It counts k-mers up to k = 4, pairs with gaps of 1 to 3, and each flank's bases within 5, 10,
    20 and 50 nt and in all, and adds the central 21 bases.

    Examples
    --------
    >>> windows = ["UUUGGACUUUU", "UCUGGACUAUU", "GCGAAACAGCG", "GAGAAACACCG"]
    >>> PlainTrees().fit(windows, [1, 1, 0, 0]).predict(["UUAGGACUUCU"])
    array([1])
    """

    imbalance_modes = WEIGHTING_MODES

    def __init__(self, imbalance: str = "weights", random_state: int = 0) -> None:
        self.imbalance = imbalance
        self.random_state = random_state

    def _fit(self, codes: Codes, labels: Labels) -> None:
        options = {"border_count": 32}
        self.trees_ = Classifier("catboost", options, self.imbalance, self.random_state)
        self.trees_.fit(_plain_counts(codes), labels)
        self.imbalance_ = self.trees_.imbalance_

    def _score(self, codes: Codes) -> Floats:
        return self.trees_.decision_function(_plain_counts(codes))


def _plain_counts(codes: Codes) -> Floats:
    from predictors.features.context import central_bases

    half = codes.shape[1] // 2
    shapes = [tuple(range(k)) for k in (1, 2, 3, 4)] + [(0, gap + 1) for gap in (1, 2, 3)]
    counts = [tally(words(codes, shape), 4 ** len(shape)) for shape in shapes]
    flanks = [
        tally(flank, 4)
        for radius in sorted({min(radius, half) for radius in (5, 10, 20, 50, half)})
        for flank in (codes[:, half - radius : half], codes[:, half + 1 : half + 1 + radius])
    ]
    return np.hstack([*counts, *flanks, central_bases(codes)], dtype=np.float32)
