"""A site list in memory, and what makes one of its rows a site."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.errors import InputError
from predictors.sequences import Codes, centre, encode

MIN_COVERAGE = 20
MIN_LEVEL = 10.0  # percent
NON_SITE_SHARE = 0.2  # a non-site lies below this share of the least level of a site
SITE_PROBABILITY, NON_SITE_PROBABILITY = 0.9, 0.1  # m6anet's
CENTRAL_BASES = 51  # by which a window is found; its ends may lie in an intron or another isoform


class Fate(IntEnum):
    """What becomes of a row. The first that applies counts."""

    OTHER_MODIFICATION = 0
    LOW_COVERAGE = 1
    NO_TRANSCRIPT = 2
    NOT_AN_A = 3
    NOT_DRACH = 4
    LOW_LEVEL = 5
    NON_SITE = 6
    SITE = 7


@dataclass(frozen=True)
class Thresholds:
    min_coverage: int = MIN_COVERAGE
    min_level: float | None = None  # percent; None is MIN_LEVEL where the list gives coverage

    def __post_init__(self) -> None:
        if self.min_level is not None and not 0 < self.min_level <= 100:
            raise InputError("--min-level is a percentage, above 0 and at most 100")
        if self.min_coverage < 1:
            raise InputError("--min-coverage is a number of reads, and at least 1")


@dataclass(frozen=True, eq=False)
class SiteList:
    """Rows that may be sites, either at coordinates or at the centres of windows.

    `rows` has the column `fate`, as far as the list alone can tell it, and perhaps the outcomes
    `level` (0 to 1) and `coverage`. Coordinates are `name`, `position` and perhaps `strand`.
    """

    name: str
    how_read: str  # in words
    rows: pd.DataFrame
    origins: tuple[int, ...] = (0,)  # the numbers that the list may give to the first base
    windows: Codes | None = None
    has_non_sites: bool = False  # otherwise a negative is only "not reported"


def from_coordinates(
    name: str, how_read: str, rows: pd.DataFrame, origins: tuple[int, ...], thresholds: Thresholds
) -> SiteList:
    """`rows` may also have the columns `is_m6a`, `probability` and `label`."""
    judged = {"probability", "label"} & set(rows) or {"level", "coverage"} <= set(rows)
    rows = rows.assign(fate=_fates(rows, thresholds))
    return SiteList(name, how_read, rows, origins, has_non_sites=bool(judged))


def from_windows(name: str, windows: pd.DataFrame) -> SiteList:
    """The positives of a labelled table. Its negatives were drawn by others' rules, and go."""
    positives = windows["sequence"][windows["label"] == 1]
    if positives.empty:
        raise InputError(f"{name} has no positive windows")
    rows = pd.DataFrame({"fate": np.full(len(positives), Fate.SITE, np.int8)})
    return SiteList(
        name, "as labelled windows", rows, windows=central_bases(encode(positives.tolist()))
    )


def central_bases(windows: Codes) -> Codes:
    return centre(windows, min(CENTRAL_BASES, windows.shape[1]))


def _fates(rows: pd.DataFrame, thresholds: Thresholds) -> NDArray[np.int8]:
    """Each rule overrides those above it. An empty cell never makes a site or a non-site."""
    fates = np.full(len(rows), Fate.SITE, np.int8)
    level_decides = {"level", "coverage"} <= set(rows) and not {"probability", "label"} & set(rows)
    least = (thresholds.min_level or (MIN_LEVEL if level_decides else 0)) / 100
    if "level" in rows:
        level = rows["level"].round(9)  # so that 7% is not below 0.07
        fates[(level == 0) | (level < round(least, 9))] = Fate.LOW_LEVEL
        if level_decides:
            fates[level.isna()] = Fate.LOW_LEVEL
            fates[level < round(least * NON_SITE_SHARE, 9)] = Fate.NON_SITE
    if "probability" in rows:
        fates[~(rows["probability"] >= SITE_PROBABILITY)] = Fate.LOW_LEVEL
        fates[rows["probability"] < NON_SITE_PROBABILITY] = Fate.NON_SITE
    if "label" in rows:
        fates[rows["label"] == 0] = Fate.NON_SITE
    if "coverage" in rows:
        fates[~(rows["coverage"] >= thresholds.min_coverage)] = Fate.LOW_COVERAGE
    if "is_m6a" in rows:
        fates[~rows["is_m6a"]] = Fate.OTHER_MODIFICATION
    return fates
