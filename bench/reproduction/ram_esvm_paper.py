"""The tables and conclusions of the RAM-ESVM paper, and what whole-set fitting does on S51."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from bench.drawing import BLUE, GREY, ORANGE
from bench.report.document import Block, Figure, Heading, Notes, Paragraph, Table
from bench.report.figures import Drawing
from bench.reproduction.claims import Claim
from bench.reproduction.runs import Measurements, Run
from bench.reproduction.tables import figure, judge, table

if TYPE_CHECKING:
    import matplotlib.figure

TITLE = "RAM-ESVM (Chen, Xing and Zou 2017) and other methods on S51"
DATASET = "S51"
DATASETS = (DATASET,)
METHODS = ("ram-esvm", "m6a-hpcs", "ram-npps", "targetm6a")  # that `runs` has in ten folds
SHOWN = ("sen", "spe", "acc", "mcc")
LEAK = "figures/whole-set-fitting.png"
WAYS = ("Fitted inside each fold", "Fitted on all windows first", "The same, labels shuffled")


def jackknife(predictor: str) -> Run:
    return Run(DATASET, predictor, "jackknife")


PSEDNC, MOTIF, GKM, VOTE = map(jackknife, ("svm-pseknc", "svm-motif", "gkm-svm", "ram-esvm"))
FOLDED = jackknife("predictors.ram_esvm_tables:FeatureSVM")
FEATURES = {
    "32-D": FOLDED.using(features="triplets"),
    "98-D": FOLDED.using(features="structure"),
    "PseDNC": PSEDNC,
    "motifs": MOTIF,
}
MEMBERS = {"SVM-PseKNC": PSEDNC, "SVM-motif": MOTIF, "gkm-SVM": GKM}
TEN_FOLD_VOTE = Run(DATASET, "ram-esvm")
RIVAL = {"M6A-HPCS": Run(DATASET, "m6a-hpcs")}
IN_FOLD = {
    **{
        f"RAM-ESVM, motifs in {least} or more windows": TEN_FOLD_VOTE.using(
            min_windows=least, tune=False
        )
        for least in (2, 5, 8)
    },
    "SVM-motif": Run(DATASET, "svm-motif").using(tune=False),
    "RAM-NPPS": Run(DATASET, "ram-npps"),
    "TargetM6A": Run(DATASET, "targetm6a"),
}


def classifiers(features: str) -> dict[str, Run]:
    other = Run(DATASET, "predictors.ram_esvm_tables:FeatureClassifier").using(features=features)
    names = ("random-forest", "nearest-neighbour", "decision-tree", "naive-bayes")
    svm = {"SVM": PSEDNC if features == "psednc" else MOTIF}
    return svm | {name: other.using(classifier=name) for name in names}


def three_ways(run: Run) -> list[Run]:
    return [run, run.leaking, replace(run.leaking, shuffled=True)]


def runs() -> list[Run]:
    groups = [FEATURES, MEMBERS, RIVAL, classifiers("psednc"), classifiers("motifs")]
    diagnostic = [way for run in IN_FOLD.values() for way in three_ways(run)]
    votes = [VOTE, VOTE.leaking, MOTIF.leaking, TEN_FOLD_VOTE]
    return [*(run for group in groups for run in group.values()), *votes, *diagnostic]


def conclusions(measured: Measurements, claims: list[Claim]) -> list[str]:
    def both_ways(run: Run, rivals: dict[str, Run]) -> str:
        others = {name: rival for name, rival in rivals.items() if rival != run}
        leaking = {n: r.leaking if r == MOTIF else r for n, r in others.items()}
        return (
            f"{judge(measured, run, others, 'acc')} With whole-set motifs: "
            f"{judge(measured, run.leaking, leaking, 'acc')}"
        )

    return [
        f"Motifs beat the other features: {both_ways(MOTIF, FEATURES)}",
        "SVM beats the other classifiers on PseDNC: "
        + judge(measured, PSEDNC, classifiers("psednc"), "acc"),
        "SVM beats the other classifiers on motifs: "
        + judge(measured, MOTIF, classifiers("motifs"), "acc"),
        f"The vote beats its members: {both_ways(VOTE, MEMBERS)}",
        f"RAM-ESVM beats M6A-HPCS: {both_ways(VOTE, RIVAL)}",
    ]


def sections(measured: Measurements, claims: list[Claim]) -> list[Block]:
    versus = {"RAM-ESVM": VOTE, "RAM-ESVM, tuned": TEN_FOLD_VOTE} | RIVAL
    return [
        Paragraph(
            "Jackknife rows use fixed settings, with tuning off. Rows marked 10-fold are those for "
            "which 2,614 literal refits would be slow."
        ),
        Heading("Table 1: features", 3),
        table(measured, claims, FEATURES, SHOWN, "SVM on"),
        Heading("Table 2: classifiers", 3),
        table(measured, claims, classifiers("psednc"), SHOWN, "On PseDNC"),
        table(measured, claims, classifiers("motifs"), SHOWN, "On motifs"),
        Notes(["scikit-learn's classifiers stand in for WEKA's, and its decision tree for J48."]),
        Heading("Table 3: the vote and its members", 3),
        table(measured, claims, MEMBERS | {"RAM-ESVM": VOTE}, SHOWN),
        Heading("Table 4: against M6A-HPCS", 3),
        table(measured, claims, versus, SHOWN),
        Heading("Diagnostic: whole-set fitting", 3),
        Paragraph(
            "Motifs and propensities are learned from labels. Learning them from all windows "
            "before splitting lets each test label into its own features. Cells hold 10-fold ACC % "
            "(MCC); RAM-ESVM and SVM-motif have tuning off. With shuffled labels there is "
            "nothing to learn, so all that exceeds 50% is the leak."
        ),
        _diagnostic(measured),
        Figure(LEAK, "Accuracy on S51 with and without whole-set fitting"),
        Notes(
            [
                "A published figure that is reached only this way is consistent with whole-set "
                "fitting. That is no proof: we have not seen these methods' programs.",
                "These runs never enter a leaderboard.",
            ]
        ),
    ]


def drawings(measured: Measurements) -> list[Drawing]:
    accuracies = {
        name: [measured.rows.get(way, {}).get("acc") for way in three_ways(run)]
        for name, run in IN_FOLD.items()
    }
    return [Drawing(LEAK, _leak_bars, list(accuracies.items()), (9, 5))]


def _leak_bars(canvas: "matplotlib.figure.Figure", methods: list[Any]) -> None:
    """The bars start at 50%, which is what guessing reaches on these equal classes."""
    names, accuracies = zip(*methods, strict=True)
    axes, places = canvas.subplots(), np.arange(len(names))
    for turn, percents in enumerate(100 * np.array(accuracies, float).T):
        bars = axes.barh(
            places + 0.27 * (turn - 1), percents - 50, 0.25, 50, color=(BLUE, ORANGE, GREY)[turn]
        )
        bars.set_label(WAYS[turn])
        axes.bar_label(bars, [f"{value:.1f}" for value in percents], padding=3, fontsize=9)
    axes.axvline(50, color="black", linewidth=0.8)
    axes.set_yticks(places, names)
    axes.set(xlabel="Accuracy on S51 in %, where guessing gives 50", ylim=(len(names) - 0.5, -0.5))
    axes.margins(x=0.08)
    axes.grid(axis="y", visible=False)
    canvas.legend(loc="outside upper right", ncols=len(WAYS))


def _diagnostic(measured: Measurements) -> Table:
    def cell(run: Run) -> str:
        row = measured.rows.get(run, {})
        return f"{figure('acc', row.get('acc'))} ({figure('mcc', row.get('mcc'))})"

    rows = [[name, *map(cell, three_ways(run))] for name, run in IN_FOLD.items()]
    return Table(["Method", *WAYS], rows)
