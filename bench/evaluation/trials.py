"""A trial is one predictor on one split of one dataset: its tasks, and the result they add up to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bench.data.dataset import Dataset
from bench.data.splits import Split
from bench.evaluation.entrants import Entrant
from bench.evaluation.store import Result
from bench.evaluation.tasks import Outcome, Task
from bench.files import digest
from predictors.registry import REGISTRY

TASK_VERSION = 1  # raise it when `perform` starts to give other outcomes for the same task
UNKNOWN_COST = 5  # core-seconds assumed for a user's estimator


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
        return digest(TASK_VERSION, self.course.checksum, self.entrant.fingerprint)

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

    @property
    def task_count(self) -> int:
        return 1 if self.warm_started else self.course.split.count

    @cached_property
    def task_cost(self) -> float:
        """Rough core-seconds."""
        entry, dataset = REGISTRY.get(self.entrant.name), self.course.dataset
        training = int(np.sum(self.course.split.fold_of != 0))
        return entry.seconds(training, dataset.length) if entry else UNKNOWN_COST

    def task(self, fold: int, threads: int) -> Task:
        codes, labels = self.course.dataset.codes, self.course.dataset.labels
        leak = (codes, labels) if self.entrant.whole_set else None
        if self.warm_started:
            return Task(self.entrant, codes, labels, None, threads, leak)
        test = self.course.split.fold_of == fold
        return Task(self.entrant, codes[~test], labels[~test], codes[test], threads, leak)

    def result(self, outcomes: list[Outcome]) -> Result:
        scores, first = self.course.tested.copy(), outcomes[0]
        by_fold = scores.index if self.warm_started else np.argsort(scores["fold"], kind="stable")
        for column in ("score", "call") if first["call"] is not None else ("score",):
            values = np.concatenate([outcome[column] for outcome in outcomes])
            scores[column] = pd.Series(values, index=np.asarray(by_fold))
        shared = ("settings", "details", "transductive", "threads", "versions", "hardware")
        run = {name: first[name] for name in shared}
        run["imbalance"] = "/".join(sorted({str(outcome["imbalance"]) for outcome in outcomes}))
        for timing in ("fit_seconds", "predict_seconds"):
            run[timing] = sum(outcome[timing] for outcome in outcomes)
        run |= {"name": self.entrant.name, "key": self.key}
        return Result(self.course.description, self.entrant.label, run, scores)
