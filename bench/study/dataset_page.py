"""One dataset's part of a study's page: means over the seeds, and what the seeds changed."""

import json
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bench.data.splits import Split
from bench.files import slug
from bench.report import leaderboard
from bench.report.comparison import ENDS, Row
from bench.report.document import Block, Figure, Heading, Notes, Paragraph, Table
from bench.report.figures import comparison_drawings
from bench.report.leaderboard import TITLES, calls_table, entry_name, metric_column, number
from bench.report.verdict import too_few, without_copies
from bench.study.section import FIGURES, Report
from bench.text import counted

DRAWN = ("predictor", "auc", "matched_auc", "reference_gap", "curves")  # how their columns begin


def report(runs: pd.DataFrame, splits: Sequence[Split], reference: str) -> Report:
    """`runs` has a row for each entry and seed, and `splits` a split for each seed."""
    if (clean := runs["tested_also_in_training"] == 0).any() and not clean.all():
        for end in ENDS:  # or the mean would leave out the seeds that test no copy
            runs.loc[clean, f"auc_without_copies{end}"] = runs[f"auc{end}"]
    rows = [_mean_row(own) for _, own in runs.groupby("predictor", sort=False)]
    rows.sort(key=lambda row: row["predictor"] != reference)
    board: Row = splits[0].description | {"rows": rows, "reference": reference}
    name = board["dataset"] + " (simulated)" * board["simulated"]
    stem = f"{FIGURES}/{slug(board['dataset'])}"
    drawn = [{k: v for k, v in row.items() if k.startswith(DRAWN)} for row in rows]
    intervals, curves = comparison_drawings(stem, name, drawn, "auc", "reference")
    copies = without_copies([split.description for split in splits], rows[0])
    setting = [copies, leaderboard.evaluation(board), too_few(board), _what_varied(splits)]
    blocks: list[Block] = [
        Heading(name),
        Paragraph(" ".join(filter(None, setting))),
        _ranking_table(board, name),
        *[calls_table(name, rows)] * any("mcc" in row for row in rows),
        Figure(intervals.file, f"{name}: each entry's AUC, and its gap to {reference}."),
        Figure(curves.file, f"{name}: ROC and precision-recall curves, averaged over the seeds."),
        Notes([*_tuning_notes(runs), *leaderboard.notes(board), *leaderboard.defects(board)]),
    ]
    return Report(blocks, [intervals, curves])


def _mean_row(runs: pd.DataFrame) -> Row:
    """One entry's figures averaged over its seeds, and the rest as with its first seed."""
    row = runs.iloc[0].to_dict() | runs.select_dtypes("number").mean().to_dict()
    row = {name: value for name, value in row.items() if not pd.isna(value)}
    curves = {
        kind: np.mean([one[kind] for one in runs["curves"]], axis=0).round(4).tolist()
        for kind in row["curves"]
    }
    spread = {"seeds": len(runs), "deviation": runs["auc"].std()}
    return {"imbalance": None} | row | spread | {"curves": curves}


def _what_varied(splits: Sequence[Split]) -> str:
    if len(splits) == 1:
        return "With one seed, there is no deviation between seeds."
    if len({split.checksum for split in splits}) > 1:
        return "Each seed changes both the split and the fit."
    return (
        "The seeds change only the fit: the split is the same for all. A method that draws no "
        "random numbers has a deviation of 0.000 here, which does not show that it is stable."
    )


def _ranking_table(board: Row, name: str) -> Table:
    rows = board["rows"]
    columns = {
        "Predictor": [entry_name(row) for row in rows],
        "AUC": metric_column(rows, "auc"),
        "Seeds": [str(row["seeds"]) for row in rows],
        "SD between seeds": [number("auc", row["deviation"]) for row in rows],
        "Gap to reference": [leaderboard.gap(board, row, "reference") for row in rows],
        **{TITLES[metric]: metric_column(rows, metric) for metric in ("matched_auc", "auprc")},
    }
    if any("auc_without_copies" in row for row in rows):
        columns["AUC without copies of training windows"] = metric_column(
            rows, "auc_without_copies"
        )
    caption = f"{name}: AUC, and the gap to {board['reference']}, with 95% intervals."
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption)


def _tuning_notes(runs: pd.DataFrame) -> list[str]:
    if "tuned" not in runs:
        return []
    notes = []
    for name, seeds in runs.dropna(subset="tuned").groupby("predictor", sort=False)["tuned"]:
        choices = Counter(
            ", ".join(f"{parameter} = {value}" for parameter, value in fold.items())
            for folds in seeds
            for fold in json.loads(folds)
        )
        each = "; ".join(f"{one} in {counted(n, 'fold')}" for one, n in choices.most_common())
        notes.append(f"The tuning of {name} chose {each}.")
    return notes
