"""The runs that the papers' tables need. They share the task store, and enter no leaderboard."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np

from bench.data.dataset import Dataset
from bench.data.load import load_dataset
from bench.data.splits import Split, split
from bench.report.comparison import Row, row
from bench.running.built_in import BuiltIn
from bench.running.runner import evaluate
from bench.running.store import Result, Store
from bench.running.trials import Trial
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


class WholeSet(BuiltIn):
    """The leak: encoders that learn from labels are fitted on all windows, the tested ones too."""

    @property
    def identity(self) -> str:
        return f"whole set {super().identity}"

    def _new_model(self, dataset: Dataset) -> Any:
        return self.build().with_fixed_encoders(dataset.codes, dataset.labels)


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
    def division(name: str, protocol: str | None, shuffled: bool) -> Split:
        dataset = load_dataset(name, data_dir=data_dir)
        if shuffled:
            labels = np.random.default_rng(0).permutation(dataset.labels)
            dataset = replace(dataset, windows=dataset.windows.assign(label=labels)).as_built_in()
        return split(dataset, protocol)

    def trial(run: Run) -> Trial:
        entrant = (WholeSet if run.whole_set else BuiltIn).named(run.predictor)
        folds = division(run.dataset, run.protocol, run.shuffled)
        return Trial(folds, entrant.with_settings(**dict(run.settings)))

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
