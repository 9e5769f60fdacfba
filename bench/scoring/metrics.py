"""Every metric, computed here and nowhere else, from stored scores."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.typing import DataFrameGroupBy

from bench.scoring.statistics import Estimate, Floats, Interval, auc, design_effect, members, wilson

NEGATIVES_PER_SITE = 10
Integers = NDArray[np.integer]


def measure(scores: pd.DataFrame, pooled: bool = False) -> dict[str, float]:
    """Each metric with its 95% bounds (`auc`, `auc_low`, `auc_high`); NaN where undefined.

    `scores` has a row for each tested window, with `fold`, `label`, `motif` and `score`. It may
    have `call`; `transcript`, within which the matched AUC then pairs; `group`, a number shared by
    windows that are not independent; and `copied`, for those that also occur in training.

    Confusion counts are pooled over folds. Ranking metrics are averaged over folds, unless
    `pooled`, which folds too small to rank within need. Without calls, only those are given.
    """
    labels, values = scores["label"].to_numpy(), scores["score"].to_numpy()
    folds, groups = None if pooled else scores["fold"].to_numpy(), _groups(scores)
    ranking = scored_auc(scores, pooled)
    found = {
        "auc": (ranking.value, _auc_interval(ranking, labels)),
        "auprc": average_precision(labels, values, folds, groups),
    }
    if not pooled:
        matched = matched_auc(scores)
        shared = _strata(scores)["label"].transform("nunique") == 2
        found["matched_auc"] = matched.value, _auc_interval(matched, labels[shared])
    if "copied" in scores:
        unseen = scores[~scores["copied"]]
        fair = scored_auc(unseen, pooled)
        found["auc_without_copies"] = fair.value, _auc_interval(fair, unseen["label"].to_numpy())
    flat: dict[str, float] = {"n": len(scores)}
    if "call" in scores:
        calls = scores["call"].to_numpy()
        tn, fp, fn, tp = confusion(labels, calls)
        flat |= {"tp": tp, "tn": tn, "fp": fp, "fn": fn}
        correlation = mcc(labels, calls).grouped(groups)
        found |= {"mcc": (correlation.value, _mcc_interval(correlation, tp + tn, len(labels)))}
        found |= rates(labels, calls, groups)
    for name, (value, (low, high)) in found.items():
        flat |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return flat


def scored_auc(scores: pd.DataFrame, pooled: bool = False) -> Estimate:
    folds = None if pooled else scores["fold"].to_numpy()
    return auc(scores["label"], scores["score"], folds).grouped(_groups(scores))


def matched_auc(scores: pd.DataFrame) -> Estimate:
    strata = _strata(scores)
    matched = auc(scores["label"], scores["score"], scores["fold"], strata.ngroup())
    if "group" in scores and strata["group"].nunique().max() == 1:
        # Both windows of a pair carry its influence, which a gene with both would count twice.
        matched = replace(matched, influence=matched.influence / 2)
    return matched.grouped(_groups(scores))


def ranking_measure(scores: pd.DataFrame, pooled: bool = False) -> Estimate | None:
    """What entries are ranked and compared by: AUC or, if `pooled`, MCC, which needs calls."""
    if not pooled:
        return scored_auc(scores)
    if "call" not in scores:
        return None
    return mcc(scores["label"].to_numpy(), scores["call"].to_numpy()).grouped(_groups(scores))


def confusion(labels: Integers, calls: Integers) -> list[int]:
    """TN, FP, FN, TP."""
    return np.bincount(2 * labels + calls, minlength=4).tolist()


def rates(
    labels: Integers, calls: Integers, groups: Integers | None = None
) -> dict[str, tuple[float, Interval]]:
    right = labels == calls

    def rate(among: NDArray[np.bool_]) -> tuple[float, Interval]:
        value = float(right[among].mean())
        effect = design_effect((right - value) * among, groups)
        return value, wilson(right[among].sum() / effect, among.sum() / effect)

    sen, (sen_low, sen_high) = rate(labels == 1)
    spe, (spe_low, spe_high) = rate(labels == 0)
    # F1 rises with the rate TP / (TP + FP + FN), so that rate's bounds carry over.
    overlap, (low, high) = rate((labels == 1) | (calls == 1))
    return {
        "acc": rate(np.ones(len(labels), bool)),
        "sen": (sen, (sen_low, sen_high)),
        "spe": (spe, (spe_low, spe_high)),
        "f1": (2 * overlap / (1 + overlap), (2 * low / (1 + low), 2 * high / (1 + high))),
        "precision": (
            precision(sen, spe),
            (precision(sen_low, spe_low), precision(sen_high, spe_high)),
        ),
    }


def precision(sensitivity: float, specificity: float) -> float:
    """The share of calls that would be right with ten negatives for each site."""
    called = sensitivity + NEGATIVES_PER_SITE * (1 - specificity)
    return sensitivity / called if called else math.nan


def accuracy(labels: Integers, calls: Integers) -> Estimate:
    right = labels == calls
    return Estimate(float(right.mean()), (right - right.mean()) / len(right))


def mcc(labels: Integers, calls: Integers) -> Estimate:
    """Matthews' coefficient is Pearson's between label and call, and has its influence function."""
    if labels.std() == 0 or calls.std() == 0:
        return Estimate(0, np.zeros(len(labels)), lowest=-1)
    x, y = ((side - side.mean()) / side.std() for side in (labels, calls))
    value = float(np.clip(np.mean(x * y), -1, 1))
    return Estimate(value, (x * y - value * (x**2 + y**2) / 2) / len(labels), lowest=-1)


def operating_points(labels: Integers, scores: Floats) -> tuple[Floats, Floats]:
    """False and true positives at each distinct threshold, from the highest down."""
    order = np.argsort(-scores, kind="stable")
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    return np.cumsum(1 - labels[order])[last_of_tie], np.cumsum(labels[order])[last_of_tie]


def average_precision(
    labels: Integers, scores: Floats, folds: Integers | None, groups: Integers | None = None
) -> tuple[float, Interval]:
    """AUPRC, and its interval as a rate over the positives (Boyd, Eng and Page 2013)."""
    values, influence = [], np.zeros(len(labels))
    for rows in members(folds, len(labels)):
        fp, tp = operating_points(labels[rows], scores[rows])
        gained, called, precisions = np.diff(tp, prepend=0), tp + fp, tp / (tp + fp)
        values.append(np.sum(gained * tp / called) / tp[-1])
        # A window adds its own precision if it is a site, and moves that of every site below it.
        point = np.unique(-scores[rows], return_inverse=True)[1]
        raised, lowered = (np.cumsum((gained * p / called)[::-1])[::-1] for p in (1, precisions))
        own = precisions[point] - values[-1] + raised[point]
        influence[rows] = (labels[rows] * own - lowered[point]) / tp[-1]
    value = min(float(np.mean(values)), 1)
    positives = int(labels.sum()) / design_effect(influence, groups)
    return value, wilson(value * positives, positives)


def curves(scores: pd.DataFrame, pooled: bool = False) -> dict[str, list[float]]:
    """Sensitivity by false-positive rate and precision by recall, at 101 even steps."""
    labels, values = scores["label"].to_numpy(), scores["score"].to_numpy()
    steps, roc, precisions = np.linspace(0, 1, 101), [], []
    for rows in members(None if pooled else scores["fold"].to_numpy(), len(scores)):
        fp, tp = operating_points(labels[rows], values[rows])
        roc.append(np.interp(steps, np.append(0, fp / fp[-1]), np.append(0, tp / tp[-1])))
        precisions.append((tp / (tp + fp))[np.searchsorted(tp / tp[-1], np.maximum(steps, 1e-9))])
    return {
        "roc": np.mean(roc, axis=0).round(4).tolist(),
        "precision": np.mean(precisions, axis=0).round(4).tolist(),
    }


def _strata(scores: pd.DataFrame) -> DataFrameGroupBy:
    return scores.groupby(list(scores.filter(("fold", "transcript", "motif"))), dropna=False)


def _groups(scores: pd.DataFrame) -> Integers | None:
    return scores["group"].to_numpy() if "group" in scores else None


def _auc_interval(estimate: Estimate, labels: Integers) -> Interval:
    """A perfect order has no DeLong variance, yet is not certain: bound it as a rate."""
    if estimate.value not in (0, 1):
        return estimate.interval
    independent_pairs = int(np.bincount(labels).min())
    return wilson(estimate.value * independent_pairs, independent_pairs)


def _mcc_interval(estimate: Estimate, right: int, windows: int) -> Interval:
    """The same for calls that are all right or all wrong, where MCC is 2 ACC - 1."""
    if 0 < right < windows:
        return estimate.interval
    low, high = wilson(right, windows)
    return min(2 * low - 1, estimate.value), max(2 * high - 1, estimate.value)
