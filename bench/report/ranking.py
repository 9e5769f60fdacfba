"""Entries compared over several datasets: mean ranks, Friedman's test and its diagram."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from bench.drawing import BLUE, GREY, short
from bench.report.document import ABSENT, Block, Figure, Paragraph, Table, marked
from bench.report.figures import Drawing
from bench.scoring import ranks
from bench.scoring.statistics import ALPHA

if TYPE_CHECKING:
    import matplotlib.figure


@dataclass(frozen=True, eq=False)
class Ranking:
    title: str
    file: str  # of the diagram
    values: pd.DataFrame  # a row for each entry, a column for each dataset; NaN if it did not run
    measure: str = "AUC"

    @cached_property
    def complete(self) -> pd.DataFrame:
        """Only the entries that ran on every dataset can be ranked."""
        return self.values.dropna()

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """Best first."""
        means = pd.Series(ranks.mean_ranks(self.complete.T), self.complete.index)
        return means.sort_index().sort_values(kind="stable")

    @property
    def testable(self) -> bool:
        entries, datasets = self.complete.shape
        return entries > 1 and datasets >= ranks.FEWEST_DATASETS

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [self.table(), Paragraph(self.statement())]
        if self.testable:
            description = (
                f"{self.title}: mean ranks by {self.measure}. A thick line joins entries that lie "
                "within the critical difference of each other."
            )
            blocks.append(Figure(self.file, description))
        return blocks

    def drawings(self) -> list[Drawing]:
        if not self.testable:
            return []
        entries, datasets = self.complete.shape
        data = {
            "names": list(self.mean_ranks.index),
            "ranks": self.mean_ranks.round(9).tolist(),
            "difference": round(ranks.critical_difference(datasets, entries), 4),
            "label": f"Mean rank by {self.measure} over {datasets} datasets (1 is best)",
        }
        return [Drawing(self.file, critical_differences, data, (8, 1.6 + 0.2 * entries))]

    def table(self) -> Table:
        """The longer of the two lists, entries or datasets, runs down the page."""
        order = [*self.mean_ranks.index, *sorted(set(self.values.index) - set(self.complete.index))]
        lines = [["Mean rank", *marked(self.mean_ranks.reindex(order), "{:.2f}", best=min)]]
        lines += [[str(name), *marked(cells.loc[order])] for name, cells in self.values.items()]
        caption = f"{self.title}: {self.measure} on each dataset, and the mean rank."
        if len(self.values.columns) > len(order):
            return Table(["Dataset", *order], lines, caption)
        header, *rows = zip(["Predictor", *order], *lines, strict=True)
        return Table(header, rows, caption)

    def statement(self) -> str:
        entries, datasets = self.complete.shape
        sentences = [f"On each dataset, the entry with the highest {self.measure} has rank 1."]
        if entries < len(self.values):
            sentences.append(f"An entry that did not run on every dataset has no rank ({ABSENT}).")
        if self.testable:
            sentences.append(self._tests())
        elif entries > 1:
            sentences.append(
                f"There are too few datasets ({datasets}) to test whether the mean ranks differ: "
                f"Friedman's test needs at least {ranks.FEWEST_DATASETS}. Read the intervals of "
                "each dataset instead."
            )
        return " ".join(sentences)

    def _tests(self) -> str:
        entries, datasets = self.complete.shape
        test = ranks.friedman(self.complete.T)
        figures = f"χ² = {test.statistic:.1f}, df = {entries - 1}, p = {test.p_value:.2g}"
        if test.p_value >= ALPHA:
            return f"Friedman's test finds no difference between the entries' ranks ({figures})."
        difference = ranks.critical_difference(datasets, entries)
        behind = (self.mean_ranks - self.mean_ranks.iloc[0] > difference).sum()
        return (
            f"Friedman's test finds that the entries do not all rank alike ({figures}). Two "
            f"entries differ if their mean ranks are more than {difference:.2f} apart, which is "
            f"the critical difference of Nemenyi's test at {ALPHA:.0%}. By that rule, "
            f"{self.mean_ranks.index[0]} is ahead of {behind or 'none'} of the other {entries - 1}."
        )


def critical_differences(figure: "matplotlib.figure.Figure", data: dict[str, Any]) -> None:
    """Demšar's diagram: the better half is named on the left, and the rest on the right."""
    means, difference, count = data["ranks"], data["difference"], len(data["ranks"])
    runs = ranks.alike(means, difference)
    axes = figure.subplots()
    end = max(count, 1 + difference)
    for level, (first, last) in enumerate(runs):
        span = [means[first] - 0.002 * count, means[last] + 0.002 * count]
        axes.plot(span, [0.6 + 0.4 * level] * 2, color=BLUE, linewidth=3.5, zorder=3, clip_on=False)
    top = 1 + 0.4 * len(runs)
    for index, (name, mean) in enumerate(zip(data["names"], means, strict=True)):
        left = index < count / 2
        height, edge = top + min(index, count - 1 - index), 1 if left else end
        axes.plot([mean, mean, edge], [0, height, height], color=GREY, linewidth=1, clip_on=False)
        axes.annotate(
            f"{short(name, 30)}  {mean:.2f}" if left else f"{mean:.2f}  {short(name, 30)}",
            (edge, height),
            (-6 if left else 6, 0),
            textcoords="offset points",
            horizontalalignment="right" if left else "left",
            verticalalignment="center",
        )
    bottom = top + math.ceil(count / 2) + 0.6
    axes.plot([1, 1 + difference], [bottom] * 2, "k|-", clip_on=False)
    axes.text(1, bottom + 0.3, f"Critical difference: {difference:.2f}", verticalalignment="top")
    axes.set(xlim=(1, end), ylim=(bottom + 1, 0), xticks=range(1, count + 1, 1 + count // 20))
    axes.set(yticks=[], title=data["label"])
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.grid(False)
