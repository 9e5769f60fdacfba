"""Drawings of sites and of substitutions. Each takes a figure and plain data."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.drawing import BLUE, GREY, ORANGE, SKY, short
from bench.reference import Transcript
from predictors.sequences import BASES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

MOST_LETTERS = 121  # more would overlap
REGION_NAMES = {"5utr": "5' UTR", "cds": "Coding region", "3utr": "3' UTR"}


def draw_transcript(
    figure: "Figure | SubFigure", transcript: Transcript, sites: pd.DataFrame, span: int = 0
) -> None:
    """A pin for each site, as high as its specificity, over the exons and the coding region.

    The axis covers at least `span` bases, so that several drawings can have one scale.
    """
    pins, track = figure.subplots(2, sharex=True, height_ratios=(5, 1))
    for call, colour, label in ((0, "0.65", "not called"), (1, ORANGE, "called")):
        own = sites[sites["call"] == call]
        heights = 100 * own["specificity"]
        pins.vlines(own["position"], 0, heights, colour, linewidth=0.8)
        (heads,) = pins.plot(own["position"], heights, "o", color=colour, ms=4)
        # A head at 0% shows whole. Unclipped, a line with no heads would squash the layout.
        heads.set(label=f"{len(own):,} {label}", clip_on=False, in_layout=False)
    for threshold in sites["threshold"].unique():
        pins.axhline(100 * threshold, color=GREY, linestyle="--", linewidth=0.8, label="threshold")
    gene = transcript.symbol or transcript.gene
    pins.set_title(
        short(transcript.accession) + (f" ({short(gene, 20)})" if gene else ""), loc="left"
    )
    pins.set(ylim=(0, 105), ylabel="Specificity (%)")
    pins.tick_params(bottom=False)
    pins.grid(False, axis="x")
    _draw_structure(track, transcript)
    track.set_xlim(0, max(len(transcript.sequence), span) + 1)
    figure.legend(loc="outside right center", fontsize=9)


def _draw_structure(axes: "Axes", transcript: Transcript) -> None:
    length = len(transcript.sequence)
    start, stop = transcript.start_codon, transcript.stop_codon

    def bar(first: int, end: int, height: float, colour: str, label: str) -> None:
        axes.barh(0, end - first, height, first + 0.5, color=colour, label=label)

    is_coding = start is not None or stop is not None
    bar(0, length, 0.4, SKY, "untranslated" if is_coding else "no known coding region")
    if is_coding:
        label = "coding region" if transcript.level == "exons" else "longest reading frame"
        bar(start or 0, length if stop is None else stop + 3, 0.8, BLUE, label)
    if junctions := transcript.junctions:
        axes.vlines(np.add(junctions, 0.5), -0.5, 0.5, "black", linewidth=1, label="exon junction")
    axes.set(ylim=(-0.6, 0.6), yticks=[])
    axes.set_xlabel("Position on the transcript (nt)")
    axes.spines["left"].set_visible(False)
    axes.grid(False)


def draw_metagene(figure: "Figure", profile: pd.DataFrame) -> None:
    """How the calls are spread along an mRNA, beside the spread of all candidates."""
    axes = figure.subplots()
    edges = np.append(profile["start"], profile["end"].iloc[-1])
    candidates, calls = profile["candidates"], profile["calls"]

    def shares(counts: pd.Series) -> pd.Series:
        return 100 * counts / max(counts.sum(), 1)

    label = f"All candidates ({candidates.sum():,})"
    axes.stairs(shares(candidates), edges, fill=True, color="0.85", label=label)
    label = f"Called sites ({calls.sum():,})"
    axes.stairs(shares(calls), edges, baseline=None, color=ORANGE, linewidth=2, label=label)
    for border in (1, 2):
        axes.axvline(border, color=GREY, linestyle="--", linewidth=0.8)
    axes.set_xticks((0.5, 1.5, 2.5), REGION_NAMES.values())
    axes.tick_params(bottom=False)
    axes.grid(False, axis="x")
    axes.set(xlim=(0, 3), ylim=(0, None), ylabel="Share of the sites in each bin (%)")
    if not candidates.any():
        axes.set_title("No site lies on a transcript with a known coding region")
    figure.legend(loc="outside upper center", ncols=2)


def draw_substitutions(
    figure: "Figure | SubFigure",
    changes: NDArray[np.floating],
    sequence: str | None = None,
    title: str = "",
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
    if np.isnan(changes).any():
        axes.set_title("Grey: no score", loc="right", fontsize=9, color=GREY)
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
