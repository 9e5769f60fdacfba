"""`run` and `leaderboard`: from datasets and predictors to stored results and their pages."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bench.console import note
from bench.data.load import load_datasets
from bench.data.splits import split
from bench.errors import InputError
from bench.report.comparison import Board, Row
from bench.report.leaderboard import flat_rows
from bench.report.publishing import publish
from bench.running.entrants import default_predictors, entrants, outside_name
from bench.running.outside import read_scores
from bench.running.runner import PredictorError, evaluate
from bench.running.store import Store, board_id
from bench.running.trials import Course, Trial
from predictors.registry import CONTROLS


@dataclass(frozen=True)
class Benchmark:
    boards: list[Board]  # of this run's datasets, with every result stored for them
    rows: list[Row]  # of the predictors that were asked for
    failures: list[str]


def run(datasets: Any = None, predictors: Any = None, **options: Any) -> pd.DataFrame:
    """Train and evaluate; one row for each dataset and predictor. See `benchmark` for the options.

    Raises `PredictorError`, after the others have finished, if a predictor fails.
    """
    done = benchmark(datasets, predictors, **options)
    if done.failures:
        raise PredictorError("\n".join(done.failures))
    return pd.DataFrame(done.rows)


def benchmark(
    datasets: Any = None,
    predictors: Any = None,
    *,
    scores: Mapping[str, str | Path] | None = None,
    threshold: float | None = None,
    protocol: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    imbalance: str | None = None,
    device: str = "cpu",
    out: str | Path = "results",
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> Benchmark:
    """Evaluate, store the results under `out`, and refresh the pages there.

    `datasets` is one or a list of names, files and `Dataset`s. `predictors` is one or a list of
    names, `module:object`s and estimators, or a dict from names to estimators. `scores` maps
    names to score files. The two controls always run, since every leaderboard refers to them.
    """
    courses = [Course(d, split(d, protocol, folds, seed), seed) for d in load_datasets(datasets)]
    if scores and len(courses) > 1:
        raise InputError("--scores goes with one dataset")
    if threshold is not None and not (scores and math.isfinite(threshold)):
        raise InputError("--threshold is a finite number, and goes with --scores")
    if folds and (unfolded := [c for c in courses if c.split.protocol in ("holdout", "jackknife")]):
        names = ", ".join(course.dataset.name for course in unfolded)
        note(f"--folds does not apply to {names}; add --protocol cv to cross-validate.")
    results = [
        read_scores(courses[0], outside_name(name), Path(file), threshold)
        for name, file in (scores or {}).items()
    ]
    if predictors is None:
        predictors = [] if scores else default_predictors()
    asked = entrants(predictors, settings, seed, imbalance, device)
    labels = [one.label for one in asked]
    if clash := set(labels) & set(scores or ()):
        raise InputError(f"{clash.pop()} names both a predictor and a score file")
    controls = entrants([name for name in CONTROLS if name not in labels], seed=seed)

    store = Store(Path(out))
    store.out.mkdir(parents=True, exist_ok=True)
    trials = [Trial(course, one) for course in courses for one in asked + controls]
    evaluation = evaluate(trials, store, jobs, scheduler, force)
    results += evaluation.results.values()
    for result in results:
        store.keep(result)

    for trial in set(trials) - set(evaluation.results):
        if store.file(trial.course.description, trial.entrant.label).exists():
            note(f"The leaderboard keeps the result of an earlier run for {trial.title}.")

    published = {board["id"]: board for board in publish(store, store.out)}
    boards = [published[id] for c in courses if (id := board_id(c.description)) in published]
    wanted = {
        (board_id(result.course), result.predictor)
        for result in results
        if result.predictor in (*labels, *(scores or ()))
    }
    rows = [r for b in boards for r in flat_rows([b]) if (b["id"], r["predictor"]) in wanted]
    return Benchmark(boards, rows, evaluation.failures)


def leaderboard(out: str | Path = "results", pages: str | Path | None = None) -> pd.DataFrame:
    """Every result stored under `out`, a row each. The pages go to `pages`, or else to `out`."""
    store = Store(Path(out))
    if not store.boards():
        raise InputError(f"there are no results in {out}. Make some with: python -m bench run")
    return pd.DataFrame(flat_rows(publish(store, Path(pages or out))))
