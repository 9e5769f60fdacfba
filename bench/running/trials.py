"""A trial is one entrant on one split. It is cut into tasks, whose outcomes make its result."""

import math
from functools import cached_property
from pathlib import Path

import numpy as np

from bench import __version__
from bench.data.splits import Split
from bench.files import digest
from bench.running import tuning
from bench.running.entrant import Entrant
from bench.running.store import Result
from bench.running.tasks import TIMINGS, Outcome, Task, joined, perform

TASK_VERSION = 1  # raise it when `perform` starts to give other outcomes for the same task
SHORTEST_TASK = 1  # seconds of work that repay sending a task
LEAVE_ONE_OUT_FITS = 4  # the quick route through all folds costs about as much as this many fits


class Trial:
    def __init__(self, split: Split, entrant: Entrant) -> None:
        self.split = split
        self.entrant = entrant.on(split)

    @property
    def title(self) -> str:
        return f"{self.split.dataset.name} {self.entrant.label}"

    @property
    def inputs(self) -> list[Path | None]:
        """The user's files behind it, which no output may replace."""
        return [*self.split.dataset.files, getattr(self.entrant, "path", None)]

    @cached_property
    def key(self) -> str:
        """Under which its tasks are stored. It changes with whatever can change their outcomes."""
        fingerprint = self.entrant.fingerprint
        return digest(TASK_VERSION, self.split.checksum, fingerprint, self.folds_per_task)

    @cached_property
    def folds_per_task(self) -> int:
        if self._leaves_one_out or not self.entrant.trains:
            return self.split.count
        if self.split.protocol.tiny_folds:
            return max(int(SHORTEST_TASK / self._fold_seconds), 1)
        return 1

    @property
    def task_count(self) -> int:
        return math.ceil(self.split.count / self.folds_per_task)

    @property
    def task_seconds(self) -> float:
        """Rough core-seconds."""
        fits = LEAVE_ONE_OUT_FITS if self._leaves_one_out else self.folds_per_task
        return fits * self._fold_seconds

    def task(self, number: int, threads: int) -> Task:
        first = number * self.folds_per_task
        folds = range(first, min(first + self.folds_per_task, self.split.count))
        return Task(self.entrant, self.split, folds, threads)

    def result(self, outcomes: list[Outcome]) -> Result:
        """From the outcomes of all its tasks, in their order."""
        entrant, run, scores = self.entrant, joined(outcomes), self.split.tested()
        in_dataset_order = np.argsort(self.split.test_order)
        scores["score"] = np.array(run.pop("score"), float)[in_dataset_order]
        calls = run.pop("call")
        if entrant.threshold is not None:
            scores["call"] = (scores["score"] >= entrant.threshold).astype(int)
        elif calls is not None:
            scores["call"] = np.array(calls)[in_dataset_order]
        if not entrant.trains:  # the work was done elsewhere
            run |= dict.fromkeys((*TIMINGS, "threads", "hardware", "imbalance"))
        run |= entrant.facts(self.split) | {"key": self.key, "version": __version__}
        return Result(self.split.description, entrant.label, run, scores)

    @cached_property
    def _fold_seconds(self) -> float:
        return self.entrant.seconds(self.split) * tuning.fits(self.entrant)

    @cached_property
    def _leaves_one_out(self) -> bool:
        return self.entrant.leaves_one_out(self.split)


def evaluate_here(trial: Trial) -> Result:
    """In this process, and without the store: for fits that are quicker than starting a worker."""
    return trial.result([perform(trial.task(number, 1)) for number in range(trial.task_count)])
