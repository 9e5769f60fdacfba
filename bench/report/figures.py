"""Figures. Each file records what it was drawn from, so it is redrawn only when that changes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bench.drawing import AMBER, BLUE, GREEN, GREY, ORANGE, PINK, SKY, new_figure, short
from bench.files import digest
from bench.report.comparison import Row, is_control

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLOURS = ("black", BLUE, ORANGE, GREEN, PINK, SKY, AMBER)
DASHES = ("-", (0, (5, 1.5)), (0, (4, 1, 1, 1)))
RIVALS_TO_A_PANEL = 3  # beside the leader; more curves than this hide each other
PANELS_TO_A_ROW = 4
MEASURES = {"auc": "AUC", "mcc": "MCC", "matched_auc": "Matched AUC"}


@dataclass(frozen=True)
class Drawing:
    file: str
    draw: Callable[["Figure", Any], None]
    data: Any  # JSON values
    size: tuple[float, float]

    def is_current(self, folder: Path, also: Sequence[str] = ()) -> bool:
        stamp = self._stamp().encode()
        return all(p.is_file() and stamp in p.read_bytes() for p in self._paths(folder, also))

    def save(self, folder: Path, also: Sequence[str] = ()) -> None:
        """`also` lists further endings, such as ".pdf", under which to save it."""
        if not self.is_current(folder, also):
            with new_figure(self.size, *self._paths(folder, also), stamp=self._stamp()) as figure:
                self.draw(figure, self.data)

    def _paths(self, folder: Path, also: Sequence[str]) -> list[Path]:
        return [folder / self.file, *((folder / self.file).with_suffix(end) for end in also)]

    def _stamp(self) -> str:
        return digest(self.draw.__name__, self.data, self.size)


def comparison_drawings(
    stem: str, title: str, rows: Sequence[Row], measure: str, rival: str = "leader"
) -> list[Drawing]:
    """The intervals and the curves of `rows`. The first is the `rival` that gaps refer to."""
    data = {"title": short(title, 80), "rows": rows, "measure": measure, "rival": rival}
    down, across = _places(len(rows)).shape
    return [
        Drawing(f"{stem}-intervals.png", interval_panels, data, (10, 1.2 + 0.3 * len(rows))),
        Drawing(f"{stem}-curves.png", curve_panels, data, (0.6 + 3.2 * across, 0.3 + 3 * down)),
    ]


def curve_panels(figure: "Figure", data: dict[str, Any]) -> None:
    """A few entries to a pair of panels, ROC and precision, each time against the first."""
    first, *others = data["rows"]
    lowest_precision = min(min(row["curves"]["precision"]) for row in data["rows"])
    places = _places(len(data["rows"]))
    panels = figure.subplot_mosaic(places.tolist(), empty_sentinel=-1)
    for pair in range(len(panels) // 2):
        rows = [first, *others[pair * RIVALS_TO_A_PANEL :][:RIVALS_TO_A_PANEL]]
        roc, precision = panels[2 * pair], panels[2 * pair + 1]
        labels = [f"{row['auc']:.3f}  {short(row['predictor'], 26)}" for row in rows]
        legend = roc.legend(
            plot_curves(roc, rows, "roc"), labels, title="AUC", loc="lower right", fontsize=8
        )
        legend.set(alignment="left", frame_on=True, in_layout=False)
        plot_curves(precision, rows, "precision")
        precision.set_ylim(bottom=min(math.floor(10 * lowest_precision) / 10, 0.9))
    figure.suptitle(data["title"], x=0.01, horizontalalignment="left")


def plot_curves(axes: "Axes", rows: Sequence[Row], kind: str) -> list[Any]:
    """Draw "roc" or "precision" for each row, and return the lines for a legend."""
    styles = line_styles([row["predictor"] for row in rows])
    steps, lines = np.linspace(0, 1, 101), []
    for row in rows:
        values = row["curves"][kind]
        points = (np.append(0, steps), [0, *values]) if kind == "roc" else (steps, values)
        lines += axes.plot(*points, linewidth=1.4, **styles[row["predictor"]])
    if kind == "roc":
        axes.plot([0, 1], [0, 1], color="#cccccc", linewidth=0.8, zorder=0)
        axes.set(xlabel="1 − specificity", ylabel="Sensitivity")
    else:
        axes.set(xlabel="Sensitivity (recall)", ylabel="Precision")
    axes.set(xlim=(-0.01, 1.01), ylim=(0, 1.01), xticks=(0, 0.5, 1))
    return lines


def line_styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """A colour for each name, and dashes once the colours run out. Controls are dotted."""
    looks = list(product(DASHES, COLOURS))
    styles = {}
    for index, name in enumerate(names):
        dash, colour = looks[index % len(looks)]
        styles[name] = {"color": colour, "linestyle": ":" if is_control(name) else dash}
    return styles


def interval_panels(figure: "Figure", data: dict[str, Any]) -> None:
    """A panel for each measure and one for the gaps, each on a scale of its own."""
    rows, measure, rival = data["rows"], data["measure"], data["rival"]
    measures = [measure, "matched_auc"] if measure == "auc" else [measure]
    *panels, gaps = figure.subplots(1, len(measures) + 1, sharey=True)
    for axes, name, colour in zip(panels, measures, (BLUE, ORANGE), strict=False):
        _plot_intervals(axes, rows, name, colour)
        axes.set_xlabel(MEASURES[name])
    gaps.axvline(0, color="black", linewidth=0.8)
    _plot_intervals(gaps, rows, f"{rival}_gap", GREY)
    gaps.set_xlabel(f"{MEASURES[measure]} gap to the {rival}")
    panels[0].set_yticks(range(len(rows)), [short(row["predictor"]) for row in rows])
    panels[0].set_ylim(len(rows) - 0.5, -0.5)
    figure.suptitle(f"{data['title']}, with 95% intervals", x=0.01, horizontalalignment="left")


def on_scale(
    low: NDArray[Any], value: NDArray[Any], high: NDArray[Any], controls: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The entries near the better half of the methods. The rest would squeeze their gaps."""
    known = ~np.isnan(value)
    methods = known & ~controls
    if methods.sum() < 2:
        return known
    bottom, top = np.median(low[methods]), high[methods].max()
    reach = 1.5 * (top - bottom)
    return (bottom - reach <= value) & (value <= top + reach)


def _plot_intervals(axes: "Axes", rows: Sequence[Row], metric: str, colour: str) -> None:
    """An entry that is off the scale gets an arrow at the edge, with its value."""
    low, value, high = (
        np.array([row.get(metric + end) for row in rows], float) for end in ("_low", "", "_high")
    )
    shown = on_scale(low, value, high, np.array([is_control(row["predictor"]) for row in rows]))
    places = np.arange(len(rows))
    axes.hlines(places[shown], low[shown], high[shown], color=colour)
    axes.plot(value[shown], places[shown], "o", color=colour, markersize=4.5)
    axes.locator_params(axis="x", nbins=5)
    for place in places[~shown & ~np.isnan(value)]:
        below = value[place] < value[shown].min()
        axes.text(
            0.01 if below else 0.99,
            place,
            f"← {value[place]:.3f}".replace("-", "−") if below else f"{value[place]:.3f} →",
            transform=axes.get_yaxis_transform(),
            horizontalalignment="left" if below else "right",
            verticalalignment="center",
            color=colour,
            fontsize=9,
        )


def _places(entries: int) -> NDArray[np.integer]:
    """The curves' panels by number: a ROC panel is even, and its partner lies below or beside."""
    pairs = max(math.ceil((entries - 1) / RIVALS_TO_A_PANEL), 1)
    if pairs == 1:
        return np.array([[0, 1]])
    down = math.ceil(pairs / PANELS_TO_A_ROW)
    across = math.ceil(pairs / down)
    places = np.arange(2 * down * across).reshape(down, across, 2).swapaxes(1, 2)
    return np.where(places < 2 * pairs, places, -1).reshape(-1, across)
