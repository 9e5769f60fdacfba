"""Estimates with their uncertainty.

An estimate carries each window's influence on it. Its variance is the sum of their squares, and
that of a paired difference follows by subtracting two influences. For AUC this is DeLong's method.
"""

import math
from dataclasses import dataclass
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

    @property
    def error(self) -> float:
        return float(np.linalg.norm(self.influence))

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
    margin = z * float(np.linalg.norm(first.influence - second.influence))
    return difference, difference - margin, difference + margin


def wilson(successes: float, trials: float) -> Interval:
    """Wilson's 95% bounds for a rate."""
    middle = (successes + Z**2 / 2) / (trials + Z**2)
    margin = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return max(middle - margin, 0), min(middle + margin, 1)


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
    won, opponents, compared = np.zeros(len(scores)), np.zeros(len(scores)), []
    for rows in members(folds, len(scores)):
        for part in members(None if strata is None else np.asarray(strata)[rows], len(rows)):
            won[rows[part]], opponents[rows[part]] = _duels(
                positive[rows[part]], scores[rows[part]]
            )
        if opponents[rows].any():
            compared.append(rows[opponents[rows] > 0])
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


def _duels(positive: NDArray[np.bool_], scores: Floats) -> tuple[Floats, Floats]:
    """For each window, its pairs that are in the right order, and all its pairs."""
    won, opponents = np.empty(len(scores)), np.empty(len(scores))
    for side, signed in ((positive, scores), (~positive, -scores)):
        others = np.sort(signed[~side])
        below, through = (np.searchsorted(others, signed[side], end) for end in ("left", "right"))
        won[side], opponents[side] = (below + through) / 2, len(others)
    return won, opponents
