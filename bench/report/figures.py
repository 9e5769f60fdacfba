"""Figures. Each file records what it was drawn from, so it is redrawn only when that changes."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bench.files import digest, replacing
from bench.report.comparison import Board, Row
from bench.report.leaderboard import TITLES, page_name, title
from predictors.registry import CONTROLS, REGISTRY

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Paul Tol's muted colours, which stay apart under colour blindness; dashes tell them apart too.
COLOURS = ("#CC6677", "#DDAA33", "#117733", "#88CCEE", "#882255", "#44AA99", "#999933", "#332288")
DASHES = ("-", (0, (5, 1)), (0, (4, 1, 1, 1)))
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#666666"
STYLE: Any = {
    "text.parse_math": False,  # a $ in a user's name stays a $
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Drawing:
    file: str
    draw: Callable[["Figure", Any], None]
    data: Any  # JSON values
    size: tuple[float, float]

    def is_current(self, folder: Path) -> bool:
        path = folder / self.file
        return path.is_file() and self._stamp().encode() in path.read_bytes()

    def save(self, folder: Path) -> None:
        if self.is_current(folder):
            return
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context(STYLE), warnings.catch_warnings(), replacing(folder / self.file) as scratch:
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = Figure(self.size, dpi=100, layout="constrained")
            self.draw(figure, self.data)
            figure.savefig(scratch, format="png", metadata={"Source": self._stamp()})

    def _stamp(self) -> str:
        return digest(self.draw.__name__, self.data, self.size)


def board_drawings(board: Board) -> list[Drawing]:
    stem = f"figures/{page_name(board)}"
    shown = {key: value for key, value in board.items() if key != "stamp"}
    return [
        Drawing(f"{stem}-intervals.png", intervals, shown, (11, 1.2 + 0.33 * len(board["rows"]))),
        Drawing(f"{stem}-curves.png", curves, shown, (11, 4.6)),
    ]


def curves(figure: "Figure", board: Board) -> None:
    roc, precision = figure.subplots(1, 2)
    lines = plot_curves(roc, board["rows"], "roc")
    plot_curves(precision, board["rows"], "precision")
    labels = [f"{short(row['predictor'])}  {row['auc']:.3f}" for row in board["rows"]]
    figure.legend(lines, labels, loc="outside right center", title="AUC", handlelength=3)
    figure.suptitle(short(title(board), 80))


def plot_curves(axes: "Axes", rows: Sequence[Row], kind: str) -> list[Any]:
    """Draw "roc" or "precision" for each row, and return the lines for a legend."""
    styles = line_styles([row["predictor"] for row in rows])
    steps, lines = np.linspace(0, 1, 101), []
    for row in rows:
        values = row["curves"][kind]
        points = (np.append(0, steps), [0, *values]) if kind == "roc" else (steps, values)
        lines += axes.plot(*points, linewidth=1.6, **styles[row["predictor"]])
    if kind == "roc":
        axes.plot([0, 1], [0, 1], color="#cccccc", linewidth=0.8, zorder=0)
        axes.set(xlabel="1 − specificity", ylabel="Sensitivity")
    else:
        axes.set(xlabel="Recall", ylabel="Precision")
    axes.set(xlim=(-0.01, 1.01), ylim=(0, 1.01))
    return lines


def intervals(figure: "Figure", board: Board) -> None:
    rows, measure = board["rows"], board["ranked_by"]
    own, gaps = figure.subplots(1, 2, sharey=True)
    paired = measure == "auc"
    _bars(own, rows, measure, -0.15 * paired, color=BLUE, fmt="o", label=TITLES[measure])
    if paired:
        _bars(own, rows, "matched_auc", 0.15, color=ORANGE, fmt="s", label=TITLES["matched_auc"])
    _bars(gaps, rows, "leader_gap", 0, color=GREY, fmt="D", label="Gap to the leader")
    gaps.axvline(0, color="black", linewidth=0.8)
    own.set_yticks(range(len(rows)), [short(row["predictor"]) for row in rows])
    own.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"{TITLES[measure]}, with 95% intervals")
    gaps.set(xlabel="Paired gap, corrected over all pairs")
    figure.legend(loc="outside upper right", ncols=3)
    figure.suptitle(short(title(board)), x=0.01, horizontalalignment="left")


def line_styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """A built-in predictor looks the same in every figure."""
    order = [name for name in REGISTRY if name not in CONTROLS]
    order = [name for index, name in enumerate(order) if index < len(COLOURS) or name in names]
    order += [name for name in names if name not in REGISTRY]
    styles = {
        name: {"color": colour, "linestyle": dash}
        for name, colour, dash in zip(order, cycle(COLOURS), cycle(DASHES[::-1]), strict=False)
    }
    for name, colour in zip(CONTROLS, ("black", "#888888"), strict=True):
        styles[name] = {"color": colour, "linestyle": ":"}
    return styles


def short(name: str, most: int = 40) -> str:
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"


def _bars(axes: "Axes", rows: Sequence[Row], metric: str, shift: float, **style: Any) -> None:
    value, low, high = (
        np.array([row.get(metric + end) for row in rows], float) for end in ("", "_low", "_high")
    )
    errors = np.abs([value - low, high - value])
    axes.errorbar(value, np.arange(len(rows)) + shift, xerr=errors, markersize=4.5, **style)
