"""Tiny fits that find a bad setting before the long work starts.

Only a predictor knows which values it takes, and it says so only when it is fitted.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from bench.data.protocols import NEVER_TESTED
from bench.data.splits import Split
from bench.running.entrant import Entrant
from bench.running.trials import Trial

OF_EACH_CLASS = 20  # training windows


def rehearsals(trials: Iterable[Trial]) -> list[tuple[Entrant, Split]]:
    """Each entry that has settings to try, with its last split of each kind."""
    found = {
        # With context, a predictor may read other settings than without.
        (entrant.label, trial.split.dataset.has_context): (entrant, trial.split)
        for trial in trials
        for entrant in _with_each_value(trial.entrant)
        if not all(isinstance(value, bool) for value in entrant.chosen.values())
    }
    return list(found.values())


def sample(split: Split) -> Split:
    """A few of the first fold's training windows to fit, and two of them again to score."""
    training = split.training_rows(0)
    labels = split.dataset.labels[training]
    rows = np.concatenate([training[labels == label][:OF_EACH_CLASS] for label in (0, 1)])
    fold_of = np.append(np.full(len(rows), NEVER_TESTED), [0, 0])
    return Split(split.dataset.subset(np.append(rows, rows[[0, -1]])), split.protocol, fold_of)


def _with_each_value(entrant: Entrant) -> Iterator[Entrant]:
    """As few untuned entrants as hold every value of its grid."""
    plain = replace(entrant, tune={}, inspect=None)
    for turn in range(max(map(len, entrant.tune.values()), default=1)):
        yield plain.with_settings(**{n: v[turn % len(v)] for n, v in entrant.tune.items()})
