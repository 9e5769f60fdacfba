"""Drawings of sites and of substitutions. Each takes a figure and plain data."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from predictors.sequences import BASES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LETTERS = 121  # more would overlap


def draw_substitutions(
    figure: "Figure", changes: NDArray[np.floating], sequence: str | None = None, title: str = ""
) -> None:
    """A heat map of `changes`, (4, length), under the window's own bases. NaN is grey."""
    half = changes.shape[1] // 2
    limit = np.nanmax(np.abs(changes), initial=0) or 1
    axes = figure.subplots()
    cells = axes.pcolormesh(
        np.arange(-half, half + 1),
        range(len(BASES)),
        changes,
        cmap="RdBu_r",
        vmin=-limit,
        vmax=limit,
    )
    axes.set(facecolor="0.6", title=title, xlabel="Distance from the site (nt)", ylabel="New base")
    axes.set_yticks(range(len(BASES)), list(BASES))
    axes.locator_params(axis="x", integer=True)
    axes.invert_yaxis()
    axes.grid(False)
    figure.colorbar(cells, label="Change in score", pad=0.01, aspect=10)
    if sequence and len(sequence) <= MOST_LETTERS:
        letters = axes.secondary_xaxis("top")
        letters.set_xticks(range(-half, half + 1), list(sequence), family="monospace", size=7)
        letters.tick_params(length=0)
        letters.get_xticklabels()[half].set_fontweight("bold")
