"""What a leaderboard shows, in plain words derived from its numbers."""

from collections.abc import Sequence

from bench.report.comparison import Board, Row
from predictors.registry import CONTROLS

CONTROL_NAMES = {
    "control-motif": "the 5-mer control",
    "control-composition": "the composition control",
}
NOTABLE_FALL = 0.1  # from AUC to motif-matched AUC


def verdict(board: Board) -> str:
    rows = {row["predictor"]: row for row in board["rows"] if row["rank"]}
    if not rows:
        return "No entry has calls, so none can be ranked by MCC."
    leader = rows[board["leader"]]
    sentences = ["These data are simulated."] if board["simulated"] else []
    sentences.append(_lead(leader, list(rows.values()), board["ranked_by"]))
    methods = [row for name, row in rows.items() if name not in CONTROLS]
    if board["control"] and methods:
        sentences.append(_against_control(rows[board["control"]], methods, board["ranked_by"]))
    matched = leader.get("matched_auc")
    if matched is not None and leader["auc"] - matched > NOTABLE_FALL:
        sentences.append(
            f"Among windows with the same central 5-mer, the leader's AUC falls to {matched:.3f}."
        )
    return " ".join(sentences)


def distinguishable(row: Row, role: str) -> bool:
    """Whether the interval of the gap to the "leader" or the "control" leaves out zero."""
    return row[f"{role}_gap_low"] > 0 or row[f"{role}_gap_high"] < 0


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _lead(leader: Row, rows: list[Row], measure: str) -> str:
    lead = f"{leader['predictor']} has the highest {measure.upper()}, {leader[measure]:.3f}"
    others = [row for row in rows if row is not leader]
    close = [row["predictor"] for row in others if not distinguishable(row, "leader")]
    if not close:
        return f"{lead}, and is ahead of every other entry." if others else f"{lead}."
    verb = "is" if len(close) == 1 else "are"
    return f"{lead}; {listing(close)} {verb} not distinguishable from it."


def _against_control(control: Row, methods: list[Row], measure: str) -> str:
    name = f"{CONTROL_NAMES[control['predictor']]} ({measure.upper()} {control[measure]:.3f})"
    better = [row["predictor"] for row in methods if row["control_gap_low"] > 0]
    if not better:
        return f"No predictor beats {name} here."
    if len(better) == len(methods):
        return f"{'Every predictor' if len(better) > 1 else better[0]} beats {name}."
    return f"Only {listing(better)} {'beats' if len(better) == 1 else 'beat'} {name}."
