"""From the results on one split to its leaderboard, as JSON values."""

import math
from collections.abc import Sequence
from typing import Any

from bench.data.protocols import PROTOCOLS
from bench.running.store import Result
from bench.scoring import metrics
from bench.scoring.statistics import Estimate, gap
from predictors.registry import CONTROLS, REGISTRY

Board = dict[str, Any]
Row = dict[str, Any]

ENDS = ("", "_low", "_high")  # of the columns of a figure and of its interval


def compare(results: Sequence[Result]) -> Board:
    """The split's description, with `rows` in order of rank. The first result describes it.

    Gaps are paired, and corrected within their family: those to the leader for the number of
    other entries, and those to the best control for the number of methods. That the control is
    picked after seeing the results only makes it harder to beat.
    """
    pooled = is_pooled(results[0].split)
    estimates = {
        result.predictor: estimate
        for result in results
        if not result.run.get("failed_since")
        and (estimate := metrics.ranking_measure(result.scores, pooled))
    }
    order = sorted(estimates, key=lambda name: (-estimates[name].value, name))
    rivals = {
        "leader": next(iter(order), None),
        "control": next((name for name in order if name in CONTROLS), None),
    }
    family_sizes = {"leader": len(order) - 1, "control": sum(not is_control(n) for n in order)}

    rows = []
    for result in results:
        entry = row(result) | {"curves": metrics.curves(result.scores, pooled), "rank": None}
        if own := estimates.get(result.predictor):
            entry["rank"] = 1 + sum(other.value > own.value for other in estimates.values())
        for role, rival in rivals.items():
            if own and rival and rival != result.predictor:
                entry |= gap_columns(role, own, estimates[rival], max(family_sizes[role], 1))
        rows.append(entry)
    rows.sort(key=lambda entry: (entry["rank"] or math.inf, entry["predictor"]))
    return {**results[0].split, "ranked_by": "mcc" if pooled else "auc", **rivals, "rows": rows}


def gap_columns(role: str, own: Estimate, rival: Estimate, family: int) -> Row:
    return {f"{role}_gap{end}": v for end, v in zip(ENDS, gap(own, rival, family), strict=True)}


def row(result: Result) -> Row:
    """One result's metrics and circumstances, flat. Undefined metrics are None."""
    split, run = result.split, result.run
    measured = metrics.measure(result.scores, is_pooled(split))
    entry = REGISTRY.get(run.get("method", ""))
    return {
        "dataset": split["dataset"],
        "predictor": result.predictor,
        "protocol": split["protocol"],
        **dict.fromkeys(("tp", "tn", "fp", "fn", "acc", "mcc", "sen", "spe", "f1")),
        **{name: None if math.isnan(value) else value for name, value in measured.items()},
        "tested_also_in_training": split["tested_also_in_training"],
        **{name: run.get(name) for name in ("fit_seconds", "predict_seconds", "threads")},
        **{name: run.get(name) for name in ("imbalance", "hardware", "version", "kind")},
        "seed": split["seed"],
        "fit_seed": run["fit_seed"],
        "simulated": split["simulated"],
        **{name: run.get(name, False) for name in ("transductive", "uses_context", "failed_since")},
        "untuned": run.get("settings", {}).get("tune") is False,
        "outside": run["kind"] == "score file",
        "caveat": run.get("remark") or (entry.caveat if entry else ""),
    }


def is_pooled(split: dict[str, Any]) -> bool:
    return PROTOCOLS[split["protocol"]].tiny_folds


def is_control(name: str) -> bool:
    """Also with a seed or a setting after its name: it is still no method to be judged."""
    return name.partition(" ")[0] in CONTROLS
