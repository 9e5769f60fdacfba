"""A user's fitted estimator, behind the interface that a `Model` expects of ours."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.data.dataset import Dataset
from bench.errors import InputError
from bench.running.estimator import scores_of
from predictors.context import CONTEXT_COLUMNS, LEVELS, InContext
from predictors.sequences import decode
from predictors.threads import blocks

BLOCK = 16_384  # windows at a time, since a user's features may be large


@dataclass(frozen=True, eq=False)
class OwnEstimator:
    uses_context: ClassVar[bool] = True

    fitted: Any
    levels_: tuple[str, ...]

    @classmethod
    def of(cls, fitted: Any, training: Dataset) -> Self:
        context = training.context if getattr(fitted, "uses_context", False) else None
        richest = InContext.of(training.codes, context).levels().max()
        return cls(fitted, tuple(LEVELS)[: richest + 1])

    def predict_proba(self, sites: InContext) -> NDArray[np.float64]:
        """Its second column is the estimator's own score, as in `run`, on whatever scale."""
        scores = np.concatenate([self._scores(sites[rows]) for rows in blocks(len(sites), BLOCK)])
        if not np.isfinite(scores).all():
            raise InputError(f"{type(self.fitted).__name__} gave scores that are not finite.")
        return np.column_stack([1 - scores, scores])

    def _scores(self, sites: InContext) -> NDArray[np.float64]:
        windows: Any = np.array(decode(sites.codes), object)
        if getattr(self.fitted, "uses_context", False):
            table = pd.DataFrame(sites.context, columns=list(CONTEXT_COLUMNS))
            table.insert(0, "sequence", windows)
            windows = table
        return scores_of(self.fitted, windows)
