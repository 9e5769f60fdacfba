"""How the AUC grows with the share of the training windows that is used."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bench.data.splits import Split
from bench.drawing import short
from bench.errors import InputError
from bench.files import slug
from bench.report.comparison import Row
from bench.report.document import ABSENT, Figure, Heading, Notes, Paragraph, Table, mark_best
from bench.report.figures import Drawing, line_styles
from bench.running.store import Result
from bench.running.trials import Trial
from bench.scoring import metrics
from bench.study.section import FIGURES, Report, Run, Section
from bench.text import listing

if TYPE_CHECKING:
    import matplotlib.figure

DEFAULT_SHARES = (0.1, 0.25, 0.5, 1.0)
FEWEST_OF_A_CLASS = 5  # to train on
COPIES = "tested_also_in_training"  # at the full share


class LearningCurve(Section):
    key = "learning_curve"
    csv = "learning-curve.csv"

    def plan_runs(self) -> list[Run]:
        self.shares = sorted(self.scope.options.get("shares", DEFAULT_SHARES))
        if not all(0 < share <= 1 for share in self.shares):
            raise InputError("shares are numbers above 0 and up to 1, such as 0.25 for a quarter")
        runs, restrict = [], cache(restricted)
        for dataset, entry, seed in self.scope.runs():
            for share in self.shares:
                split = restrict(self.plan.split(dataset, seed), share)
                sizes = [len(split.training_rows(fold)) for fold in range(split.count)]
                runs.append(Run.of(split, entry, seed, share=share, trained=round(np.mean(sizes))))
        return runs

    def measure(self, results: Mapping[Trial, Result]) -> list[Row]:
        return [
            run.place | metrics.measure(done.scores) | {COPIES: done.split[COPIES]}
            for run, done in self.finished(results)
        ]

    def report(self, rows: pd.DataFrame) -> Report:
        spread = (
            " Cells hold the mean AUC and, after ±, its standard deviation between seeds. Each "
            "seed draws other training windows."
        ) * (rows["seed"].nunique() > 1)
        report = Report([Heading("Learning curves"), Paragraph(self.method() + spread)])
        for name, own in rows.groupby("dataset", sort=False):
            entries = own["predictor"].unique()
            cells = own.groupby(["predictor", "share"])["auc"]
            means, deviations, texts = (
                values.unstack().reindex(entries)
                for values in (cells.mean(), cells.std(), cells.apply(_mean_and_deviation))
            )
            sizes = own.groupby("share")["trained"].mean().round()
            header = [f"{_percent(share)} ({size:,.0f} windows)" for share, size in sizes.items()]
            columns = [mark_best(texts[s].fillna(ABSENT), means[s].tolist()) for s in sizes.index]
            caption = f"AUC on {name}, by the share of the training windows that was used."
            remark = f"Up to {own[COPIES].max():,} test windows also occur in training."
            file = f"{FIGURES}/learning-curve-{slug(str(name))}.png"
            report.blocks += [
                Heading(f"Learning curve on {name}", 3),
                Notes([remark] if own[COPIES].any() else []),
                Table(["Predictor", *header], list(zip(entries, *columns, strict=True)), caption),
                Figure(file, f"Learning curves on {name}. Bars are deviations between seeds."),
            ]
            data = {"title": name, "names": list(entries), "sizes": sizes.tolist()}
            data["means"] = means.round(6).to_numpy().tolist()
            data["deviations"] = deviations.round(6).to_numpy().tolist()
            report.drawings.append(Drawing(file, growth, data, (8, 3.8)))
        return report

    def method(self) -> str:
        return (
            f"For the learning curves, models were fitted on "
            f"{listing([_percent(share) for share in self.shares])} of each class's training "
            "windows, and tested on all test windows. Each share contains the smaller ones."
        )


def restricted(split: Split, share: float) -> Split:
    """The split with a random `share` of each class in each fold left to train on."""
    if share == 1:
        return split
    labels = split.dataset.labels
    # Not the stream that dealt the folds.
    lots = pd.Series(np.random.default_rng([split.seed, 1]).random(len(labels)))
    peers = lots.groupby([split.fold_of, labels])
    kept = peers.rank() <= (share * peers.transform("size")).round()
    smaller = replace(split, trainable=kept.to_numpy())
    for fold in range(split.count):
        if np.bincount(labels[smaller.training_rows(fold)], minlength=2).min() < FEWEST_OF_A_CLASS:
            raise InputError(
                f"a share of {share} leaves {split.dataset.name} with fewer than "
                f"{FEWEST_OF_A_CLASS} training windows of a class. Use larger shares."
            )
    return smaller


def growth(figure: "matplotlib.figure.Figure", data: dict[str, Any]) -> None:
    axes, styles = figure.subplots(), line_styles(data["names"])
    lines: list[Any] = [
        axes.errorbar(data["sizes"], means, deviations, marker="o", markersize=4, **styles[name])
        for name, means, deviations in zip(
            data["names"], data["means"], data["deviations"], strict=True
        )
    ]
    axes.set(xscale="log", xlabel="Training windows", ylabel="AUC", title=short(data["title"]))
    axes.set_xticks(data["sizes"], [f"{size:,.0f}" for size in data["sizes"]])
    axes.minorticks_off()
    figure.legend(lines, [short(name, 30) for name in data["names"]], loc="outside right center")


def _mean_and_deviation(aucs: pd.Series) -> str:
    return f"{aucs.mean():.3f}" + f" ± {aucs.std():.3f}" * (len(aucs) > 1)


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
