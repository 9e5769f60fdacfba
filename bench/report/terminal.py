"""Tables on standard output."""

from collections.abc import Sequence

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table

from bench.report import leaderboard
from bench.report.comparison import Board
from bench.report.verdict import verdict

SHOWN = ("acc", "mcc", "sen", "spe", "f1", "auc", "auprc", "matched_auc", "auc_without_copies")
TITLES = leaderboard.TITLES | {
    "matched_auc": "Matched\nAUC",
    "auc_without_copies": "AUC, no\ncopies",
}


def print_board(board: Board) -> None:
    """The point estimates, narrow enough for a terminal, and what the intervals say of them."""
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"{board['title']}: {verdict(board)}\n")
    shown = [name for name in SHOWN if any(row.get(name) is not None for row in board["rows"])]
    rows = [
        [leaderboard.entry_name(row), *(leaderboard.number(m, row.get(m)) for m in shown)]
        for row in board["rows"]
    ]
    print_rows(["Predictor", *(TITLES[name] for name in shown)], rows)
    console.print("", leaderboard.setting(board), *leaderboard.notes(board), "", sep="\n")


def print_rows(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title in header:
        table.add_column(title, overflow="fold")
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000  # a pipe or a log gets one line a row
    console.print(table)


def print_frame(frame: pd.DataFrame) -> None:
    rows = [["" if pd.isna(cell) else str(cell) for cell in row] for row in frame.to_numpy(object)]
    print_rows([str(column) for column in frame], rows)
