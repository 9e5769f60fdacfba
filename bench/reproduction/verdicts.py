"""What our runs say of a claim: whether it reproduces, and what else reaches its figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from bench.report.comparison import Row
from bench.reproduction.claims import Claim
from bench.reproduction.runs import Measurements, Run
from bench.running.lineup import controls
from predictors.registry import CONTROLS

REPRODUCED = "reproduced"
PARTLY = "partly reproduced"
ONLY_WHOLE_SET = "reached only with whole-set fitting"
NOT_REPRODUCED = "not reproduced"
NOT_RUN = "not run"
VERDICTS = (REPRODUCED, PARTLY, ONLY_WHOLE_SET, NOT_REPRODUCED, NOT_RUN)
# The methods whose features are learned from labels, and that can be fitted too early on purpose.
LEAKABLE = ("ram-npps", "targetm6a", "ram-esvm", "svm-motif")


def runs_for(claim: Claim, baselines: Sequence[str] = (), whole_set: bool = False) -> list[Run]:
    """The claim's own run, the controls and the baselines."""
    runs = [claim.run] if claim.run.predictor else []
    runs += (_controls(claim) | _baselines(claim, baselines)).values()
    return runs + [run.leaking for run in runs if whole_set and run.predictor in LEAKABLE]


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    measured: Measurements
    baseline_names: Sequence[str] = ()

    @property
    def ours(self) -> Row:
        return self.measured.rows.get(self.claim.run, {})

    @property
    def ours_whole_set(self) -> Row:
        return self.measured.rows.get(self.claim.run.leaking, {})

    @property
    def controls(self) -> dict[str, Row]:
        return self._rows(_controls(self.claim))

    @property
    def baselines(self) -> dict[str, Row]:
        return self._rows(_baselines(self.claim, self.baseline_names))

    @property
    def whole_set(self) -> dict[str, tuple[Row, Row]]:
        """For each method that was run both ways, its rows without the leak and with it."""
        own = self.claim.run
        runs = _baselines(self.claim, self.baseline_names) | {own.predictor: own}
        fair, leaked = self._rows(runs), self._rows({n: run.leaking for n, run in runs.items()})
        return {name: (fair[name], leaked[name]) for name in leaked if name in fair}

    @property
    def reached_only_by_whole_set(self) -> list[str]:
        pairs = self.whole_set.items()
        return [n for n, (fair, leaked) in pairs if self.reaches(leaked) and not self.reaches(fair)]

    def reaches(self, row: Row) -> bool:
        """A run must reach every figure: any predictor reaches one rate at the other's cost."""
        return not self.missed(row)

    def missed(self, row: Row) -> list[str]:
        return [m for m in self.claim.performance if not self.claim.is_reached(m, row.get(m))]

    def reaching(self, rows: dict[str, Row]) -> list[str]:
        return [name for name, row in rows.items() if self.reaches(row)]

    def verdict_on(self, metric: str) -> str:
        claim, ours = self.claim, self.ours.get(metric)
        if ours is None:
            return NOT_RUN
        if claim.matches(metric, ours):
            return REPRODUCED
        falls_short = not claim.is_reached(metric, ours)
        if falls_short and claim.is_reached(metric, self.ours_whole_set.get(metric)):
            return ONLY_WHOLE_SET
        return NOT_REPRODUCED

    @property
    def verdict(self) -> str:
        """One for the claim, because most of its figures restate one confusion matrix."""
        each = set(map(self.verdict_on, self.claim.performance))
        if len(each) == 1:
            return each.pop()
        if each == {REPRODUCED, ONLY_WHOLE_SET} and self.reaches(self.ours_whole_set):
            return ONLY_WHOLE_SET
        return PARTLY if REPRODUCED in each else NOT_REPRODUCED

    def _rows(self, runs: dict[str, Run]) -> dict[str, Row]:
        rows = self.measured.rows
        return {name: rows[run] for name, run in runs.items() if run in rows}


def figure_rows(judgements: Sequence[Judgement]) -> pd.DataFrame:
    """A row for each quoted figure. The columns from `arithmetic` on are about its whole claim."""
    rows = [_figure_row(one, metric) for one in judgements for metric in one.claim.figures]
    return pd.DataFrame(rows).astype({"ours": float, "whole_set": float})


def _figure_row(judged: Judgement, metric: str) -> Row:
    claim = judged.claim
    reaching = [
        n for n, row in judged.controls.items() if claim.is_reached(metric, row.get(metric))
    ]
    return {
        "dataset": claim.split.dataset.name,
        "method": claim.method,
        "metric": metric,
        "quoted": claim.figures[metric].value,
        "ours": judged.ours.get(metric),
        "whole_set": judged.ours_whole_set.get(metric),
        "tolerance": claim.tolerance(metric),
        "verdict": judged.verdict_on(metric),
        "control": ", ".join(reaching),
        "source": claim.source,
        "wording": claim.wording,
        "arithmetic": claim.arithmetic.verdict,
        "claim_verdict": judged.verdict,
        "claim_controls": ", ".join(judged.reaching(judged.controls)),
        "claim_baselines": ", ".join(judged.reaching(judged.baselines)),
        "claim_whole_set": ", ".join(judged.reached_only_by_whole_set),
        "tested_also_in_training": claim.split.description["tested_also_in_training"],
    }


def _controls(claim: Claim) -> dict[str, Run]:
    return _rivals(claim, controls(claim.split.dataset))


def _baselines(claim: Claim, names: Sequence[str]) -> dict[str, Run]:
    return _rivals(claim, [name for name in names if name not in (claim.run.predictor, *CONTROLS)])


def _rivals(claim: Claim, names: Sequence[str]) -> dict[str, Run]:
    """Other predictors on the claim's data. A fit for each window would take some of them days."""
    slow = claim.split.protocol.tiny_folds
    protocol = ("cv" if claim.split.dataset.is_test.any() else None) if slow else claim.run.protocol
    return {n: replace(claim.run, predictor=n, protocol=protocol, settings=()) for n in names}
