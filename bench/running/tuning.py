"""Choosing an entrant's settings by cross-validation on its training windows alone."""

from itertools import product
from typing import Any

import numpy as np

from bench.data.dataset import Dataset, Rows
from bench.data.splits import split
from bench.running.entrant import Entrant
from bench.scoring.statistics import auc

INNER_FOLDS = 3


def candidates(entrant: Entrant) -> list[dict[str, Any]]:
    return [dict(zip(entrant.tune, v, strict=True)) for v in product(*entrant.tune.values())]


def fits(entrant: Entrant) -> int:
    """How many fits one fold takes."""
    return 1 + INNER_FOLDS * len(candidates(entrant)) * bool(entrant.tune)


def best_settings(entrant: Entrant, dataset: Dataset, rows: Rows) -> dict[str, Any]:
    """The candidate with the highest mean AUC over inner folds of `rows`; of equals, the first."""
    training = dataset.subset(rows).without_parts()
    inner = split(training, "cv", INNER_FOLDS, entrant.seed)

    def merit(settings: dict[str, Any]) -> float:
        candidate, scores = entrant.with_settings(**settings), np.empty(len(training))
        for fold in range(inner.count):
            held = inner.test_rows(fold)
            model = candidate.fit(training, inner.training_rows(fold), held)
            scores[held] = candidate.score(model, training, held)[0]
        return auc(training.labels, scores, inner.fold_of).value

    return max(candidates(entrant), key=merit)
