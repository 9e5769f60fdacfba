"""The runs that the papers' tables need. They share the task store, and enter no leaderboard."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np

from bench.data.load import load_dataset
from bench.data.splits import split
from bench.report.comparison import Row, row
from bench.running.entrants import entrants
from bench.running.runner import evaluate
from bench.running.store import Result, Store
from bench.running.trials import Course, Trial
from predictors.registry import REGISTRY

FOLDED_FEATURES = ("triplets", "structure")


@dataclass(frozen=True)
class Run:
    dataset: str
    predictor: str
    protocol: str | None = None
    settings: tuple[tuple[str, Any], ...] = ()
    whole_set: bool = False  # label-dependent encoders are fitted on all windows first
    shuffled: bool = False  # labels are permuted before anything else

    def using(self, **settings: Any) -> Self:
        return replace(self, settings=tuple(sorted((dict(self.settings) | settings).items())))

    @property
    def leaking(self) -> Self:
        return replace(self, whole_set=True)

    @property
    def missing_extra(self) -> str | None:
        entry = REGISTRY.get(self.predictor)
        if entry and entry.needs and not entry.installed:
            return entry.needs[1]
        folds_rna = dict(self.settings).get("features") in FOLDED_FEATURES
        return "structure" if folds_rna and not find_spec("RNA") else None


@dataclass(frozen=True)
class Measurements:
    results: dict[Run, Result]
    rows: dict[Run, Row]
    failures: list[str]


def measure(
    runs: Iterable[Run],
    out: str | Path,
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Measurements:
    """Runs that need an extra that is not installed are left out."""

    @cache
    def course(name: str, protocol: str | None, shuffled: bool) -> Course:
        dataset = load_dataset(name, data_dir=data_dir)
        if shuffled:
            labels = np.random.default_rng(0).permutation(dataset.labels)
            dataset = replace(dataset, windows=dataset.windows.assign(label=labels))
        return Course(dataset, split(dataset, protocol))

    def trial(run: Run) -> Trial:
        (entrant,) = entrants(run.predictor)
        recipe = replace(entrant, chosen=dict(run.settings), whole_set=run.whole_set)
        return Trial(course(run.dataset, run.protocol, run.shuffled), recipe)

    trials = {run: trial(run) for run in dict.fromkeys(runs) if not run.missing_extra}
    done = evaluate(list(trials.values()), Store(Path(out)), jobs, scheduler)
    results = {run: done.results[trial] for run, trial in trials.items() if trial in done.results}
    return Measurements(
        results, {run: _row(result) for run, result in results.items()}, done.failures
    )


def _row(result: Result) -> Row:
    top = result.run["details"].get("top_features")
    share = {"graph_share": np.mean([feature["graph"] for feature in top])} if top else {}
    return row(result) | share
