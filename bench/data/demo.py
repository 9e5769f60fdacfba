"""Simulated windows with a planted signal: for trying the suite offline, tests and benchmarks."""

import numpy as np
import pandas as pd

from bench.data.cards import DEMO
from bench.data.dataset import Dataset
from predictors.sequences import BASES, centre, decode

DRACH = ("AGU", "AG", "A", "C", "ACU")
PATTERN_REACH = 10  # nt from the centre
PAIR_REACH = 20
PATTERN_RATE = 0.25
PAIR_RATE = 0.22
FOLLOWER = np.array([3, 2, 0, 1], np.uint8)  # AU, CG, GA and UC: each base follows one other


def simulate(
    windows: int = 600,
    length: int = 41,
    seed: int = 0,
    *,
    positives: float = 0.5,
    test: float = 0.25,
    signal: float = 1.0,
) -> Dataset:
    """Random windows around a DRACH centre, where only the positives' flanks hold a signal.

    The signal has two parts, so that both families of predictors find it: a preferred base at
    each position, and four preferred dinucleotides anywhere. Both use all bases equally, which
    leaves nothing for the controls. `positives` and `test` are shares of the windows, and
    `signal` scales how often a base is planted. The defaults give the `demo` dataset.
    """
    random = np.random.default_rng(seed)
    order = np.arange(windows)
    sites = round(windows * positives)
    labels = order < sites
    is_test = np.where(labels, order < sites * test, order - sites < (windows - sites) * test)

    codes = random.integers(4, size=(windows, length), dtype=np.uint8)
    for column, letters in zip(centre(codes, 5).T, DRACH, strict=True):
        column[:] = random.choice([BASES.index(letter) for letter in letters], windows)
    for position in range(1, length):
        distance = abs(position - length // 2)
        if 2 < distance <= PAIR_REACH:
            paired = labels & (random.random(windows) < signal * PAIR_RATE)
            codes[paired, position] = FOLLOWER[codes[paired, position - 1]]
        if 2 < distance <= PATTERN_REACH:
            planted = labels & (random.random(windows) < signal * PATTERN_RATE)
            codes[planted, position] = distance % 4

    shuffled = random.permutation(windows)
    table = pd.DataFrame(
        {
            "id": [f"sim{number}" for number in order + 1],
            "sequence": decode(codes[shuffled]),
            "label": labels[shuffled].astype(int),
            "part": np.where(is_test[shuffled], "test", "train"),
        }
    )
    return Dataset(DEMO, table, credit="Simulated, with a planted signal", simulated=True)
