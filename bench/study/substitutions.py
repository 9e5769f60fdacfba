"""What a model has learned: the mean substitution map over the sites that it is tested on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bench.data.dataset import Dataset, Rows
from bench.drawing import short
from bench.files import slug
from bench.report.comparison import Row
from bench.report.document import Figure, Heading, Paragraph
from bench.report.figures import Drawing
from bench.running.entrant import Entrant
from bench.running.store import Result
from bench.running.trials import Trial
from bench.sites.figures import draw_substitutions
from bench.sites.substitutions import substitution_map
from bench.study.section import FIGURES, Report, Run, Section
from predictors.sequences import BASES, Codes, decode

if TYPE_CHECKING:
    import matplotlib.figure

MOST_SITES = 100  # to a fold; each takes three scores for every base of its window


class Substitutions(Section):
    key = "substitutions"
    csv = "substitutions.csv"

    def plan_runs(self) -> list[Run]:
        """Fitted models are not stored, so these are fits of their own: one seed by default."""
        return [
            Run.of(
                self.plan.split(dataset, seed),
                replace(entry, entrant=replace(entry.entrant, inspect=summed_map)),
                seed,
            )
            for dataset, entry, seed in self.scope.runs()
            if "seeds" in self.scope.options or seed == entry.seeds[0]
        ]

    def measure(self, results: Mapping[Trial, Result]) -> list[Row]:
        rows = []
        for run, result in self.finished(results):
            sums, counts = np.sum(result.run["inspected"], axis=0)
            for column, changes in enumerate(sums.T / np.where(counts, counts, np.nan).T):
                place = {"position": column - sums.shape[1] // 2, "sites": int(counts[0, column])}
                rows.append(run.place | place | dict(zip(BASES, changes.tolist(), strict=True)))
        return rows

    def report(self, rows: pd.DataFrame) -> Report:
        reading = (
            " Red marks a base that raises the score, and blue one that lowers it. Each entry's "
            "scores have a scale of their own, so compare patterns and not sizes."
        )
        report = Report(
            [Heading("What the models have learned"), Paragraph(self.method() + reading)]
        )
        for (dataset, name), own in rows.groupby(["dataset", "predictor"], sort=False):
            changes = own.groupby("position")[list(BASES)].mean().T
            file = f"{FIGURES}/substitutions-{slug(f'{dataset}--{name}')}.png"
            sites = own["sites"].max()
            report.blocks.append(
                Figure(file, f"Mean substitution map of {name} over {sites:,} sites of {dataset}.")
            )
            data: Row = {"title": f"{short(name)} on {short(dataset)}"}
            data["changes"] = changes.round(9).to_numpy().tolist()
            report.drawings.append(Drawing(file, mean_map, data, (10, 2.2)))
        return report

    def method(self) -> str:
        return (
            f"For the substitution maps, each base of up to {MOST_SITES} positive test windows of "
            "each fold was replaced in turn, and the change in score was averaged over the windows."
        )


def summed_map(entrant: Entrant, model: Any, dataset: Dataset, rows: Rows) -> list[Any]:
    """In a worker: the sums of the changes, and how many sites each sum has. Both (4, length)."""
    tested = np.arange(len(dataset))[rows]  # in random order
    sites = tested[dataset.labels[tested] == 1][:MOST_SITES]

    def score(codes: Codes, context: pd.DataFrame | None) -> Any:
        known = pd.DataFrame(index=range(len(codes))) if context is None else context
        windows = known.assign(id=known.index, sequence=decode(codes), label=1, part="test")
        return entrant.score(model, Dataset(dataset.name, windows), np.arange(len(codes)))[0]

    context = None if dataset.context is None else dataset.context.iloc[sites]
    changes = substitution_map(score, dataset.codes[sites], context)
    return [np.nansum(changes, axis=0).tolist(), np.isfinite(changes).sum(axis=0).tolist()]


def mean_map(figure: "matplotlib.figure.Figure", data: dict[str, Any]) -> None:
    draw_substitutions(figure, np.array(data["changes"]), title=data["title"])
