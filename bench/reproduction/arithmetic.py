"""Whether any confusion matrix on a test set gives a claim's figures.

On a given test set, a confusion matrix is two counts: the true positives and the true negatives.
No figure falls when the true negatives rise. So for every count of true positives at once,
bisection finds the fewest true negatives that lift all figures to their lower bounds. If a figure
is above its upper bound even there, no matrix with that many true positives fits.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bench.reproduction.figures import NAMES, Figure
from bench.scoring.statistics import Floats
from bench.text import listing

COUNTED = ("acc", "sen", "spe", "mcc", "f1", "precision")  # what a confusion matrix decides
POSSIBLE, IMPOSSIBLE, NOT_CHECKED = "possible", "impossible", "not checked"


@dataclass(frozen=True)
class Arithmetic:
    verdict: str
    reason: str  # in whole sentences


def check(figures: Mapping[str, Figure], positives: int, negatives: int) -> Arithmetic:
    counted = {metric: figure for metric, figure in figures.items() if metric in COUNTED}
    if not counted:
        return Arithmetic(NOT_CHECKED, "None of the figures follows from a confusion matrix.")
    test_set = f"{positives:,} positives and {negatives:,} negatives"
    if matrix := fitting_matrix(counted, positives, negatives):
        return Arithmetic(
            POSSIBLE,
            f"On {test_set}, {matrix[0]:,} true positives and {matrix[1]:,} true negatives would "
            f"give the quoted {_names(counted)}.",
        )
    return Arithmetic(
        IMPOSSIBLE,
        f"No confusion matrix on {test_set} gives the quoted {_names(counted)} within the "
        f"rounding. {_nearest_explanation(counted, positives, negatives)}",
    )


def fitting_matrix(
    figures: Mapping[str, Figure], positives: int, negatives: int
) -> tuple[int, int] | None:
    """True positives and true negatives that give all the figures, if any do."""
    tp = np.arange(positives + 1.0)

    def values(metric: str, tn: Floats) -> Floats:
        return _metric(metric, tp, tn, negatives - tn, positives - tp)

    def high_enough(tn: Floats) -> np.ndarray:
        return np.all([values(metric, tn) >= f.low for metric, f in figures.items()], axis=0)

    fewest, most = np.zeros_like(tp), np.full_like(tp, negatives)
    while (fewest < most).any():
        middle = (fewest + most) // 2
        enough = high_enough(middle)
        most = np.where(enough, middle, most)
        fewest = np.where(enough, fewest, np.minimum(middle + 1, most))
    low_enough = np.all([values(metric, most) <= f.high for metric, f in figures.items()], axis=0)
    fitting = np.flatnonzero(high_enough(most) & low_enough)
    if not len(fitting):
        return None
    typical = fitting[len(fitting) // 2]
    return int(typical), int(most[typical])


def _metric(metric: str, tp: Floats, tn: Floats, fp: Floats, fn: Floats) -> Floats:
    """A figure for many matrices at once. What is 0 / 0 is 0, as programs report it."""
    if metric == "mcc":
        above, below = tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    else:
        above, wrong = {
            "acc": (tp + tn, fp + fn),
            "sen": (tp, fn),
            "spe": (tn, fp),
            "f1": (2 * tp, fp + fn),
            "precision": (tp, fp),
        }[metric]
        below = above + wrong
    return above / np.maximum(below, 1)


def _nearest_explanation(figures: dict[str, Figure], positives: int, negatives: int) -> str:
    def fit(some: dict[str, Figure]) -> bool:
        return bool(some and fitting_matrix(some, positives, negatives))

    if fit({metric: replace(f, rounding=2 * f.rounding) for metric, f in figures.items()}):
        return "One does if the last digits were cut off or rounded twice."
    causes = "a misprint, a mean over several runs, or a test set other than this one"
    odd = [m for m in figures if fit({other: f for other, f in figures.items() if other != m})]
    if len(odd) == 1:
        return f"One gives all but the {_names(odd)}. The cause may be {causes}."
    return f"The cause may be {causes}."


def _names(metrics: Iterable[str]) -> str:
    return listing([NAMES[metric] for metric in metrics])
