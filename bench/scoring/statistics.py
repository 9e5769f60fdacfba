"""Estimates with their uncertainty.

An estimate carries each window's influence on it. Its variance is the sum of their squares, and
that of a paired difference follows by subtracting two influences. For AUC this is DeLong's method.
Windows of one group, such as a gene, are not independent: their influences are added up first.
"""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Interval = tuple[float, float]

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float  # NaN where it is undefined
    influence: Floats  # (windows,)
    lowest: float = 0  # the measure runs from here to 1
    groups: NDArray[np.integer] | None = None  # (windows,)

    def grouped(self, groups: NDArray[np.integer] | None) -> "Estimate":
        return replace(self, groups=groups)

    @property
    def error(self) -> float:
        return math.sqrt(np.sum(self.influence**2) * design_effect(self.influence, self.groups))

    @property
    def interval(self) -> Interval:
        """95%, symmetric on the logit scale so that it stays inside the measure's range."""
        span = 1 - self.lowest
        share = (self.value - self.lowest) / span
        if not 0 < share < 1:
            return self.value, self.value
        spread = math.exp(min(Z * self.error / span / (share * (1 - share)), 700))
        low, high = (share / (share + (1 - share) * factor) for factor in (spread, 1 / spread))
        return self.lowest + span * low, self.lowest + span * high


def gap(first: Estimate, second: Estimate, comparisons: int = 1) -> tuple[float, float, float]:
    """First less second on the same windows, with a Bonferroni-corrected 95% interval."""
    difference = first.value - second.value
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / comparisons)
    margin = z * replace(first, influence=first.influence - second.influence).error
    return difference, difference - margin, difference + margin


def design_effect(influence: Floats, groups: NDArray[np.integer] | None) -> float:
    """The factor by which groups raise a variance. Few groups can show less than 1 by chance."""
    if groups is None or not influence.any():
        return 1
    numbers = np.unique(groups, return_inverse=True)[1]
    totals = np.bincount(numbers, influence)
    bessel = len(totals) / max(len(totals) - 1, 1)
    return max(float(bessel * np.sum(totals**2) / np.sum(influence**2)), 1)


def wilson(successes: float, trials: float) -> Interval:
    """Wilson's 95% bounds for a rate."""
    middle = (successes + Z**2 / 2) / (trials + Z**2)
    margin = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return max(float(middle - margin), 0), min(float(middle + margin), 1)


def auc_error(area: float, positives: int, negatives: int) -> float:
    """From the AUC alone (Hanley and McNeil 1982), with the classes alike (Newcombe 2006)."""
    shared = ((positives + negatives) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
    return math.sqrt(area * (1 - area) * (1 + shared) / (positives * negatives))


def members(groups: ArrayLike | None, size: int) -> list[NDArray[np.intp]]:
    """The rows of each group; without groups, all rows are one."""
    if groups is None:
        return [np.arange(size)]
    order = np.argsort(groups, kind="stable")
    _, starts = np.unique(np.asarray(groups)[order], return_index=True)
    return np.split(order, starts[1:])


def auc(
    labels: ArrayLike,
    scores: ArrayLike,
    folds: ArrayLike | None = None,
    strata: ArrayLike | None = None,
) -> Estimate:
    """The share of positive-negative pairs in the right order, ties counting half.

    Pairs are compared within a fold, and the folds averaged: scores from different fits are not
    comparable. With `strata`, only pairs from one stratum count.
    """
    positive, scores = np.asarray(labels) == 1, np.asarray(scores, float)
    stratum_of = np.zeros(len(scores), int)
    for key in (folds, strata):
        if key is not None:
            numbers = np.unique(np.asarray(key), return_inverse=True)[1]
            stratum_of = stratum_of * (numbers.max(initial=0) + 1) + numbers
    won, opponents = _duels(positive, scores, stratum_of)
    compared = [rows[opponents[rows] > 0] for rows in members(folds, len(scores))]
    compared = [rows for rows in compared if len(rows)]
    influence = np.zeros(len(scores))
    if not compared:
        return Estimate(math.nan, influence)

    values = [won[rows].sum() / opponents[rows].sum() for rows in compared]
    mean = float(np.mean(values))
    for rows, value in zip(compared, values, strict=True):
        peers = np.bincount(positive[rows])[positive[rows].astype(int)]
        # The only window of its class cannot differ from its own fold's value.
        deviation = won[rows] - np.where(peers > 1, value, mean) * opponents[rows]
        bessel = np.sqrt(peers / np.maximum(peers - 1, 1))
        influence[rows] = bessel * deviation / (opponents[rows].sum() / 2)
    return Estimate(mean, influence / len(values))


def _duels(
    positive: NDArray[np.bool_], scores: Floats, stratum_of: NDArray[np.integer]
) -> tuple[Floats, Floats]:
    """For each window, its pairs that are in the right order, and all its pairs."""
    # One number orders the windows by stratum, and then by score.
    floor = np.unique(stratum_of, return_inverse=True)[1] * len(scores)
    keys = floor + np.unique(scores, return_inverse=True)[1]
    won, opponents = np.empty(len(scores)), np.empty(len(scores))
    for side in (positive, ~positive):
        others = np.sort(keys[~side])
        first, last = (np.searchsorted(others, floor[side] + n) for n in (0, len(scores)))
        below, through = (np.searchsorted(others, keys[side], end) for end in ("left", "right"))
        middle = (below + through) / 2
        won[side] = middle - first if side is positive else last - middle
        opponents[side] = last - first
    return won, opponents
