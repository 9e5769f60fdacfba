"""The tables, figures and conclusions of the m6AGE paper."""

from typing import TYPE_CHECKING, Any

from bench.drawing import BLUE, ORANGE
from bench.report.document import Block, Figure, Heading, Notes, Paragraph
from bench.report.figures import Drawing, plot_curves
from bench.reproduction.claims import Claim
from bench.reproduction.runs import Measurements, Run
from bench.reproduction.tables import judge, quoted_figure, table
from bench.scoring.metrics import curves
from predictors.registry import CONTROLS, REGISTRY

if TYPE_CHECKING:
    import matplotlib.figure

TITLE = "m6AGE (Wang et al. 2021)"
BALANCED = ("A101", "A25", "H41")
DATASETS = (*BALANCED, "S21")
METHODS = ("m6age", "m6a-hpcs", "targetm6a", "ram-npps", "m6apred-el", "deepm6aseq")
WINDOW_CONTROLS = tuple(name for name in CONTROLS if not REGISTRY[name].needs_context)
CLASSIFIERS = ("random-forest", "logistic-regression", "decision-tree")
ADDED_CLASSIFIERS = ("lightgbm", "xgboost")
SHOWN = ("acc", "mcc", "sen", "spe", "auc")
IMBALANCED = ("sen", "spe", "f1", "mcc", "auc")
ROC, IMPORTANCES = "figures/m6age-roc.png", "figures/m6age-importances.png"


def m6age(dataset: str) -> Run:
    return Run(dataset, "m6age")


def methods(dataset: str, names: tuple[str, ...] = METHODS + WINDOW_CONTROLS) -> dict[str, Run]:
    return {name: Run(dataset, name) for name in names}


def classifiers(
    dataset: str, names: tuple[str, ...] = CLASSIFIERS + ADDED_CLASSIFIERS
) -> dict[str, Run]:
    return {"catboost": m6age(dataset)} | {n: m6age(dataset).using(classifier=n) for n in names}


def ablation(dataset: str) -> dict[str, Run]:
    return {
        f"{dataset} with the graph": m6age(dataset),
        f"{dataset} without": m6age(dataset).using(graph=False),
    }


IMBALANCE = {"weights": m6age("S21")} | {
    mode: m6age("S21").using(imbalance=mode) for mode in ("undersample", "smote", "none")
}


def runs() -> list[Run]:
    groups = [*map(methods, DATASETS), *map(classifiers, BALANCED), *map(ablation, DATASETS)]
    return [run for group in (*groups, IMBALANCE) for run in group.values()]


def conclusions(measured: Measurements, claims: list[Claim]) -> list[str]:
    found = [
        f"m6AGE beats the five earlier methods on {d}: "
        + judge(measured, m6age(d), methods(d, METHODS), "auc")
        for d in DATASETS
    ]
    found += [
        f"CatBoost is the best of the paper's classifiers on {d}: "
        + judge(measured, m6age(d), classifiers(d, CLASSIFIERS), "auc")
        for d in BALANCED
    ]
    for claim in (c for c in claims if "graph_share" in c.figures and c.run in measured.rows):
        share = measured.rows[claim.run]["graph_share"]
        verdict = "supported" if claim.matches("graph_share", share) else "not supported"
        without = {"sequence features alone": claim.run.using(graph=False)}
        found.append(
            f"The graph gives {quoted_figure(claim, 'graph_share')} of the top 20 features on "
            f"{claim.run.dataset}: {verdict} ({share:.0%}). That it improves the model: "
            + judge(measured, claim.run, without, "auc")
        )
    return found


def sections(measured: Measurements, claims: list[Claim]) -> list[Block]:
    blocks: list[Block] = [Heading("Table 1: against existing predictors", 3)]
    blocks += [table(measured, claims, methods(d), SHOWN, d) for d in BALANCED]
    blocks += [
        Heading("Table 2: the imbalanced S21", 3),
        table(measured, claims, methods("S21"), IMBALANCED, "S21"),
        Paragraph("m6AGE on S21 under each --imbalance setting:"),
        table(measured, claims, IMBALANCE, IMBALANCED, "Imbalance"),
        Heading("Figures 2 and 3: ROC curves", 3),
        Figure(ROC, "ROC curves on A101, A25, H41 and S21"),
        Heading("Table 3: other classifiers on m6AGE's features", 3),
        *(table(measured, claims, classifiers(d), SHOWN, d) for d in BALANCED),
        Notes(["LightGBM and XGBoost are not in the paper's table."]),
        Heading("Figure 4: the 20 most important features", 3),
        Figure(IMPORTANCES, "CatBoost's feature importances, graph embeddings in orange"),
        Notes(["Positions count from the central A. A dot in a pair stands for any base."]),
        Heading("Ablation: without the graph", 3),
    ]
    both = {name: run for d in DATASETS for name, run in ablation(d).items()}
    return [*blocks, table(measured, claims, both, ("acc", "mcc", "auc", "graph_share"), "m6AGE")]


def drawings(measured: Measurements) -> list[Drawing]:
    rocs = {
        dataset: [
            {
                "predictor": name,
                "auc": measured.rows[run]["auc"],
                "curves": curves(measured.results[run].scores),
            }
            for name, run in methods(dataset).items()
            if run in measured.rows
        ]
        for dataset in DATASETS
    }
    tops = {
        d: measured.results[m6age(d)].run["details"]["top_features"]
        for d in DATASETS
        if m6age(d) in measured.rows
    }
    return [Drawing(ROC, _rocs, rocs, (10, 9)), Drawing(IMPORTANCES, _importances, tops, (11, 9.5))]


def _rocs(canvas: "matplotlib.figure.Figure", by_dataset: dict[str, Any]) -> None:
    for axes, (dataset, rows) in zip(canvas.subplots(2, 2).flat, by_dataset.items(), strict=False):
        labels = [f"{row['predictor']}  {row['auc']:.3f}" for row in rows]
        lines = plot_curves(axes, rows, "roc")
        axes.legend(lines, labels, loc="lower right", fontsize=9, handlelength=3, frameon=True)
        axes.set_title(dataset)


def _importances(canvas: "matplotlib.figure.Figure", by_dataset: dict[str, Any]) -> None:
    for axes, (dataset, top) in zip(canvas.subplots(2, 2).flat, by_dataset.items(), strict=False):
        colours = [ORANGE if feature["graph"] else BLUE for feature in top]
        axes.barh([f["name"] for f in top], [f["importance"] for f in top], color=colours)
        axes.set_title(
            f"{dataset}: {colours.count(ORANGE)} of {len(top)} from the graph (orange)", size=10
        )
        axes.set(xlabel="Importance, %", ylim=(len(top) - 0.4, -0.6))
        axes.grid(axis="y", visible=False)
