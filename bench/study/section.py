"""What the sections of a study share: each plans runs, measures them, and reports the rows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from bench.data.splits import Split
from bench.errors import InputError
from bench.report.comparison import Row
from bench.report.document import Block
from bench.report.figures import Drawing
from bench.running.store import Result
from bench.running.trials import Trial
from bench.study.entries import Entry
from bench.study.plan import Plan

FIGURES = "study-figures"


class Run(NamedTuple):
    trial: Trial
    place: Row  # the columns that tell it apart: dataset, predictor, seed and the section's own

    @classmethod
    def of(cls, split: Split, entry: Entry, seed: int, **more: Any) -> "Run":
        place = {"dataset": split.dataset.name, "predictor": entry.name, "seed": seed}
        return cls(Trial(split, entry.entrant_for(split, seed)), place | more)


@dataclass
class Report:
    blocks: list[Block] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)

    def __add__(self, other: "Report") -> "Report":
        return Report(self.blocks + other.blocks, self.drawings + other.drawings)


class Section(ABC):
    key: ClassVar[str | None]  # of its table in the study's file
    csv: ClassVar[str]  # the file that its rows go to

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        with plan.within(self.key):
            self.scope = plan.scope(self.key)
            self.runs = self.plan_runs()
            busy = {run.place["predictor"] for run in self.runs}
            idle = [entry.name for entry in self.scope.entries if entry.name not in busy]
            if idle and (not busy or "predictors" in self.scope.options):
                raise InputError(f"{idle[0]} is limited to datasets that this section lacks")

    @abstractmethod
    def plan_runs(self) -> list[Run]:
        """Whatever cannot be run is refused here, before anything trains."""

    @abstractmethod
    def measure(self, results: Mapping[Trial, Result]) -> list[Row]:
        """A run that failed has no result, and gets no row."""

    @abstractmethod
    def report(self, rows: pd.DataFrame) -> Report: ...

    @abstractmethod
    def method(self) -> str:
        """Its sentences for the methods paragraph."""

    def finished(self, results: Mapping[Trial, Result]) -> list[tuple[Run, Result]]:
        return [(run, results[run.trial]) for run in self.runs if run.trial in results]
