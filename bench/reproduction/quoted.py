"""Published figures, and the verdict that our runs give on each."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bench.reproduction.runs import Measurements, Run
from predictors.registry import CONTROLS

REPRODUCED = "reproduced"
ONLY_WHOLE_SET = "reached only with whole-set fitting"
NOT_REPRODUCED = "not reproduced"
NOT_RUN = "not run"
COLUMNS = "dataset method metric quoted ours whole_set tolerance verdict control source wording"


@dataclass(frozen=True)
class Quote:
    run: Run
    method: str
    metric: str
    value: float
    tolerance: float
    source: str
    wording: str  # where the source gives words, not a number

    def matches(self, ours: float) -> bool:
        return abs(ours - self.value) <= self.tolerance + 1e-12

    def is_reached_by(self, other: float | None) -> bool:
        return other is not None and other >= self.value - self.tolerance


def quotes() -> list[Quote]:
    published = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
    return [
        Quote(
            Run(entry["dataset"], entry["predictor"], entry.get("protocol")).using(
                **entry.get("settings", {})
            ),
            entry["method"],
            metric,
            value,
            (published["tolerance"] | entry.get("tolerance", {}))[metric],
            entry["source"],
            entry.get("wording", ""),
        )
        for entry in published["quoted"]
        for metric, value in entry["figures"].items()
    ]


def controls_for(run: Run) -> list[Run]:
    return [Run(run.dataset, control) for control in CONTROLS]


def verdicts(chosen: list[Quote], measured: Measurements) -> pd.DataFrame:
    """A row for each quoted figure. `control` names the controls that reach it too."""
    rows = []
    for quote in chosen:
        ours, leaked, *controls = (
            measured.rows.get(run, {}).get(quote.metric)
            for run in (quote.run, quote.run.leaking, *controls_for(quote.run))
        )
        if ours is None:
            verdict = NOT_RUN
        elif quote.matches(ours):
            verdict = REPRODUCED
        elif ours < quote.value and quote.is_reached_by(leaked):
            verdict = ONLY_WHOLE_SET
        else:
            verdict = NOT_REPRODUCED
        reaching = ", ".join(
            n for n, v in zip(CONTROLS, controls, strict=True) if quote.is_reached_by(v)
        )
        figures = quote.metric, quote.value, ours, leaked, quote.tolerance
        rows.append(
            (
                quote.run.dataset,
                quote.method,
                *figures,
                verdict,
                reaching,
                quote.source,
                quote.wording,
            )
        )
    return pd.DataFrame(rows, columns=COLUMNS.split())
