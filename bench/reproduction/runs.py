"""The runs that quoted figures are held against. They share the store, and enter no leaderboard."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np

from bench.data.dataset import Dataset
from bench.data.load import load_dataset
from bench.data.splits import Split, split
from bench.errors import choose
from bench.report.comparison import Row, row
from bench.running.built_in import BuiltIn
from bench.running.runner import evaluate
from bench.running.settings import checked_setting
from bench.running.store import Result, Store
from bench.running.trials import Trial
from predictors.registry import REGISTRY

MEMBERS = ("predictors.m6apred_el:Member",)  # parts of a method, which the registry lacks
FOLDED_FEATURES = ("triplets", "structure")


@dataclass(frozen=True)
class Run:
    dataset: str | Path
    predictor: str
    protocol: str | None = None
    settings: tuple[tuple[str, Any], ...] = ()
    whole_set: bool = False  # label-dependent encoders are fitted on all windows first
    shuffled: bool = False  # labels are permuted before anything else
    folds: int | None = None
    part: str | None = None
    test: str | Path | None = None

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


@dataclass(frozen=True)
class Planner:
    """Turns runs into trials and measures them, loading each dataset once."""

    data_dir: str | Path | None = None
    out: Path = Path("results")
    jobs: int | None = None
    scheduler: str | None = None
    force: bool = False
    _splits: dict[Run, Split] = field(default_factory=dict)

    def split(self, run: Run) -> Split:
        data = replace(run, predictor="", settings=(), whole_set=False)
        if data not in self._splits:
            self._splits[data] = split(self._dataset(run), run.protocol, run.folds)
        return self._splits[data]

    def checked(self, run: Run) -> Run:
        """A user's run, with its predictor and settings checked and spelt as we spell them."""
        if run.predictor not in MEMBERS:  # a file of claims must not import what it likes
            run = replace(run, predictor=choose(run.predictor, REGISTRY, "predictor"))
        if run.missing_extra:
            return run
        one = BuiltIn.named(run.predictor).on(self.split(run))
        settings = {checked_setting(one, name, value): value for name, value in run.settings}
        return replace(run, settings=()).using(**settings)

    def measure(self, runs: Iterable[Run]) -> Measurements:
        """Runs that need an extra that is not installed are left out."""
        trials = {run: self._trial(run) for run in dict.fromkeys(runs) if not run.missing_extra}
        store = Store(self.out)
        done = evaluate(list(trials.values()), store, self.jobs, self.scheduler, self.force)
        results = {run: done.results[t] for run, t in trials.items() if t in done.results}
        rows = {run: _row(result) for run, result in results.items()}
        return Measurements(results, rows, done.failures)

    def _dataset(self, run: Run) -> Dataset:
        dataset = load_dataset(run.dataset, test=run.test, part=run.part, data_dir=self.data_dir)
        if not run.shuffled:
            return dataset
        labels = np.random.default_rng(0).permutation(dataset.labels)
        return replace(dataset, windows=dataset.windows.assign(label=labels)).as_built_in()

    def _trial(self, run: Run) -> Trial:
        one = BuiltIn.named(run.predictor)
        if run.whole_set:
            one = replace(WholeSet.named(run.predictor), name=f"whole-set {one.name}")
        return Trial(self.split(run), one.with_settings(**dict(run.settings)))


def _row(result: Result) -> Row:
    found = row(result)
    # Papers quote the precision on their own test set, and leaderboards that at a fixed ratio.
    found["precision"] = found["tp"] / max(found["tp"] + found["fp"], 1)
    if top := result.run["details"].get("top_features"):
        found["graph_share"] = np.mean([feature["graph"] for feature in top])
    return found
