"""What both papers' sections are built from: tables of runs, and judged conclusions."""

from collections.abc import Mapping, Sequence

import pandas as pd

from bench.report import leaderboard
from bench.report.document import Table
from bench.reproduction.claims import Claim
from bench.reproduction.runs import Measurements, Run
from bench.scoring import metrics
from bench.scoring.statistics import Estimate, gap
from bench.text import listing

TITLES = leaderboard.TITLES | {
    "precision": "Precision %",
    "graph_share": "Graph's share of the top 20",
}
PROTOCOLS = {"holdout": "holdout", "cv": "10-fold", "jackknife": "jackknife"}


def figure(metric: str, value: float | None) -> str:
    if metric == "graph_share" and not pd.isna(value):
        return f"{value:.0%}"
    return leaderboard.number(metric, value, 4)


def quoted_figure(claim: Claim, metric: str) -> str:
    """With the digits that the paper gives, in the unit of our own column."""
    digits = claim.figures[metric].digits
    if claim.wording:
        return claim.wording
    if metric == "graph_share":
        return f"{digits:%}"
    return f"{digits.scaleb(2) if metric in leaderboard.PERCENTAGES else digits:f}"


def table(
    measured: Measurements,
    claims: Sequence[Claim],
    runs: Mapping[str, Run],
    shown: Sequence[str],
    heading: str = "Method",
) -> Table:
    """Our figures, each with the quoted one beside it where there is one."""
    published = {(c.run, m): quoted_figure(c, m) for c in claims for m in c.figures}
    rows = []
    for name, run in runs.items():
        row = measured.rows.get(run, {})
        absent = f"needs the extra {run.missing_extra}" if run.missing_extra else "failed"
        cells = [
            figure(m, row.get(m))
            + (f" (quoted {published[run, m]})" if (run, m) in published else "")
            for m in shown
        ]
        rows.append([name, PROTOCOLS[row["protocol"]] if row else absent, *cells])
    return Table([heading, "Protocol", *(TITLES[metric] for metric in shown)], rows)


def judge(measured: Measurements, claimed: Run, rivals: Mapping[str, Run], metric: str) -> str:
    """Whether `claimed` beats every rival in "auc" or "acc", by paired, corrected intervals."""
    present = {name: run for name, run in rivals.items() if run in measured.rows and run != claimed}
    if claimed not in measured.rows or not present:
        return "not run."
    own = _estimate(measured, claimed, metric)
    gaps = {
        n: gap(own, _estimate(measured, run, metric), len(present)) for n, run in present.items()
    }
    best = min(gaps, key=lambda name: gaps[name][0])
    figures = (
        f"{TITLES[metric]} {figure(metric, own.value)} against "
        f"{figure(metric, own.value - gaps[best][0])} for {best}"
    )
    close = [name for name, (_, low, high) in gaps.items() if low <= 0 <= high]
    if gaps[best][0] <= 0:
        return f"not supported ({figures}{', which is not distinguishable' * (best in close)})."
    if close:
        return f"highest, but not distinguishable from {listing(close)} ({figures})."
    return f"supported ({figures})."


def _estimate(measured: Measurements, run: Run, metric: str) -> Estimate:
    scores = measured.results[run].scores
    if metric == "auc":
        return metrics.scored_auc(scores)
    return metrics.accuracy(scores["label"].to_numpy(), scores["call"].to_numpy())
