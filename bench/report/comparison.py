"""From the results on one course to its leaderboard, as JSON values."""

import math
from collections.abc import Sequence
from typing import Any

from bench.running.store import Result
from bench.scoring import metrics
from bench.scoring.statistics import Estimate, auc, gap
from predictors.registry import CONTROLS, REGISTRY

Board = dict[str, Any]
Row = dict[str, Any]


def compare(results: Sequence[Result]) -> Board:
    """The course's description, with `rows` in order of rank.

    Gaps are paired, and corrected over all pairs of rows, because the leader and the better
    control are picked after seeing the results.
    """
    course = results[0].course
    pooled = course["protocol"] == "jackknife"
    measure = "mcc" if pooled else "auc"
    estimates = {result.predictor: _estimate(result, pooled) for result in results}
    ranked = {name: estimate for name, estimate in estimates.items() if estimate}
    order = sorted(ranked, key=lambda name: (-ranked[name].value, name))
    leader = next(iter(order), None)
    control = next((name for name in order if name in CONTROLS), None)
    pairs = max(math.comb(len(order), 2), 1)

    rows = []
    for result in results:
        entry = row(result) | {"curves": metrics.curves(result.scores, pooled), "rank": None}
        if own := estimates[result.predictor]:
            entry["rank"] = 1 + sum(other.value > own.value for other in ranked.values())
        for role, rival in (("leader", leader), ("control", control)):
            if own and rival and rival != result.predictor:
                names = (f"{role}_gap", f"{role}_gap_low", f"{role}_gap_high")
                entry |= dict(zip(names, gap(own, ranked[rival], pairs), strict=True))
        rows.append(entry)
    rows.sort(key=lambda entry: (entry["rank"] or math.inf, entry["predictor"]))
    return {**course, "ranked_by": measure, "leader": leader, "control": control, "rows": rows}


def row(result: Result) -> Row:
    """One result's metrics and circumstances, flat. Undefined metrics are None."""
    course, run = result.course, result.run
    measured = metrics.measure(result.scores, pooled=course["protocol"] == "jackknife")
    entry = REGISTRY.get(run.get("name", ""))
    return {
        "dataset": course["dataset"],
        "predictor": result.predictor,
        "protocol": course["protocol"],
        **dict.fromkeys(("tp", "tn", "fp", "fn", "acc", "mcc", "sen", "spe", "f1")),
        **{name: None if math.isnan(value) else value for name, value in measured.items()},
        **{name: run.get(name) for name in ("fit_seconds", "predict_seconds", "threads")},
        **{name: run.get(name) for name in ("imbalance", "hardware")},
        "seed": course["seed"],
        "simulated": course["simulated"],
        "transductive": run.get("transductive", False),
        "untuned": run.get("settings", {}).get("tune") is False,
        "outside": "file" in run,
        "caveat": entry.caveat if entry else "",
    }


def _estimate(result: Result, pooled: bool) -> Estimate | None:
    scores = result.scores
    if not pooled:
        return auc(scores["label"], scores["score"], scores["fold"].to_numpy())
    if "call" in scores:
        return metrics.mcc(scores["label"].to_numpy(), scores["call"].to_numpy())
    return None
