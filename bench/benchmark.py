"""`run` and `leaderboard`: from datasets and predictors to stored results and their pages."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bench.data.load import load_datasets
from bench.data.splits import Split, checked_seed, note_unused_folds, split
from bench.errors import InputError
from bench.files import protect
from bench.report import publishing
from bench.report.comparison import Board, Row
from bench.report.leaderboard import flat_rows
from bench.running import lineup
from bench.running.entrant import Entrant
from bench.running.runner import PredictorError, evaluate
from bench.running.score_file import ScoreFile
from bench.running.store import Store, board_id
from bench.running.trials import Trial
from bench.sites.saved_model import any_entrant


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
    part: str | None = None,
    protocol: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    fit_seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    imbalance: str | None = None,
    device: str = "cpu",
    out: str | Path = "results",
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    resume: bool = False,
) -> Benchmark:
    """Evaluate, store the results under `out`, and refresh the pages there.

    `datasets` is one or a list of names, files, DataFrames and `Dataset`s. `predictors` is one or
    a list of names, `module:object`s, estimators and saved models, or a dict from names to those.
    `scores` maps names to score files. The controls always run, since every leaderboard refers to
    them.
    """
    seed, fit_seed = checked_seed(seed), checked_seed(seed if fit_seed is None else fit_seed)
    loaded = load_datasets(datasets, **({"part": part} if part else {}))
    splits = [split(dataset, protocol, folds, seed) for dataset in loaded]
    note_unused_folds(splits, folds)
    if scores and len(splits) > 1:
        raise InputError("a score file fits only one dataset, so give --scores with one --dataset")

    by_default = predictors is None and not scores
    named = lineup.default_predictors() if by_default else [] if predictors is None else predictors
    asked = lineup.entrants(named, settings, seed, imbalance, device, any_entrant)
    if fit_seed != seed:
        asked = [_with_fit_seed(one, fit_seed) for one in asked]
    asked = lineup.with_threshold(asked + _score_files(scores or {}), threshold)
    lineup.refuse_namesakes(one.label for one in asked)
    wanted = [
        Trial(one, entrant)
        for one in splits
        for entrant in (_defaults_for(one, asked) if by_default else asked)
    ]
    trials = wanted + [trial for one in splits for trial in _controls(one, asked)]

    store = Store(out)
    _protect_inputs(trials, store)
    store.out.mkdir(parents=True, exist_ok=True)
    evaluation = evaluate(trials, store, jobs, scheduler, force, resume)
    for trial in trials:
        if trial in evaluation.results:
            store.keep(evaluation.results[trial])
        else:
            store.mark_failed(trial.split.description, trial.entrant.label)

    published = {board["id"]: board for board in publishing.publish(store, store.out)}
    boards = [published[id] for s in splits if (id := board_id(s.description)) in published]
    made = {
        (board_id(t.split.description), t.entrant.label) for t in wanted if t in evaluation.results
    }
    rows = [r for b in boards for r in flat_rows([b]) if (b["id"], r["predictor"]) in made]
    return Benchmark(boards, rows, evaluation.failures)


def leaderboard(out: str | Path = "results", pages: str | Path | None = None) -> pd.DataFrame:
    """Every result stored under `out`, a row each. The pages go to `pages`, or else to `out`.

    A folder with a summary and no scores, such as the published one, gives that summary's rows.
    """
    store, folder = Store(out), Path(pages or out).expanduser()
    if (store.out / "scores").is_dir() and (store.boards() or not pages):
        boards = publishing.publish(store, folder)
    elif boards := [] if pages else publishing.read_summary(folder):
        publishing.write_pages(boards, folder)
    if not boards:
        raise InputError(f"there are no results in {out}. Make some with: python -m bench run")
    return pd.DataFrame(flat_rows(boards))


def _with_fit_seed(one: Entrant, seed: int) -> Entrant:
    return replace(one, seed=seed, name=f"{one.name} seed {seed}") if one.trains else one


def _score_files(scores: Mapping[str, str | Path]) -> list[Entrant]:
    return [
        lineup.renamed(ScoreFile(name=name, path=Path(file).expanduser()), name)
        for name, file in scores.items()
    ]


def _defaults_for(split: Split, defaults: list[Entrant]) -> list[Entrant]:
    """Where there is context, the default methods that use it also run without."""
    twins = lineup.without_context(defaults) if split.dataset.has_context else []
    return lineup.practical(list({one.label: one for one in defaults + twins}.values()), split)


def _controls(split: Split, asked: list[Entrant]) -> list[Trial]:
    names = [n for n in lineup.controls(split.dataset) if all(n != one.label for one in asked)]
    return [Trial(split, control) for control in lineup.entrants(names, seed=split.seed)]


def _protect_inputs(trials: list[Trial], store: Store) -> None:
    inputs = [file for trial in trials for file in trial.inputs]
    results = [f for t in trials for f in store.files(t.split.description, t.entrant.label)]
    protect([*publishing.replaced_files(store.out), *results], inputs)
    publishing.refuse_foreign_files(store, store.out)
    boards = [{"title": trial.split.description["name"]} for trial in trials]
    publishing.refuse_foreign_pages(boards, store.out)
