"""Comparing entries over several datasets by their ranks (Demšar 2006)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bench.scoring.statistics import ALPHA, Floats

FEWEST_DATASETS = 5  # with fewer, the tests' approximations do not hold


@dataclass(frozen=True)
class Friedman:
    """The test of whether all entries rank alike."""

    statistic: float
    p_value: float


def ranks(values: ArrayLike) -> Floats:
    """(datasets, entries): 1 for each dataset's highest value. Ties share their ranks."""
    table = np.asarray(values, float)
    own, other = table[:, :, None], table[:, None, :]
    return (other > own).sum(axis=2) + ((other == own).sum(axis=2) + 1) / 2


def mean_ranks(values: ArrayLike) -> Floats:
    return ranks(values).mean(axis=0)


def friedman(values: ArrayLike) -> Friedman:
    """From (datasets, entries), corrected for ties."""
    from scipy.special import chdtrc

    centred = ranks(values)
    entries = centred.shape[1]
    centred -= (entries + 1) / 2
    if not centred.any():
        return Friedman(0, 1)
    statistic = (entries - 1) * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)
    return Friedman(float(statistic), float(chdtrc(entries - 1, statistic)))


def critical_difference(datasets: int, entries: int) -> float:
    """How far apart two mean ranks must be to differ, by Nemenyi's test of all pairs."""
    return _range_quantile(entries) * math.sqrt(entries * (entries + 1) / (12 * datasets))


def alike(ascending: ArrayLike, difference: float) -> list[tuple[int, int]]:
    """The first and last index of each longest run of mean ranks within `difference`."""
    means = np.asarray(ascending)
    lasts = np.searchsorted(means, means + difference, side="right") - 1
    return [
        (first, int(last))
        for first, last in enumerate(lasts)
        if last > first and (first == 0 or last > lasts[first - 1])
    ]


def _range_quantile(count: int) -> float:
    """The range that `count` standard normal values exceed with probability ALPHA.

    scipy.stats has it too, but takes longer to import than a page takes to write.
    """
    from scipy.special import ndtr

    highest, widths = np.linspace(-8, 8, 161), np.linspace(2, 9, 1401)
    density = np.exp(-(highest**2) / 2) / math.sqrt(2 * math.pi)
    others_within = (ndtr(highest) - ndtr(highest - widths[:, None])) ** (count - 1)
    probabilities = count * np.trapezoid(density * others_within, highest)
    return float(np.interp(1 - ALPHA, probabilities, widths))
