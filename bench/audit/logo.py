"""Sequence logos of a dataset's two classes, and of the difference between them."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox, BboxTransform
from numpy.typing import NDArray
from scipy.special import entr

from bench.data.dataset import Dataset
from bench.drawing import AMBER, BLUE, GREEN, PINK, new_figure
from predictors.sequences import BASES, Codes, centre, tally

WIDEST = 51  # positions; more would be too narrow to read
COLOURS = (GREEN, BLUE, AMBER, PINK)

Heights = NDArray[np.floating]  # (positions, 4)


def frequencies(codes: Codes) -> Heights:
    """Each base's share of the known bases at each position."""
    counts = tally(codes.T, 4)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def information(shares: Heights) -> Heights:
    """Letter heights in bits (Schneider and Stephens 1990)."""
    return shares * (2 - entr(shares).sum(axis=1, keepdims=True) / np.log(2))


def draw_logo(dataset: Dataset, path: Path) -> None:
    with new_figure((10, 6.5), path) as figure:
        _draw(figure, dataset)


def _draw(figure: Figure, dataset: Dataset) -> None:
    codes = centre(dataset.codes, min(dataset.length, WIDEST))
    positives, negatives = (codes[dataset.labels == label] for label in (1, 0))
    positive, negative = frequencies(positives), frequencies(negatives)
    difference = 100 * (positive - negative)
    panels = (
        (f"{len(positives):,} positives", "bits", information(positive)),
        (f"{len(negatives):,} negatives", "bits", information(negative)),
        ("Commoner in positives (up) or negatives (down)", "percentage points", difference),
    )
    axes = figure.subplots(3, sharex=True)
    for panel, (title, unit, heights) in zip(axes, panels, strict=True):
        _stack(panel, heights)
        panel.set_title(title, loc="left", fontsize=10)
        panel.set_ylabel(unit)
        panel.grid(False)
    reach = max(1.05 * np.abs(difference).sum(axis=1).max() / 2, 1)
    axes[0].set_ylim(0, 2)
    axes[1].set_ylim(0, 2)
    axes[2].set(ylim=(-reach, reach), xlabel="position from the centre (nt)")
    axes[2].axhline(0, color="black", linewidth=0.5)
    figure.suptitle(dataset.name + (" (simulated)" if dataset.simulated else ""))


def _stack(axes: Axes, heights: Heights) -> None:
    """Letters stacked away from zero, the tallest outermost."""
    font = FontProperties(family="DejaVu Sans", weight="bold")
    glyphs = [TextPath((0, 0), base, prop=font) for base in BASES]
    boxes = [glyph.get_extents() for glyph in glyphs]
    half = len(heights) // 2
    letters, colours = [], []
    for position, column in enumerate(heights, -half):
        edges = {True: 0.0, False: 0.0}  # of the stacks above and below zero
        for base in np.argsort(np.abs(column)):
            height = float(column[base])
            bottom = edges[height > 0] + min(height, 0)
            edges[height > 0] += height
            place = Bbox.from_bounds(position - 0.46, bottom, 0.92, abs(height))
            letters.append(glyphs[base].transformed(BboxTransform(boxes[base], place)))
            colours.append(COLOURS[base])
    axes.add_collection(PathCollection(letters, facecolors=colours, linewidths=0), autolim=False)
    axes.set_xlim(-half - 0.6, half + 0.6)
