"""The unit of work: a fit and its scores. A task carries all that it needs."""

import json
import random
import sys
import time
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from bench.running import provenance
from bench.running.entrants import Entrant
from predictors.sequences import Codes, decode
from predictors.threads import thread_budget

Outcome = dict[str, Any]  # score, call, timings, settings and details, as JSON values


@dataclass(frozen=True)
class Task:
    entrant: Entrant
    train: Codes
    labels: NDArray[np.int64]
    # Windows to score; or rows of `train` to leave out in turn; or None, which leaves out every
    # row by the predictor's own fast route.
    test: Codes | range | None
    threads: int = 1
    whole_set: tuple[Codes, NDArray[np.int64]] | None = None  # for `Entrant.whole_set` alone


def perform(task: Task) -> Outcome:
    _check_installation(task.entrant)
    model = task.entrant.build()  # first, so that the thread limits find its libraries loaded
    settings = model.get_params() if hasattr(model, "get_params") else {}
    with thread_budget(task.threads), threadpool_limits(task.threads), redirect_stdout(sys.stderr):
        if task.test is None:
            outcome = _fast_jackknife(task)
        elif isinstance(task.test, range):
            outcome = joined([_fit_and_score(_without(task, row)) for row in task.test])
        else:
            outcome = _fit_and_score(task)
    if not np.isfinite(outcome["score"]).all():
        raise ValueError("it gave scores that are not finite")
    outcome |= {
        "settings": settings,
        "transductive": bool(getattr(model, "transductive", False)),
        "threads": task.threads,
        "versions": task.entrant.versions,
        "hardware": provenance.hardware(),
    }
    return json.loads(json.dumps(outcome, default=_plain, skipkeys=True))


def joined(outcomes: list[Outcome]) -> Outcome:
    """Several fits as one: scores in turn and times summed, with the first one's details."""
    whole = outcomes[0] | {"imbalance": "/".join(sorted({str(o["imbalance"]) for o in outcomes}))}
    for timing in ("fit_seconds", "predict_seconds"):
        whole[timing] = sum(outcome[timing] for outcome in outcomes)
    for column in ("score", "call"):
        if whole[column] is not None:
            whole[column] = np.concatenate([outcome[column] for outcome in outcomes])
    return whole


def _new_model(task: Task) -> Any:
    # Estimators that were given no seed draw from these.
    seed = task.entrant.defaults.get("random_state", 0)
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    model = task.entrant.build()
    return model.with_fixed_encoders(*task.whole_set) if task.whole_set else model


def _without(task: Task, row: int) -> Task:
    train, labels = np.delete(task.train, row, axis=0), np.delete(task.labels, row)
    return replace(task, train=train, labels=labels, test=task.train[[row]])


def _fit_and_score(task: Task) -> Outcome:
    assert isinstance(task.test, np.ndarray)
    model = _new_model(task)
    train, test = (
        codes if task.entrant.ours else np.array(decode(codes), object)
        for codes in (task.train, task.test)
    )
    extra = {"unlabelled": test} if getattr(model, "transductive", False) else {}
    started = time.perf_counter()
    model.fit(train, task.labels, **extra)
    fitted = time.perf_counter()
    if task.entrant.ours:
        scores, calls = model.score_and_call(test)
    else:
        scores, calls = _outside_scores(model, test)
    return {
        "score": scores,
        "call": calls,
        "fit_seconds": fitted - started,
        "predict_seconds": time.perf_counter() - fitted,
        "imbalance": getattr(model, "imbalance_", "none"),
        "details": model.details() if task.entrant.ours else {},
    }


def _outside_scores(model: Any, windows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any] | None]:
    method = "decision_function" if hasattr(model, "decision_function") else "predict_proba"
    scores = np.asarray(getattr(model, method)(windows), float)
    if scores.shape not in ((len(windows),), (len(windows), 1), (len(windows), 2)):
        raise ValueError(f"{method} gave shape {scores.shape} for {len(windows)} windows")
    calls = np.ravel(model.predict(windows)) if hasattr(model, "predict") else None
    if calls is not None and (len(calls) != len(windows) or not np.isin(calls, (0, 1)).all()):
        raise ValueError("predict must give 0 or 1 for each window")
    return scores.reshape(len(windows), -1)[:, -1], None if calls is None else calls.astype(int)


def _fast_jackknife(task: Task) -> Outcome:
    from scipy.special import expit

    from predictors.imbalance import applied_mode

    model, started = _new_model(task), time.perf_counter()
    margins = model.leave_one_out(task.train, task.labels)
    return {
        "score": expit(margins),
        "call": (margins > 0).astype(int),
        "fit_seconds": time.perf_counter() - started,
        "predict_seconds": 0.0,
        "imbalance": applied_mode(model.imbalance, task.labels),
        "details": {},
    }


def _check_installation(entrant: Entrant) -> None:
    """A result is filed under the sender's code and versions, so a worker must have the same."""
    if not entrant.ours:
        return
    here = provenance.versions(*entrant.modules)
    differing = [name for name, version in entrant.versions.items() if here.get(name) != version]
    if provenance.code_digest(*entrant.modules) != entrant.code:
        differing.append("m6a-bench")
    if differing:
        raise RuntimeError(f"the worker has another version of {', '.join(differing)}")


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)
