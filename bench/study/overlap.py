"""Datasets that share windows, and so are not separate evidence."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from bench.data.building.placing import as_bytes
from bench.data.dataset import Dataset
from predictors.sequences import centre

NOTABLE_SHARE = 0.01  # of the smaller dataset


def overlap_notes(datasets: Sequence[Dataset]) -> list[str]:
    """Windows of different lengths are compared at the shorter one."""

    @cache
    def distinct(dataset: Dataset, length: int) -> set[bytes]:
        return set(as_bytes(centre(dataset.codes, length)))

    notes = []
    for first, second in combinations(datasets, 2):
        length = min(first.length, second.length)
        windows = distinct(first, length), distinct(second, length)
        shared, fewer = len(windows[0] & windows[1]), min(map(len, windows))
        if shared >= NOTABLE_SHARE * fewer:
            notes.append(
                f"{first.name} and {second.name} share {shared:,} windows of {length} nt, which "
                f"is {shared / fewer:.0%} of the smaller. Mean ranks and their tests count them "
                "as separate evidence, which they are not."
            )
    return notes
