"""The interface of predictors that use context where there is some."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from predictors.base import Floats, Labels, Predictor
from predictors.context import LEVELS, InContext
from predictors.threads import blocks, in_threads, serial_blas

BLOCK = 2048  # windows that one thread scores at a time


class ContextPredictor(Predictor):
    """Subclasses add `_fit_in_context` and `_score_in_context` to `_fit` and `_score`.

    The training data decides which pair serves. `levels_` names the levels of context that the
    fit has learnt, poorest first, and richer context than that is ignored in scoring.
    """

    uses_context: ClassVar[bool] = True
    # Models saved in format 1 have neither of these attributes.
    context: bool = True
    levels_: tuple[str, ...] = ("none",)

    def _fit_in_context(self, windows: InContext, labels: Labels) -> None:
        raise NotImplementedError

    def _score_in_context(self, windows: InContext) -> Floats:
        raise NotImplementedError

    def fit(self, X: Any, y: ArrayLike) -> Self:
        windows = InContext.of(X)
        richest = windows.levels().max(initial=0) if self.context else 0
        self.levels_ = tuple(LEVELS)[: richest + 1]
        if not richest:
            return super().fit(windows.codes, y)
        _, labels = self._training_set(windows.codes, y)
        with serial_blas():
            self._fit_in_context(windows, labels)
        return self

    def decision_function(self, X: Any) -> Floats:
        windows = InContext.of(X)
        codes = self._codes(windows.codes)
        if self.levels_[-1] == "none":
            return super().decision_function(codes)
        scores = np.empty(len(codes))

        def score(rows: slice) -> None:
            scores[rows] = self._score_in_context(windows[rows].at_level(self.levels_[-1]))

        with serial_blas():
            in_threads(score, blocks(len(codes), BLOCK))
        return scores

    def details(self) -> dict[str, Any]:
        return {} if self.levels_[-1] == "none" else {"context": self.levels_[-1]}
