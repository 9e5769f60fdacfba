"""Protocols: how windows are dealt into folds, and all else in which protocols differ."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from bench.data.dataset import Dataset, Numbers, Rows, linked
from bench.errors import InputError

DEFAULT_FOLDS = 10
HOLDOUT_SHARES = 5  # one of them is tested
NEVER_TESTED = -1


@dataclass(frozen=True)
class Protocol:
    name: str
    title: str  # as it follows "The evaluation uses"; "{folds}" stands for their number
    deal: Callable[[Dataset, int, Generator], Numbers]  # gives each window's fold
    takes_folds: bool = False  # whether the user chooses their number
    # A fold is too small to rank within. Scores are then pooled over the folds and entries are
    # ranked by their calls; refits are batched, and timed before all of them are run.
    tiny_folds: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)  # for the predictors that have them
    note: str = ""  # for the leaderboard


def _holdout(dataset: Dataset, folds: int, random: Generator) -> Numbers:
    if dataset.is_test.any():
        _require(dataset, 1, "a training part", ~dataset.is_test)
        _require(dataset, 1, "a test part", dataset.is_test)
        return np.where(dataset.is_test, 0, NEVER_TESTED)
    _require(dataset, HOLDOUT_SHARES, "an 80/20 split")
    return np.where(_cross_validation(dataset, HOLDOUT_SHARES, random) == 0, 0, NEVER_TESTED)


def _cross_validation(dataset: Dataset, folds: int, random: Generator) -> Numbers:
    """Shuffle each class, and deal one after the other round the folds, unless there are groups."""
    _require(dataset, folds, f"{folds} folds (--folds)")
    if dataset.groups.max() + 1 < len(dataset):
        kind = "distinct windows" if dataset.genes is None else "genes"
        return _by_group(dataset, dataset.groups, kind, folds, random)
    fold_of = np.empty(len(dataset), np.int64)
    order = np.lexsort((random.random(len(dataset)), dataset.labels))
    fold_of[order] = np.arange(len(dataset)) % folds
    return fold_of


def _grouped(dataset: Dataset, folds: int, random: Generator) -> Numbers:
    from bench.data.similarity import similar_groups  # which imports scipy

    _require(dataset, folds, f"{folds} folds (--folds)")
    groups = similar_groups(dataset.codes)
    if dataset.genes is not None:
        groups = linked(groups, dataset.groups)
    return _by_group(dataset, groups, "groups of similar windows", folds, random)


def _jackknife(dataset: Dataset, folds: int, random: Generator) -> Numbers:
    """Each window is left out in turn, together with its copies and its gene."""
    if min(len(np.unique(dataset.groups[dataset.labels == label])) for label in (0, 1)) < 2:
        raise InputError(
            f"{dataset.name} has too few windows for the jackknife: each class needs two that "
            "are neither copies of each other nor in one gene"
        )
    return dataset.groups


def _by_group(
    dataset: Dataset, group_of: Numbers, kind: str, folds: int, random: Generator
) -> Numbers:
    """Give each group, largest first, to the fold that is shortest of the group's classes."""
    counts = np.zeros((group_of.max() + 1, 2))
    np.add.at(counts, (group_of, dataset.labels), 1)
    shares = counts / counts.sum(axis=0)
    held = np.zeros((folds, 2))
    fold_of_group = np.empty(len(counts), np.int64)
    for group in np.lexsort((random.random(len(counts)), -shares.sum(axis=1))):
        fold = fold_of_group[group] = (held @ shares[group]).argmin()
        held[fold] += shares[group]
    if not held.all():
        negative, positive = np.count_nonzero(counts, axis=0)
        advice = " Use fewer --folds." if min(negative, positive) > 1 else ""
        raise InputError(
            f"{dataset.name} has too few {kind} for {folds} folds that each hold both classes: "
            f"its positives lie in {positive:,} and its negatives in {negative:,}.{advice}"
        )
    return fold_of_group[group_of]


def _require(dataset: Dataset, least: int, purpose: str, among: Rows = slice(None)) -> None:
    negatives, positives = np.bincount(dataset.labels[among], minlength=2)
    if min(negatives, positives) < least:
        raise InputError(
            f"{dataset.name} has too few windows for {purpose}: {positives:,} positive and "
            f"{negatives:,} negative, where each class needs at least {least:,}"
        )


HOLDOUT = Protocol("holdout", "one held-out test part", _holdout)
CV = Protocol("cv", "stratified {folds}-fold cross-validation", _cross_validation, takes_folds=True)
JACKKNIFE = Protocol(
    "jackknife",
    "the jackknife",
    _jackknife,
    tiny_folds=True,
    settings={"tune": False},  # a search inside each of thousands of folds would take days
    note="The jackknife is ranked by MCC. Its AUC and AUPRC pool scores from different fits, "
    "which biases them downward, and it has no matched AUC.",
)
GROUPED = Protocol(
    "grouped",
    "{folds}-fold cross-validation that keeps similar windows together",
    _grouped,
    takes_folds=True,
)
PROTOCOLS = {protocol.name: protocol for protocol in (HOLDOUT, CV, JACKKNIFE, GROUPED)}
