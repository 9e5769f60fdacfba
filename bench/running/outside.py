"""Scores made elsewhere, on exported folds, as a result like any other."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from bench.console import note
from bench.data.readers import read_table
from bench.errors import InputError
from bench.files import inert
from bench.running.store import Result
from bench.running.trials import Course

CALLS = {"1": 1, "1.0": 1, "true": 1, "0": 0, "0.0": 0, "-1": 0, "-1.0": 0, "false": 0}


def read_scores(course: Course, name: str, path: Path, threshold: float | None = None) -> Result:
    """A table with `id` and `score`, and perhaps `call` and `fold`, for every tested window."""
    table = read_table(path, columns=("id", "score"))
    scores = course.tested.copy()

    def refuse(ids: Iterable[str], problem: str) -> None:
        if listed := list(dict.fromkeys(ids)):
            more = f" and {len(listed) - 5:,} more" if len(listed) > 5 else ""
            raise InputError(f"{path}: {problem}: {', '.join(listed[:5])}{more}")

    # `export` guards ids against spreadsheets, which may then drop the guard on saving.
    plain = {inert(known): known for known in scores["id"]} | {
        known: known for known in scores["id"]
    }
    ids = table["id"].map(plain)
    refuse(map(str, table.index[table["id"] == ""]), "no id in row")
    refuse(table["id"][ids.isna()], f"unknown ids, not tested in {course.description['name']}")
    refuse(ids[ids.duplicated()], "repeated ids")
    refuse(scores["id"][~scores["id"].isin(ids)], "missing ids")
    table = table.set_index(ids.to_numpy()).loc[scores["id"]].reset_index(drop=True)

    scores["score"] = _numbers(table["score"])
    refuse(scores["id"][~np.isfinite(scores["score"])], "scores that are not finite numbers, for")
    if "fold" in table:
        moved = _numbers(table["fold"]) != scores["fold"]
        refuse(scores["id"][moved], "other folds than this run's (use export's options), for")
    if threshold is not None:
        if "call" in table:
            note(f"{path}: --threshold replaces its call column.")
        scores["call"] = (scores["score"] >= threshold).astype(int)
    elif "call" in table:
        calls = table["call"].str.lower().map(CALLS)
        refuse(scores["id"][calls.isna()], "calls that are not 1 or 0, for")
        scores["call"] = calls.astype(int)
    return Result(
        course.description, name, {"file": Path(path).name, "threshold": threshold}, scores
    )


def _numbers(text: pd.Series) -> pd.Series:
    """NaN where it is no number. Scores have no thousands, so a comma is a decimal comma."""
    return pd.to_numeric(text.str.replace(",", ".").str.replace("−", "-"), errors="coerce")
