"""Stored results become one summary; every page and figure is made from that alone."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bench.data.cards import CORE
from bench.delimited import to_csv
from bench.errors import InputError
from bench.files import digest, write_text
from bench.report import document, latex, leaderboard
from bench.report.comparison import Board, compare
from bench.report.figures import Drawing, comparison_drawings
from bench.running.store import Store

SUMMARY = "summary.json"
FORMAT = 2  # of the summary. Raising it also has every board computed again.
FILES = {
    "markdown": "leaderboard.md",
    "html": "leaderboard.html",
    "csv": "leaderboard.csv",
    "latex": "leaderboard.tex",
}
FOREIGN = (
    "{} was not made by m6a-bench, and would be overwritten. Move it, or choose another folder."
)


def publish(store: Store, folder: Path) -> list[Board]:
    """Bring the summary, the pages and the figures in `folder` up to date with the store."""
    refuse_foreign_files(store, folder)
    published = None
    # Another run may store results meanwhile, and ours could be the last pages written.
    while (stamps := store.boards()) != published:
        boards = _summarise(store, stamps, folder)
        # First, since it marks the pages beside it as ours.
        lines = ",\n".join(json.dumps(board) for board in boards)
        write_text(folder / SUMMARY, f'{{"format": {FORMAT}, "boards": [\n{lines}\n]}}\n')
        write_pages(boards, folder)
        published = stamps
    return boards


def write_pages(boards: Sequence[Board], folder: Path) -> None:
    refuse_foreign_pages(boards, folder)
    for drawing in drawings(boards):
        drawing.save(folder)
    for name, text in pages(boards).items():
        write_text(folder / name, text)
    write_text(folder / FILES["html"], document.html(leaderboard.whole_report(boards), folder))
    for file in _left_over(boards, folder):
        file.unlink(missing_ok=True)


def refuse_foreign_files(store: Store, folder: Path) -> None:
    """Only the files that an earlier run made may be replaced."""
    present = [folder / name for name in (SUMMARY, *FILES.values()) if (folder / name).exists()]
    try:
        ours = set(json.loads((folder / SUMMARY).read_bytes())) == {"format", "boards"}
    except (OSError, ValueError, TypeError):  # beside our results, it was damaged or deleted
        ours = folder == store.out and bool(store.boards())
    if present and not ours:
        raise InputError(FOREIGN.format(present[0]))


def refuse_foreign_pages(boards: Sequence[Board], folder: Path) -> None:
    """A board's page is ours if its figure is there, or if it links to that figure."""
    for stem in map(leaderboard.page_name, boards):
        page, figure = folder / f"{stem}.md", f"figures/{stem}-curves.png"
        if page.is_file() and not (
            (folder / figure).exists() or figure.encode() in page.read_bytes()
        ):
            raise InputError(FOREIGN.format(page))


def replaced_files(folder: Path) -> list[Path]:
    """What publishing may write over."""
    return [*(folder / name for name in (SUMMARY, *FILES.values())), *folder.glob("dataset-*.md")]


def pages(boards: Sequence[Board]) -> dict[str, str]:
    """The text of each file but the HTML page."""
    return {
        FILES["markdown"]: document.markdown(leaderboard.front_page(boards)),
        FILES["latex"]: latex.tables(leaderboard.whole_report(boards)),
        FILES["csv"]: to_csv(pd.DataFrame(leaderboard.flat_rows(boards)).round(6)),
    } | {
        f"{leaderboard.page_name(board)}.md": document.markdown(leaderboard.board_page(board))
        for board in boards
    }


def drawings(boards: Sequence[Board]) -> list[Drawing]:
    own = []
    for board in boards:
        stem, title = f"figures/{leaderboard.page_name(board)}", leaderboard.title(board)
        own += comparison_drawings(stem, title, board["rows"], board["ranked_by"])
    return own + leaderboard.overview_drawings(boards)


def outdated(folder: Path) -> list[str]:
    """The files in `folder` that are not what its summary gives."""
    boards = read_summary(folder)
    if not boards:
        raise InputError(f"{folder} has no readable {SUMMARY}")
    stale = [drawing.file for drawing in drawings(boards) if not drawing.is_current(folder)]
    for name, text in pages(boards).items():
        if not (folder / name).is_file() or (folder / name).read_text(encoding="utf-8") != text:
            stale.append(name)
    return stale + [str(file.relative_to(folder)) for file in _left_over(boards, folder)]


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
            boards.append({"id": id, **compare(results)})
    # A file that was edited, or another of the same name, gets a board of its own.
    uses = Counter(board["name"].lower() for board in boards)
    for board in boards:
        name_taken = uses[board["name"].lower()] > 1 and not store.is_latest(board)
        board["title"] = board["name"] + f"-{board['checksum'][:8]}" * name_taken
        board["outdated"] = store.is_outdated(board)
        for row in board["rows"]:
            row["outdated"] = board["outdated"]
        board["stamp"] = _seal(stamps[board["id"]], board)
    return sorted(boards, key=lambda b: (b["simulated"], b["dataset"] not in CORE, b["title"]))


def _seal(stamp: str, board: Board) -> str:
    """Matches only while both the stored results and the summary's rows are unchanged."""
    return digest(stamp, board["rows"])


def _left_over(boards: Sequence[Board], folder: Path) -> list[Path]:
    """The pages and figures of boards that are gone. A page is known as ours by its figures."""
    current = {leaderboard.page_name(board) for board in boards}
    figures = folder.glob("figures/dataset-*-curves.png")
    gone = {figure.name.removesuffix("-curves.png") for figure in figures} - current
    names = ("{}.md", "figures/{}-intervals.png", "figures/{}-curves.png")
    drawn = {folder / drawing.file for drawing in leaderboard.overview_drawings(boards)}
    rankings = sorted(set(folder.glob("figures/ranks-*-datasets*.png")) - drawn)
    return [folder / name.format(stem) for stem in sorted(gone) for name in names] + rankings
