"""Leaderboards as blocks: one for each split, and the overview by mean rank."""

from collections.abc import Sequence

import pandas as pd

from bench.data.cards import CORE, GROUPS
from bench.data.protocols import PROTOCOLS
from bench.files import slug
from bench.report.comparison import Board, Row
from bench.report.document import (
    ABSENT,
    Block,
    Figure,
    Heading,
    Link,
    Notes,
    Paragraph,
    Table,
    mark_best,
)
from bench.report.figures import Drawing
from bench.report.ranking import Ranking
from bench.report.verdict import distinguishable, verdict
from bench.text import counted, listing

CALL_METRICS = ("acc", "mcc", "sen", "spe", "f1", "precision")
PERCENTAGES = ("acc", "sen", "spe", "precision")
TITLES = {"acc": "ACC %", "mcc": "MCC", "sen": "SEN %", "spe": "SPE %", "f1": "F1", "auc": "AUC"}
TITLES |= {"auprc": "AUPRC", "matched_auc": "Matched AUC", "precision": "Precision at 1:10 %"}
MATCHED = (
    "The matched AUC compares only windows with the same central 5-mer and, where transcripts are "
    "known, on the same transcript."
)
METHOD = (
    "The AUC is the chance that a site scores above a non-site, so guessing gives 0.5. "
    f"{MATCHED} A control is a predictor that sees only one shortcut, such as that 5-mer. Brackets "
    "hold 95% intervals. A gap is a difference on the same windows. Its interval is widened for "
    "the number of such comparisons, and n.d. marks a gap that is not distinguishable from zero."
)
CALLS = (
    "ACC is the share of windows that are called correctly, SEN that share among the sites, and "
    "SPE that among the non-sites. MCC and F1 each sum up the calls, and 1 is perfect. Precision "
    "at 1:10 is the share of the called sites that would be real with ten non-sites for each site. "
    "AUPRC is the precision on the test windows, averaged over all thresholds."
)
RANKS = (
    "A rank ignores how large a gap is, and many gaps are too small to be real: see each "
    "dataset's intervals. Datasets that share sites, as their pages say, each count in full."
)
MARKS = {  # {} stands for the entries' names
    "uses_context": "{} saw where each site lies on its transcript, as well as the window.",
    "transductive": "{} saw the test windows during training, but not their labels.",
    "untuned": "{} ran with fixed settings, and with tuning off.",
    "outside": "The scores of {} were made elsewhere, so the training could not be checked.",
    "failed_since": "{} failed in a later run, so the earlier result is shown but not ranked.",
}
IMBALANCE = {
    "weights": "In the training of {}, the smaller class was given more weight.",
    "undersample": "In the training of {}, the larger class was cut to the size of the smaller.",
    "smote": "In the training of {}, the smaller class was filled up with synthetic rows (SMOTE).",
}


def flat_rows(boards: Sequence[Board]) -> list[Row]:
    return [{k: v for k, v in row.items() if k != "curves"} for b in boards for row in b["rows"]]


def page_name(board: Board) -> str:
    """The stem of the board's files. The prefix keeps a user's dataset off our other pages."""
    return f"dataset-{slug(board['title'])}"


def title(board: Board) -> str:
    marks = [mark for mark in ("simulated", "outdated") if board.get(mark)]
    return f"{board['title']} ({', '.join(marks)})" if marks else board["title"]


def entry_name(row: Row) -> str:
    """With the marks that a table must carry even without its notes."""
    marks = {
        "uses context": row["uses_context"],
        "not refitted": row["kind"] == "saved model",
        "failed since": row["failed_since"],
    }
    return " ".join([row["predictor"], *(f"[{mark}]" for mark, held in marks.items() if held)])


def front_page(boards: Sequence[Board]) -> list[Block]:
    if len(boards) == 1:
        return board_page(boards[0])
    blocks = [Heading("Leaderboards", 1), Paragraph(METHOD), *overview(boards)]
    for board in boards:
        blocks += [Heading(title(board)), Paragraph(verdict(board)), ranking_table(board)]
        blocks.append(Link(f"{page_name(board)}.md", "All metrics, figures and notes"))
    return blocks


def whole_report(boards: Sequence[Board]) -> list[Block]:
    sections = [block for board in boards for block in board_page(board, level=2)]
    return [Heading("m6a-bench leaderboards", 1), *overview(boards), *sections]


def board_page(board: Board, level: int = 1) -> list[Block]:
    stem = f"figures/{page_name(board)}"
    return [
        Heading(title(board), level),
        Paragraph(verdict(board)),
        Paragraph(setting(board)),
        ranking_table(board),
        calls_table(title(board), board["rows"]),
        Figure(f"{stem}-intervals.png", "Each entry's estimate and its gap to the leader"),
        Figure(f"{stem}-curves.png", "ROC and precision-recall curves"),
        Notes([METHOD, CALLS, *notes(board), *defects(board), *_origin(board)]),
    ]


def setting(board: Board) -> str:
    return f"{evaluation(board)} The seed is {board['seed']}. {copies(board)}"


def copies(board: Board) -> str:
    if count := board["tested_also_in_training"]:
        return f"The training data also holds {counted(count, 'test window')}."
    return "No test window also occurs in training."


def evaluation(board: Board) -> str:
    return (
        f"The evaluation uses {PROTOCOLS[board['protocol']].title.format(**board)}. It tests "
        f"{board['tested']:,} of the {board['windows']:,} windows of {board['length']} nt, "
        f"including {counted(board['tested_positives'], 'site')}."
    )


def defects(board: Board) -> list[str]:
    return [f"Known defect: {defect}" for defect in board["defects"]]


def ranking_table(board: Board) -> Table:
    pooled = board["ranked_by"] == "mcc"
    first, *rest = ("mcc", "auc", "auprc") if pooled else ("auc", "matched_auc", "auprc")
    header = ["Rank", "Predictor", TITLES[first], "Gap to leader", "Gap to best control"]
    header += [TITLES[name] + " (pooled)" * pooled for name in rest]
    if count := board["tested_also_in_training"]:
        rest.append("auc_without_copies")
        header.append(f"AUC without the {count:,} copies of training windows")
    rows = board["rows"]
    columns = [
        [str(row["rank"] or ABSENT) for row in rows],
        [entry_name(row) for row in rows],
        metric_column(rows, first),
        *([gap(board, row, role) for row in rows] for role in ("leader", "control")),
        *(metric_column(rows, name) for name in rest),
        *([seconds(row[name]) for row in rows] for name in ("fit_seconds", "predict_seconds")),
    ]
    caption = f"{title(board)}: the entries by {TITLES[first]}, with 95% intervals."
    header += ["Seconds to fit", "Seconds to score"]
    return Table(header, list(zip(*columns, strict=True)), caption)


def calls_table(name: str, rows: Sequence[Row]) -> Table:
    columns = [map(entry_name, rows), *(metric_column(rows, metric) for metric in CALL_METRICS)]
    header = ["Predictor", *(TITLES[metric] for metric in CALL_METRICS)]
    caption = f"{name}: how good the entries' calls are, with 95% intervals."
    return Table(header, list(zip(*columns, strict=True)), caption)


def metric_column(rows: Sequence[Row], metric: str) -> list[str]:
    """Each row's figure with its interval, and the best marked."""
    contenders = [None if row.get("failed_since") else row.get(metric) for row in rows]
    return mark_best([with_interval(row, metric) for row in rows], contenders)


def overview(boards: Sequence[Board]) -> list[Block]:
    blocks: list[Block] = []
    for name, group in _groups(boards).items():
        blocks += [Heading(name), *ranking(name, group).blocks()]
        blocks.append(Notes([RANKS, *_caveats(flat_rows(group))]))
    return blocks


def overview_drawings(boards: Sequence[Board]) -> list[Drawing]:
    return [
        one for name, group in _groups(boards).items() for one in ranking(name, group).drawings()
    ]


def ranking(name: str, boards: Sequence[Board]) -> Ranking:
    aucs = {b["title"]: {r["predictor"]: r["auc"] for r in b["rows"] if r["rank"]} for b in boards}
    file = f"figures/ranks-{slug(name.lower().replace(' ', '-'))}.png"
    return Ranking(name, file, pd.DataFrame(aucs, dtype=float))


def _groups(boards: Sequence[Board]) -> dict[str, list[Board]]:
    """The boards that are ranked together: real data of one kind, under its usual protocol."""
    usual = [b for b in boards if b["standard"] and not (b["simulated"] or b["outdated"])]
    windows = [board for board in usual if not board["has_genes"]]
    core = [board for board in windows if board["dataset"] in CORE]
    others = [board for board in windows if board["dataset"] not in CORE]
    single_base = GROUPS["single-base"]
    groups = {
        "Core datasets": core,
        "Other window datasets": others,
        "All window datasets": windows if core and others else [],
        "Single-base datasets": [board for board in usual if board["dataset"] in single_base],
        "Other datasets with genes": [
            board for board in usual if board["has_genes"] and board["dataset"] not in single_base
        ],
    }
    return {name: group for name, group in groups.items() if len(group) > 1}


def notes(board: Board) -> list[str]:
    protocol, rows = PROTOCOLS[board["protocol"]], board["rows"]
    found = [*board["notes"], protocol.note]
    if board["folds"] > 1 and not protocol.tiny_folds:
        found.append("Calls are counted over all folds. AUCs and curves are means over the folds.")
    if board["folds"] > 1:
        found.append("The intervals leave out how the fits would vary with other training data.")
    if board["has_genes"]:
        found.append("Windows of one gene are not independent, and the intervals allow for that.")
    for mark, meaning in (MARKS | IMBALANCE).items():
        if marked := [r for r in rows if r.get(mark) or mark in str(r["imbalance"]).split("/")]:
            found.append(meaning.format(_names(marked)))
    return list(filter(None, [*found, *_versions(rows), *_caveats(rows)]))


def number(metric: str, value: float | None, digits: int | None = None) -> str:
    digits = digits or (4 if metric == "acc" else 3)  # papers are told apart by the second decimal
    if value is None or pd.isna(value):
        return ABSENT
    return f"{100 * value:.{digits - 2}f}" if metric in PERCENTAGES else f"{value:z.{digits}f}"


def with_interval(row: Row, metric: str) -> str:
    if row.get(metric) is None:
        return ABSENT
    low, high = (number(metric, row[f"{metric}_{end}"], 3) for end in ("low", "high"))
    return f"{number(metric, row[metric])} ({low}, {high})"


def gap(board: Board, row: Row, role: str) -> str:
    if row["predictor"] == board[role]:
        return role
    if f"{role}_gap" not in row:
        return ABSENT
    value, low, high = (row[f"{role}_gap{end}"] for end in ("", "_low", "_high"))
    return f"{value:+.3f} ({low:+.3f}, {high:+.3f})" + " n.d." * (not distinguishable(row, role))


def seconds(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.{2 if value < 1 else 1}f}"


def _names(rows: Sequence[Row]) -> str:
    return listing([row["predictor"] for row in rows])


def _versions(rows: Sequence[Row]) -> list[str]:
    versions = sorted({row["version"] for row in rows})
    if len(versions) == 1:
        return [f"These results were made with m6a-bench {versions[0]}."]
    made = {version: [row for row in rows if row["version"] == version] for version in versions}
    return [
        f"The results of {_names(own)} were made with m6a-bench {v}." for v, own in made.items()
    ]


def _caveats(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(row["caveat"] for row in rows if row["caveat"]))


def _origin(board: Board) -> list[str]:
    machines = sorted({row["hardware"] for row in board["rows"]} - {None})
    found = [f"Data: {board['credit']}."] if board["credit"] else []
    if machines:
        found.append(
            "Times are read off the clock and summed over the folds, so they grow with whatever "
            f"else the machine was doing ({'; '.join(machines)})."
        )
    return found
