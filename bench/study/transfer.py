"""Training on each dataset, and testing on each.

A row of the matrix is one fit, tested on all the test parts together. So every cell of a row has
the same training windows, and every cell of a column the same test windows.
"""

from collections.abc import Mapping
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bench.data.combining import joined, without_tested_genes
from bench.data.splits import Split, split
from bench.drawing import short
from bench.errors import InputError
from bench.files import slug
from bench.report.comparison import Row
from bench.report.document import Block, Figure, Heading, Notes, Paragraph, Table
from bench.report.figures import Drawing
from bench.report.leaderboard import metric_column
from bench.running.store import Result
from bench.running.trials import Trial
from bench.scoring import metrics
from bench.study.section import FIGURES, Report, Run, Section
from bench.text import listing, span

if TYPE_CHECKING:
    import matplotlib.figure


class Transfer(Section):
    key = "transfer"
    csv = "transfer.csv"

    def plan_runs(self) -> list[Run]:
        datasets, entries = self.scope.datasets, self.scope.entries
        if len(datasets) < 2:
            raise InputError("transfer needs at least two datasets")
        self.test_sizes: dict[Trial, list[int]] = {}
        made: dict[tuple[str, ...], list[Split]] = {}  # seeds that split alike share their rows
        runs = []
        for seed in sorted({seed for entry in entries for seed in self.scope.seeds(entry)}):
            holdouts = [split(dataset, "holdout", seed=seed) for dataset in datasets]
            if (parts := tuple(holdout.checksum for holdout in holdouts)) not in made:
                made[parts] = matrix_rows(holdouts)
            for holdout, row in zip(holdouts, made[parts], strict=True):
                trained = len(row.training_rows(0))
                counts = {"trained": trained, "removed": len(holdout.training_rows(0)) - trained}
                for entry in entries:
                    if seed in self.scope.seeds(entry) and entry.runs_on(holdout.dataset):
                        runs.append(run := Run.of(row, entry, seed, **counts))
                        self.test_sizes[run.trial] = [one.is_tested.sum() for one in holdouts]
        return runs

    def measure(self, results: Mapping[Trial, Result]) -> list[Row]:
        rows = []
        for run, result in self.finished(results):
            tested_on = np.repeat(self._names, self.test_sizes[run.trial])
            for name in self._names:
                place = {"trained_on": run.place["dataset"], "tested_on": name} | run.place
                del place["dataset"]
                rows.append(place | metrics.measure(result.scores[tested_on == name]))
        return rows

    def report(self, rows: pd.DataFrame) -> Report:
        report = Report([Heading("Transfer between datasets"), Paragraph(self.method())])
        report.blocks.append(Notes(_training_notes(rows)))
        for name, own in rows.groupby("predictor", sort=False):
            report += self._matrix(str(name), own)
        return report

    def _matrix(self, name: str, rows: pd.DataFrame) -> Report:
        cells = rows.groupby(["trained_on", "tested_on"], sort=False)
        means = cells[["auc", "auc_low", "auc_high"]].mean()
        trained = list(rows["trained_on"].unique())
        columns = [
            metric_column(means.xs(tested, level="tested_on").to_dict("records"), "auc")
            for tested in self._names
        ]
        reading = "Each cell holds the AUC on its column's dataset, with a 95% interval."
        if (seeds := rows["seed"].nunique()) > 1:
            fixed = all(dataset.is_test.any() for dataset in self.scope.datasets)
            reading += (
                f" It is a mean over {seeds} seeds, which change "
                f"{'only the fit' if fixed else 'the fit and the splits that were drawn'}. In no "
                f"cell is the standard deviation between them above {cells['auc'].std().max():.3f}."
            )
        aucs = means["auc"].round(6).to_numpy().reshape(len(trained), -1).tolist()
        drawing = Drawing(
            f"{FIGURES}/transfer-{slug(name)}.png",
            heat_map,
            {"title": name, "trained": trained, "tested": self._names, "aucs": aucs},
            (3.5 + 0.7 * len(self._names), 2 + 0.6 * len(trained)),
        )
        caption = f"AUC of {name}, trained on each row's dataset and tested on each column's."
        blocks: list[Block] = [
            Heading(f"Transfer of {name}", 3),
            Paragraph(reading),
            Table(["Trained on", *self._names], list(zip(trained, *columns, strict=True)), caption),
            Figure(drawing.file, f"Transfer of {name} between datasets, as a heat map of AUC."),
        ]
        return Report(blocks, [drawing])

    def method(self) -> str:
        length = min(dataset.length for dataset in self.scope.datasets)
        sentences = [
            f"For transfer, a model was fitted on the training part of each of "
            f"{listing(self._names)}, and tested on the test part of each."
        ]
        if unsplit := [one.name for one in self.scope.datasets if not one.is_test.any()]:
            sentences.append(f"The seed drew a fifth of {listing(unsplit)} for testing.")
        if any(dataset.length > length for dataset in self.scope.datasets):
            sentences.append(f"All windows were cropped to their central {length} nt.")
        sentences.append(
            "A training window was removed if any of the test parts holds a copy of it or, where "
            "genes are known, a window of its gene."
        )
        return " ".join(sentences)

    @property
    def _names(self) -> list[str]:
        return [dataset.name for dataset in self.scope.datasets]


def _training_notes(rows: pd.DataFrame) -> list[str]:
    """Seeds that draw the splits may give different counts."""
    return [
        f"Training on {name} used {span(own['trained'])} windows, after the removal of "
        f"{span(own['removed']) if own['removed'].any() else 'none'}."
        for name, own in rows.groupby("trained_on", sort=False)
    ]


def matrix_rows(holdouts: list[Split]) -> list[Split]:
    """For each dataset, its training part with all the test parts, in their order."""
    test_parts = [one.dataset.subset(one.is_tested).as_part("test") for one in holdouts]
    tested = reduce(partial(joined, "tests"), test_parts)
    rows = []
    for holdout in holdouts:
        training = holdout.dataset.subset(~holdout.is_tested).without_parts()
        both = without_tested_genes(joined(training.name, training, tested))
        kept = both.is_test | ~np.isin(both.copies, both.copies[both.is_test])
        if len(set(both.labels[kept & ~both.is_test])) < 2:
            raise InputError(
                f"the test parts hold so many of the training windows of {both.name} that a "
                "class is empty without them. Leave out one of the datasets that overlap."
            )
        rows.append(split(both.subset(kept)))
    return rows


def heat_map(figure: "matplotlib.figure.Figure", data: dict[str, Any]) -> None:
    aucs = np.array(data["aucs"])
    axes = figure.subplots()
    cells = axes.pcolormesh(aucs, cmap="Blues", vmin=0.5, vmax=1, edgecolors="white")
    for (row, column), auc in np.ndenumerate(aucs):
        colour = "white" if auc > 0.8 else "black"
        axes.text(column + 0.5, row + 0.5, f"{auc:.3f}", color=colour, ha="center", va="center")
    trained, tested = ([short(name, 24) for name in data[side]] for side in ("trained", "tested"))
    axes.set_yticks(np.arange(len(trained)) + 0.5, trained)
    axes.set_xticks(np.arange(len(tested)) + 0.5, tested, rotation=30, ha="right")
    axes.set(xlabel="Tested on", ylabel="Trained on", title=short(data["title"]))
    axes.invert_yaxis()
    axes.grid(False)
    axes.spines[:].set_visible(False)
    figure.colorbar(cells, label="AUC")
