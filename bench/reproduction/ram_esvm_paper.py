"""The tables and conclusions of the RAM-ESVM paper, and what whole-set fitting does on S51."""

from dataclasses import replace

from bench.report.document import Block, Heading, Notes, Paragraph, Table
from bench.report.figures import Drawing
from bench.reproduction.claims import Claim
from bench.reproduction.runs import Measurements, Run
from bench.reproduction.tables import figure, judge, table

TITLE = "RAM-ESVM (Chen, Xing and Zou 2017) and other methods on S51"
DATASET = "S51"
DATASETS = (DATASET,)
METHODS = ("ram-esvm", "m6a-hpcs", "ram-npps", "targetm6a")  # that `runs` has in ten folds
SHOWN = ("sen", "spe", "acc", "mcc")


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
        Notes(
            [
                "A published figure that is reached only this way is consistent with whole-set "
                "fitting. That is no proof: we have not seen these methods' programs.",
                "These runs never enter a leaderboard.",
            ]
        ),
    ]


def drawings(measured: Measurements) -> list[Drawing]:
    return []


def _diagnostic(measured: Measurements) -> Table:
    def cell(run: Run) -> str:
        row = measured.rows.get(run, {})
        return f"{figure('acc', row.get('acc'))} ({figure('mcc', row.get('mcc'))})"

    header = [
        "Method",
        "Fitted inside each fold",
        "Fitted on all windows first",
        "The same, labels shuffled",
    ]
    return Table(header, [[name, *map(cell, three_ways(run))] for name, run in IN_FOLD.items()])
