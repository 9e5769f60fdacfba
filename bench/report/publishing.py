"""Stored results become one summary; every page and figure is made from that alone."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bench.data.cards import CORE
from bench.errors import InputError
from bench.files import digest, to_csv, write_text
from bench.report import document, latex, leaderboard
from bench.report.comparison import Board, compare
from bench.report.figures import Drawing, comparison_drawings
from bench.running.store import Store

SUMMARY = "summary.json"
FORMAT = 1  # of the summary. Raising it also has every board computed again.
FILES = {
    "markdown": "leaderboard.md",
    "html": "leaderboard.html",
    "csv": "leaderboard.csv",
    "latex": "leaderboard.tex",
}


def publish(store: Store, folder: Path) -> list[Board]:
    """Bring the summary, the pages and the figures in `folder` up to date with the store."""
    boards: list[Board] = []
    published: dict[str, str] = {}
    # Another run may store results meanwhile, and ours could be the last pages written.
    while (stamps := store.boards()) != published:
        boards = _summarise(store, stamps, folder)
        for board in boards:
            for drawing in board_drawings(board):
                drawing.save(folder)
        for name, text in pages(boards, folder).items():
            write_text(folder / name, text)
        lines = ",\n".join(json.dumps(board) for board in boards)
        write_text(folder / SUMMARY, f'{{"format": {FORMAT}, "boards": [\n{lines}\n]}}\n')
        published = stamps
    return boards


def board_drawings(board: Board) -> list[Drawing]:
    stem = f"figures/{leaderboard.page_name(board)}"
    return comparison_drawings(stem, leaderboard.title(board), board["rows"], board["ranked_by"])


def pages(boards: Sequence[Board], folder: Path) -> dict[str, str]:
    report = leaderboard.whole_report(boards)
    return {
        FILES["markdown"]: document.markdown(leaderboard.front_page(boards)),
        FILES["html"]: document.html(report, folder),
        FILES["latex"]: latex.tables(report),
        FILES["csv"]: to_csv(pd.DataFrame(leaderboard.flat_rows(boards)).round(6)),
    } | {
        f"{leaderboard.page_name(board)}.md": document.markdown(leaderboard.board_page(board))
        for board in boards
    }


def outdated(folder: Path) -> list[str]:
    """The files in `folder` that are not what its summary gives."""
    boards = read_summary(folder)
    if not boards:
        raise InputError(f"{folder} has no readable {SUMMARY}")
    drawings = [drawing for board in boards for drawing in board_drawings(board)]
    if stale := [drawing.file for drawing in drawings if not drawing.is_current(folder)]:
        return stale
    expected = pages(boards, folder)
    present = {
        file.name: file.read_text(encoding="utf-8")
        for file in folder.iterdir()
        if file.name in expected or file.match("dataset-*.md")
    }
    return sorted(name for name in expected | present if expected.get(name) != present.get(name))


def read_summary(folder: Path) -> list[Board]:
    """The boards, or none if the summary is missing, damaged or of another format."""
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
        return summary["boards"] if summary["format"] == FORMAT else []
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return []


def _summarise(store: Store, stamps: dict[str, str], folder: Path) -> list[Board]:
    earlier = {board["id"]: board for board in read_summary(folder)}
    boards = []
    for id, stamp in stamps.items():
        if id in earlier and earlier[id]["stamp"] == _seal(stamp, earlier[id]):
            boards.append(earlier[id])
        elif results := store.results(id):
            board = {"id": id, **compare(results)}
            boards.append(board | {"stamp": _seal(stamp, board)})
    # A file that was edited, or another of the same name, gets a board of its own.
    uses = Counter(board["name"].lower() for board in boards)
    for board in boards:
        board["title"] = board["name"] + f"-{board['checksum'][:8]}" * (
            uses[board["name"].lower()] > 1
        )
    return sorted(boards, key=lambda b: (b["simulated"], b["dataset"] not in CORE, b["title"]))


def _seal(stamp: str, board: Board) -> str:
    """Matches only while both the stored results and the summary's rows are unchanged."""
    return digest(stamp, board["rows"])
