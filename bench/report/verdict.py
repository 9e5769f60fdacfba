"""What a leaderboard shows, in plain words derived from its numbers."""

from collections.abc import Sequence

from bench.report.comparison import Board, Row, is_control
from bench.text import counted, listing, span
from predictors.registry import REGISTRY

NOTABLE_FALL = 0.1  # from AUC to matched AUC
FEWEST_TESTED = 10  # of each class. With five, a guess beats a constant in 7% of runs, not 2.5%.


def verdict(board: Board) -> str:
    rows = {row["predictor"]: row for row in board["rows"] if row["rank"]}
    if not rows:
        return "No entry can be ranked."
    leader = rows[board["leader"]]
    methods = [row for name, row in rows.items() if not is_control(name)]
    sentences = [
        board.get("outdated")
        and f"This board is outdated: a later run on {board['dataset']} had other data or folds.",
        board["simulated"] and "These data are simulated.",
        without_copies([board], leader),
        too_few(board) or _lead(leader, list(rows.values()), board["ranked_by"]),
    ]
    if board["control"] and methods and not too_few(board):
        sentences.append(_against_control(rows[board["control"]], methods, board["ranked_by"]))
        sentences.append(_matched(methods[0], board))
    return " ".join(filter(None, sentences))


def distinguishable(row: Row, role: str) -> bool:
    """Whether the interval of the gap to the "leader" or the "control" leaves out zero."""
    return row[f"{role}_gap_low"] > 0 or row[f"{role}_gap_high"] < 0


def too_few(board: Board) -> str:
    """Nothing, unless a class has too few test windows to show their spread."""
    sites = board["tested_positives"]
    fewest, noun = min((sites, "site"), (board["tested"] - sites, "non-site"))
    return (
        f"With only {counted(fewest, noun)} tested, the intervals are too narrow, and cannot show "
        "that one entry is better than another."
    ) * (fewest < FEWEST_TESTED)


def without_copies(splits: Sequence[Board], row: Row) -> str:
    """Nothing, unless there are copies. `splits` describes one split, or one for each seed."""
    counts = [one["tested_also_in_training"] for one in splits]
    if not any(counts):
        return ""
    copies = (
        f"the {span(counts)} of {splits[0]['tested']:,} test windows that also occur in training"
    )
    if (fair := row.get("auc_without_copies")) is None:
        return f"No AUC is known without {copies}, so every figure here may be too high."
    return (
        f"{row['predictor']} has an AUC of {fair:.3f} without {copies}. "
        "The other figures include them."
    )


def _lead(leader: Row, rows: list[Row], measure: str) -> str:
    lead = f"{leader['predictor']} has the highest {measure.upper()}, {leader[measure]:.3f}"
    others = [row for row in rows if row is not leader]
    close = [row["predictor"] for row in others if not distinguishable(row, "leader")]
    if not close:
        return f"{lead}, and is ahead of every other entry." if others else f"{lead}."
    verb = "is" if len(close) == 1 else "are"
    return f"{lead}; {listing(close)} {verb} not distinguishable from it."


def _against_control(control: Row, methods: list[Row], measure: str) -> str:
    figure = f"{control['predictor']}, {measure.upper()} {control[measure]:.3f}"
    name = f"{REGISTRY[control['predictor']].control} ({figure})"
    better = [row["predictor"] for row in methods if row["control_gap_low"] > 0]
    others = [row["predictor"] for row in methods if row["predictor"] not in better]
    if not others:
        return f"{'Every predictor' if len(better) > 1 else better[0]} beats {name}."
    if not better:
        subject = "No predictor is" if len(others) > 1 else f"{others[0]} is not"
        return f"{subject} shown to beat {name} here."
    rest = "the others are" if len(others) > 1 else f"{others[0]} is"
    beat = "beat" if len(better) > 1 else "beats"
    return f"{listing(better)} {beat} {name}; {rest} not shown to beat it."


def _matched(best: Row, board: Board) -> str | None:
    if best.get("matched_auc") is None or best["auc"] - best["matched_auc"] <= NOTABLE_FALL:
        return None
    shared = "transcript and central 5-mer" if board["has_genes"] else "central 5-mer"
    return (
        f"Among windows with the same {shared}, the AUC of {best['predictor']} falls "
        f"from {best['auc']:.3f} to {best['matched_auc']:.3f}."
    )
