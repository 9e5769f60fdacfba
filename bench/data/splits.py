"""Protocols: in which fold each window is tested."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.data.dataset import Dataset
from bench.errors import InputError, choose

PROTOCOLS = ("holdout", "cv", "jackknife", "grouped")
DEFAULT_FOLDS = 10
HOLDOUT_SHARES = 5  # one of them is tested
NEVER_TESTED = -1

Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Split:
    """Fold k tests the windows with ``fold_of == k`` and trains on all the others."""

    protocol: str
    count: int
    fold_of: Numbers


def split(
    dataset: Dataset, protocol: str | None = None, folds: int | None = None, seed: int = 0
) -> Split:
    """By default the dataset's own split where it has one, else stratified cross-validation.

    `cv`, `grouped` and `jackknife` use all windows. `folds` applies to the first two.
    """
    has_split = dataset.is_test.any()
    protocol = choose(protocol or ("holdout" if has_split else "cv"), PROTOCOLS, "protocol")
    folds = DEFAULT_FOLDS if folds is None else folds
    if folds < 2:
        raise InputError(f"cross-validation needs at least 2 folds, not {folds}")
    random = np.random.default_rng(seed)

    if protocol == "holdout" and has_split:
        _require(dataset, 1, "a training part", ~dataset.is_test)
        _require(dataset, 1, "a test part", dataset.is_test)
        return Split(protocol, 1, np.where(dataset.is_test, 0, NEVER_TESTED))
    if protocol == "holdout":
        _require(dataset, HOLDOUT_SHARES, "an 80/20 split")
        shares = _stratified(dataset.labels, HOLDOUT_SHARES, random)
        return Split(protocol, 1, np.where(shares == 0, 0, NEVER_TESTED))
    if protocol == "jackknife":
        _require(dataset, 2, "the jackknife")
        return Split(protocol, len(dataset), np.arange(len(dataset)))
    _require(dataset, folds, f"{folds} folds (--folds)")
    if protocol == "cv":
        return Split(protocol, folds, _stratified(dataset.labels, folds, random))
    return Split(protocol, folds, _grouped(dataset, folds, random))


def _require(
    dataset: Dataset, least: int, purpose: str, among: NDArray[np.bool_] | slice = slice(None)
) -> None:
    negatives, positives = np.bincount(dataset.labels[among], minlength=2)
    if min(negatives, positives) < least:
        raise InputError(
            f"{dataset.name} has too few windows for {purpose}: {positives:,} positive and "
            f"{negatives:,} negative, where each class needs at least {least:,}"
        )


def _stratified(labels: Numbers, folds: int, random: np.random.Generator) -> Numbers:
    """Shuffle each class, and deal one after the other round the folds."""
    fold_of = np.empty(len(labels), np.int64)
    fold_of[np.lexsort((random.random(len(labels)), labels))] = np.arange(len(labels)) % folds
    return fold_of


def _grouped(dataset: Dataset, folds: int, random: np.random.Generator) -> Numbers:
    """Give each group, largest first, to the fold that is shortest of the group's classes."""
    from bench.data.similarity import similar_groups

    group_of = similar_groups(dataset.codes)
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
        raise InputError(
            f"{dataset.name} has too few groups of similar windows for {folds} folds that each "
            f"hold both classes: its positives lie in {positive:,} and its negatives in "
            f"{negative:,}. Use fewer --folds."
        )
    return fold_of_group[group_of]
