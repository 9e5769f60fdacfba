"""Every entry on every dataset with every seed: a row for each, with its gap to the reference."""

import json
from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from bench.data.dataset import Dataset
from bench.data.splits import Split
from bench.errors import InputError
from bench.report import comparison
from bench.report.comparison import Row
from bench.report.document import Heading, Notes, Paragraph
from bench.report.leaderboard import CALLS, MATCHED
from bench.report.ranking import Ranking
from bench.running.store import Result
from bench.running.trials import Trial
from bench.scoring import metrics
from bench.study import dataset_page
from bench.study.overlap import overlap_notes
from bench.study.section import FIGURES, Report, Run, Section
from bench.text import listing
from predictors.registry import CONTROLS

READING = (
    "Each figure is a mean over the seeds, and bold marks the highest. Brackets hold its 95% "
    "interval, which says how far the figure could move with other test windows. The standard "
    "deviation (SD) between seeds is another matter: it says how far the figure moves when the run "
    "is repeated. A gap is an entry's AUC less that of the reference, {reference}, on the same "
    "windows and with the seeds that both have; n.d. marks a gap that is not distinguishable from "
    f"zero. {MATCHED}"
)
COPIES = "some test windows also occur in training, and these AUCs include them."
NO_CONTROL = (
    "No control is among the entries, so this study does not show how much of each figure the "
    "central 5-mer or the base composition alone would reach."
)


class Comparison(Section):
    key = None
    csv = "results.csv"

    def plan_runs(self) -> list[Run]:
        runs = [
            Run.of(self.plan.split(dataset, seed), entry, seed)
            for dataset, entry, seed in self.scope.runs()
        ]
        if "folds" in self.plan.table and not any(r.trial.split.protocol.takes_folds for r in runs):
            raise InputError('no dataset is cross-validated: add protocol = "cv", or drop folds')
        return runs

    def measure(self, results: Mapping[Trial, Result]) -> list[Row]:
        finished = self.finished(results)
        references = {
            run.trial.split: metrics.scored_auc(result.scores)
            for run, result in finished
            if run.place["predictor"] == self.plan.reference
        }
        rows = []
        for run, result in finished:
            row = comparison.row(result) | run.place
            reference = references.get(run.trial.split)
            if reference and row["predictor"] != self.plan.reference:
                family = sum(one.runs_on(run.trial.split.dataset) for one in self.scope.entries) - 1
                own = metrics.scored_auc(result.scores)
                row |= comparison.gap_columns("reference", own, reference, family)
            if "tuned" in result.run:
                row["tuned"] = json.dumps(result.run["tuned"])
            rows.append(row | {"curves": metrics.curves(result.scores)})
        return rows

    def report(self, rows: pd.DataFrame) -> Report:
        datasets = [one for one in self.scope.datasets if one.name in set(rows["dataset"])]
        aucs = rows.groupby(["predictor", "dataset"])["auc"].mean().unstack()
        names = [dataset.name for dataset in datasets]
        ranking = Ranking("All datasets", f"{FIGURES}/ranks.png", aucs[names])
        methods = {getattr(entry.entrant, "method", "") for entry in self.scope.entries}
        notes = overlap_notes(datasets) + [NO_CONTROL] * methods.isdisjoint(CONTROLS)
        if flattered := list(rows.query("tested_also_in_training > 0")["dataset"].unique()):
            notes.append(f"On {listing(flattered)}, {COPIES}")
        report = Report(
            [Paragraph(READING.format(reference=self.plan.reference)), Paragraph(CALLS)]
        )
        report.blocks += [Heading("Across datasets"), *ranking.blocks(), Notes(notes)]
        report.drawings += ranking.drawings()
        for dataset in datasets:
            own = rows[rows["dataset"] == dataset.name]
            report += dataset_page.report(own, self._splits(dataset), self.plan.reference)
        return report

    def method(self) -> str:
        protocols = defaultdict(list)
        for dataset in self.scope.datasets:
            if splits := self._splits(dataset):
                protocols[_protocol(splits[0])].append(dataset.name)
        seeds = defaultdict(list)
        for entry in self.scope.entries:
            seeds[tuple(entry.seeds)].append(entry.name)
        repeats = [
            f"seed{'s' * (len(numbers) > 1)} {listing(list(map(str, numbers)))}"
            + f" for {listing(names)}" * (len(seeds) > 1)
            for numbers, names in seeds.items()
        ]
        has_genes = any(dataset.genes is not None for dataset in self.scope.datasets)
        return " ".join(
            [
                *(f"On {listing(names)} we used {used}." for used, names in protocols.items()),
                f"We ran {', and '.join(repeats)}, and report means over the seeds.",
                "The 95% intervals of AUCs and of their paired differences follow DeLong's method "
                "(DeLong, DeLong and Clarke-Pearson 1988), and are averaged over the seeds. Those "
                f"of the differences from {self.plan.reference} have Bonferroni's correction for "
                "the number of entries that are compared with it on a dataset.",
                *["The intervals treat the windows of one gene as a cluster."] * has_genes,
            ]
        )

    def _splits(self, dataset: Dataset) -> list[Split]:
        splits = (run.trial.split for run in self.runs)
        return list(dict.fromkeys(split for split in splits if split.dataset is dataset))


def _protocol(split: Split) -> str:
    if split.protocol.takes_folds:
        return split.protocol.title.format(folds=split.count)
    if split.dataset.is_test.any():
        return "the dataset's own division into a training part and a test part"
    return "a random fifth of the windows for testing and the rest for training"
