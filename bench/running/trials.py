"""A trial is one predictor on one course: its tasks, and the result that they add up to."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.data.dataset import Dataset
from bench.data.splits import Split
from bench.files import digest
from bench.running.entrants import Entrant
from bench.running.store import Result
from bench.running.tasks import Outcome, Task, joined
from predictors.registry import REGISTRY

TASK_VERSION = 1  # raise it when `perform` starts to give other outcomes for the same task
UNKNOWN_COST = 5  # core-seconds assumed for a user's estimator
WARM_START_FITS = 4  # a warm-started jackknife costs about as much as this many fits


@dataclass(frozen=True, eq=False)
class Course:
    """A dataset and its folds. Results on one course are paired, and share a leaderboard."""

    dataset: Dataset
    split: Split
    seed: int = 0

    @cached_property
    def checksum(self) -> str:
        return digest(self.dataset.checksum, self.split.protocol, self.split.fold_of.tolist())

    @cached_property
    def tested(self) -> pd.DataFrame:
        """`id, fold, label, motif` of every window that gets a score, in the dataset's order."""
        columns = {"id": self.dataset.windows["id"], "fold": self.split.fold_of}
        columns |= {"label": self.dataset.labels, "motif": self.dataset.motifs}
        return pd.DataFrame(columns)[self.split.fold_of >= 0].reset_index(drop=True)

    @cached_property
    def test_order(self) -> NDArray[np.intp]:
        """The tested rows, fold by fold. Each is shuffled, as files list the classes in turn."""
        fold_of = self.split.fold_of
        order = np.lexsort((np.random.default_rng(0).random(len(fold_of)), fold_of))
        return order[fold_of[order] >= 0]

    @cached_property
    def description(self) -> dict[str, Any]:
        dataset, split = self.dataset, self.split
        usual = ("holdout", 1) if dataset.is_test.any() else ("cv", 10)
        kind = f"{split.protocol}{split.count if split.protocol in ('cv', 'grouped') else ''}"
        changes = [kind] * ((split.protocol, split.count) != usual)
        changes += [f"seed{self.seed}"] * bool(self.seed)
        folds_of_copies = pd.Series(split.fold_of).groupby(dataset.windows["sequence"])
        also_trained_on = (folds_of_copies.transform("nunique") > 1) & (split.fold_of >= 0)
        return {
            "name": "-".join([dataset.name, *changes]),
            "standard": not changes,
            "checksum": self.checksum,
            "dataset": dataset.name,
            "protocol": split.protocol,
            "folds": split.count,
            "seed": self.seed,
            "length": dataset.length,
            "windows": len(dataset),
            "tested": len(self.tested),
            "tested_positives": int(self.tested["label"].sum()),
            "tested_also_in_training": int(also_trained_on.sum()),
            "simulated": dataset.simulated,
            "credit": dataset.credit,
            "notes": list(dataset.notes),
            "defects": list(dataset.defects),
        }


@dataclass(frozen=True, eq=False)
class Trial:
    course: Course
    recipe: Entrant

    @cached_property
    def entrant(self) -> Entrant:
        placed = self.recipe.on(self.course.dataset)
        return placed.given(tune=False) if self.course.split.protocol == "jackknife" else placed

    @cached_property
    def key(self) -> str:
        return digest(TASK_VERSION, self.course.checksum, self.entrant.fingerprint, self.batch)

    @property
    def title(self) -> str:
        return f"{self.course.dataset.name} {self.entrant.label}"

    @cached_property
    def warm_started(self) -> bool:
        """Whether the predictor does the whole jackknife itself, as one task."""
        if self.course.split.protocol != "jackknife" or not self.entrant.ours:
            return False
        model = self.entrant.build()
        resamples = getattr(model, "imbalance", None) in ("undersample", "smote")
        return hasattr(model, "leave_one_out") and not model.tune and not resamples

    @cached_property
    def fit_cost(self) -> float:
        """Rough core-seconds."""
        entry, dataset = REGISTRY.get(self.entrant.name), self.course.dataset
        training = int(np.sum(self.course.split.fold_of != 0))
        return entry.seconds(training, dataset.length) if entry else UNKNOWN_COST

    @cached_property
    def batch(self) -> int:
        """Folds to a task. Quick jackknife refits go together, to spread the overhead."""
        if self.course.split.protocol != "jackknife":
            return 1
        return self.course.split.count if self.warm_started else max(int(1 / self.fit_cost), 1)

    @property
    def task_count(self) -> int:
        return math.ceil(self.course.split.count / self.batch)

    @property
    def task_cost(self) -> float:
        return self.fit_cost * (WARM_START_FITS if self.warm_started else self.batch)

    def task(self, number: int, threads: int) -> Task:
        codes, labels = self.course.dataset.codes, self.course.dataset.labels
        leak = (codes, labels) if self.entrant.whole_set else None
        if self.course.split.protocol == "jackknife":
            rows = range(len(codes))[number * self.batch : (number + 1) * self.batch]
            return Task(
                self.entrant, codes, labels, None if self.warm_started else rows, threads, leak
            )
        held, order = self.course.split.fold_of == number, self.course.test_order
        test = order[held[order]]
        return Task(self.entrant, codes[~held], labels[~held], codes[test], threads, leak)

    def result(self, outcomes: list[Outcome]) -> Result:
        scores, run = self.course.tested.copy(), joined(outcomes)
        in_dataset_order = np.argsort(self.course.test_order)
        for column in ("score", "call"):
            if (values := run.pop(column)) is not None:
                scores[column] = values[in_dataset_order]
        run |= {"name": self.entrant.name, "key": self.key}
        return Result(self.course.description, self.entrant.label, run, scores)
