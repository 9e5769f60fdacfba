"""The unit of work: fitting and scoring some folds. A task carries all that it needs."""

import json
import sys
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from bench.data.splits import Split
from bench.errors import InputError
from bench.running import provenance
from bench.running.built_in import BuiltIn
from bench.running.entrant import Entrant, Scores
from bench.running.tuning import best_settings
from predictors.threads import thread_budget

Outcome = dict[str, Any]  # scores, calls, timings and what the entrant says of its model, as JSON

TIMINGS = ("fit_seconds", "predict_seconds")
IN_TURN = ("score", "call", "tuned", "inspected")  # lists that each fold extends


class FitError(RuntimeError):
    """What a fit raised, as text: the error itself may not survive the way back from a worker."""


@dataclass(frozen=True)
class Task:
    entrant: Entrant
    split: Split
    folds: range
    threads: int = 1


def perform(task: Task) -> Outcome:
    try:
        task.entrant.check_installation()
        task.entrant.build()  # so that the limit on threads finds its libraries loaded
        with (
            thread_budget(task.threads),
            threadpool_limits(task.threads),
            redirect_stdout(sys.stderr),
        ):
            outcome = _outcome(task)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise FitError(f"{type(error).__name__}: {error}") from None
    if not np.isfinite(outcome["score"]).all():
        raise FitError("it gave scores that are not finite")
    outcome |= {"threads": task.threads, "versions": task.entrant.versions}
    outcome |= {"hardware": provenance.hardware()}
    return json.loads(json.dumps(outcome, default=_plain, skipkeys=True))


def joined(outcomes: list[Outcome]) -> Outcome:
    """Several fits as one: lists in turn and times summed, with the first one's details."""
    whole = outcomes[0] | {"imbalance": "/".join(sorted({str(o["imbalance"]) for o in outcomes}))}
    for name in TIMINGS:
        whole[name] = sum(outcome[name] for outcome in outcomes)
    for name in IN_TURN:
        if whole.get(name) is not None:
            whole[name] = [value for outcome in outcomes for value in outcome[name]]
    return whole


def _outcome(task: Task) -> Outcome:
    entrant, split = task.entrant, task.split
    if isinstance(entrant, BuiltIn) and entrant.leaves_one_out(split):
        started = time.perf_counter()
        scores, about = entrant.leave_one_out(split.dataset)
        return _scored(scores, time.perf_counter() - started, 0) | about
    return joined([_fold(entrant, split, fold) for fold in task.folds])


def _fold(entrant: Entrant, split: Split, fold: int) -> Outcome:
    dataset, training, tested = split.dataset, split.training_rows(fold), split.test_rows(fold)
    started, more = time.perf_counter(), {}
    if entrant.tune:
        more["tuned"] = [best_settings(entrant, dataset, training)]
        entrant = entrant.with_settings(**more["tuned"][0])
    model = entrant.fit(dataset, training, tested)
    fitted = time.perf_counter()
    scores = entrant.score(model, dataset, tested)
    outcome = _scored(scores, fitted - started, time.perf_counter() - fitted)
    if entrant.inspect:
        more["inspected"] = [entrant.inspect(entrant, model, dataset, tested)]
    return outcome | entrant.about(model, dataset) | more


def _scored(scores: Scores, *seconds: float) -> Outcome:
    values, calls = scores
    return {
        "score": values.tolist(),
        "call": None if calls is None else calls.astype(int).tolist(),
        **dict(zip(TIMINGS, seconds, strict=True)),
    }


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)
