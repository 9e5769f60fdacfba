"""One dataset from two: a file for each class, or training on one and testing on the other."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bench.data.dataset import Dataset, numbered
from bench.data.readers import distinct
from bench.data.splits import split
from bench.errors import InputError


def joined(name: str, first: Dataset, second: Dataset) -> Dataset:
    """The windows of both, cropped around the centre to the shorter length."""
    length = min(first.length, second.length)
    tables, notes = [], [*first.notes, *second.notes]
    for side in (first, second):
        windows = side.windows
        if margin := (side.length - length) // 2:
            notes.append(f"{side.name} was centre-cropped from {side.length} to {length} nt.")
            windows["sequence"] = windows["sequence"].str[margin:-margin]
        tables.append(windows)
    windows = pd.concat(tables, ignore_index=True)
    return replace(
        first,
        name=name,
        windows=windows.assign(id=distinct(windows["id"].tolist())),
        notes=tuple(notes),
        files=first.files + second.files,
    )


def tested_on(training: Dataset, tested: Dataset) -> Dataset:
    """A dataset whose test part is `tested`.

    A built-in gives its test part, less the windows that also occur in training. A user's data
    counts whole, and nothing is removed from it. A published test part stays out of training
    then, since the user's file may well be a copy of it.
    """
    sides = (
        _as_part(training, "train", by_split=training.built_in and not tested.built_in),
        _as_part(tested, "test", by_split=tested.built_in),
    )
    dataset = replace(
        joined(f"{training.name}-tested-on-{tested.name}", *sides),
        credit="; ".join(dict.fromkeys(filter(None, [training.credit, tested.credit]))),
        simulated=training.simulated or tested.simulated,
        defects=tuple(f"{side.name}: {defect}" for side in sides for defect in side.defects),
        separate_test=True,
    )
    dataset = without_tested_genes(dataset)
    return without_copies(dataset) if tested.built_in else dataset


def without_tested_genes(dataset: Dataset) -> Dataset:
    """Less the training windows of the genes that are tested."""
    if dataset.genes is None:
        return dataset
    # One side may name its genes and the other only its transcripts, so those are compared first.
    tested = dataset.is_test
    for names in (dataset.column("transcript"), dataset.genes):
        if names is not None:
            numbers = numbered(names)
            tested = np.isin(numbers, numbers[tested])
    shared = tested & ~dataset.is_test
    return _without(dataset, shared, "train", "Training windows in the tested genes")


def without_copies(dataset: Dataset) -> Dataset:
    """Less the test windows that also occur in training."""
    copied = split(dataset).also_trained_on(dataset.copies)
    return _without(dataset, copied, "test", "Test windows that also occur in training")


def _without(dataset: Dataset, unwanted: np.ndarray, part: str, what: str) -> Dataset:
    if not unwanted.any():
        return dataset
    classes = [(dataset.is_test == (part == "test")) & (dataset.labels == c) for c in (1, 0)]
    positives, negatives = (f"{(unwanted & c).sum():,} of {c.sum():,}" for c in classes)
    counts = f"{positives} positives and {negatives} negatives"
    if not all((members & ~unwanted).any() for members in classes):
        raise InputError(
            f"cannot make {dataset.name}: at {dataset.length} nt, {counts} are {what.lower()}, "
            "and removing them empties a class"
        )
    return dataset.subset(~unwanted, notes=(*dataset.notes, f"{what} were removed: {counts}."))


def _as_part(dataset: Dataset, part: str, by_split: bool) -> Dataset:
    """The dataset's windows as one `part`: that part alone if `by_split` and it has a split."""
    if not dataset.is_test.any():
        return dataset.as_part(part)
    rows = dataset.is_test == (part == "test") if by_split else slice(None)
    said = (
        f"Only the {part} part of {dataset.name} is used."
        if by_split
        else f"All of {dataset.name} is used as the {part} part."
    )
    return dataset.subset(rows, notes=(*dataset.notes, said)).as_part(part)
