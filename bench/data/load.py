"""From a name, a file or a pair of files to a dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from bench.data.cards import CORE, DEMO, card_names, read_card
from bench.data.dataset import Dataset
from bench.data.demo import simulate
from bench.data.fetch import fetch
from bench.data.readers.windows import Reading, distinct, read_labelled
from bench.errors import InputError, choose

Source = str | Path | Dataset
Sources = Source | Sequence[Source] | None


def load_dataset(
    source: Source | None = None,
    *,
    pos: str | Path | None = None,
    neg: str | Path | None = None,
    test: Source | None = None,
    data_dir: str | Path | None = None,
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> Dataset:
    """One dataset. The arguments are those of `load_datasets`."""
    first, *others = load_datasets(
        source,
        pos=pos,
        neg=neg,
        test=test,
        data_dir=data_dir,
        sheet=sheet,
        skip_invalid=skip_invalid,
    )
    if others:
        raise InputError(f"this takes one dataset, and got {len(others) + 1}")
    return first


def load_datasets(
    sources: Sources = None,
    *,
    pos: str | Path | None = None,
    neg: str | Path | None = None,
    test: Source | None = None,
    data_dir: str | Path | None = None,
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> list[Dataset]:
    """Datasets under distinct names.

    Parameters
    ----------
    sources
        Built-in names, "core", labelled files or datasets. With none and no `pos`, "demo".
    pos, neg
        One more dataset, as a file for each class.
    test
        A name or a file to test every dataset on, in place of its own test part.
    data_dir
        A mirror of the built-in datasets.
    sheet, skip_invalid
        The sheet to read from a workbook, and whether to drop invalid windows.
    """

    def read(path: Path, label: int | None = None) -> Dataset:
        windows, notes = read_labelled(path, Reading(sheet, skip_invalid), label)
        return Dataset(Path(path.name.removesuffix(".gz")).stem, windows, notes=notes)

    def load(source: Source) -> Dataset:
        if isinstance(source, str):
            return _built_in(source, data_dir)
        return _with_both_classes(read(source), source) if isinstance(source, Path) else source

    if (pos is None) != (neg is None):
        raise InputError("--pos and --neg go together")
    chosen = resolve(sources) or ([DEMO] if pos is None else [])
    datasets = [load(source) for source in chosen]
    own = [isinstance(source, Path) for source in chosen]
    if pos is not None and neg is not None:
        positives, negatives = read(Path(pos), 1), read(Path(neg), 0)
        datasets.append(_joined(f"{positives.name}+{negatives.name}", positives, negatives))
        own.append(True)
    datasets = _named_apart(datasets, own)
    if test is None:
        return datasets

    target, *others = resolve(test)
    if others:
        raise InputError("--test takes one dataset or file")
    [tested] = _named_apart([load(target)], [isinstance(target, Path)])
    return [_tested_on(dataset, tested, isinstance(target, str)) for dataset in datasets]


def resolve(sources: Sources) -> list[Source]:
    """Each source once: a built-in's exact name as a str, a file as a Path, or a Dataset."""
    listed = [sources] if isinstance(sources, str | Path | Dataset) else sources or []
    known = [DEMO, "core", *card_names()]
    found: dict[Source, Source] = {}
    for source in listed:
        if isinstance(source, Dataset):
            found[source] = source
        elif isinstance(source, Path) or _means_file(source, known):
            path = Path(source).expanduser()
            found.setdefault(path.resolve(), path)
        else:
            name = choose(source, known, "dataset")
            found |= {member: member for member in (CORE if name == "core" else [name])}
    return list(found.values())


def _means_file(source: str, known: list[str]) -> bool:
    if source.lower() in map(str.lower, known):
        return False
    return any(mark in source for mark in "./\\") or Path(source).is_file()


def _built_in(name: str, data_dir: str | Path | None) -> Dataset:
    if name == DEMO:
        return simulate()
    card = read_card(name)
    parts = [
        read_labelled(fetch(name, file, data_dir))[0].assign(part=file.part) for file in card.files
    ]
    defects = tuple(card.defects.values())
    return Dataset(name, _stacked(parts), card.credit, defects=defects, settings=card.settings)


def _with_both_classes(dataset: Dataset, path: Path) -> Dataset:
    if dataset.labels.min() == dataset.labels.max():
        raise InputError(
            f"{path} holds one class only: all {len(dataset):,} windows are "
            f"{'positive' if dataset.labels[0] else 'negative'}. "
            "For a file per class, use --pos and --neg."
        )
    return dataset


def _named_apart(datasets: list[Dataset], own: list[bool]) -> list[Dataset]:
    """A user's file never takes a built-in's name, or its results would pass for that one's."""
    reserved = {name.lower() for name in (DEMO, "core", *card_names())}
    names = distinct(
        f"{dataset.name}-file" if is_own and dataset.name.lower() in reserved else dataset.name
        for dataset, is_own in zip(datasets, own, strict=True)
    )
    return [
        dataset if name == dataset.name else replace(dataset, name=name)
        for dataset, name in zip(datasets, names, strict=True)
    ]


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    windows = pd.concat(tables, ignore_index=True)
    return windows.assign(id=distinct(windows["id"].tolist()))


def _joined(name: str, first: Dataset, second: Dataset) -> Dataset:
    """The windows of both, cropped around the centre to the shorter length."""
    length = min(first.length, second.length)
    tables, notes = [], [*first.notes, *second.notes]
    for side in (first, second):
        if margin := (side.length - length) // 2:
            notes.append(f"{side.name} was centre-cropped from {side.length} to {length} nt.")
        cropped = side.windows["sequence"].str.slice(margin, margin + length)
        tables.append(side.windows.assign(sequence=cropped))
    return replace(first, name=name, windows=_stacked(tables), notes=tuple(notes))


def _as_part(dataset: Dataset, part: str, by_split: bool) -> Dataset:
    """The dataset's windows as one `part`: that part alone if `by_split` and it has a split."""
    windows, notes = dataset.windows, dataset.notes
    if by_split and dataset.is_test.any():
        windows = windows[windows["part"] == part]
        notes += (f"Only the {part} part of {dataset.name} is used.",)
    elif dataset.is_test.any():
        notes += (f"All of {dataset.name} is used as the {part} part.",)
    return replace(dataset, windows=windows.assign(part=part), notes=notes)


def _tested_on(training: Dataset, tested: Dataset, built_in: bool) -> Dataset:
    """A user's file counts whole, whatever split it states.

    Nothing is removed from a user's test file, so a published test part stays out of training
    then: the file may well be a copy of it.
    """
    keep_split = bool(training.credit) and not built_in
    sides = _as_part(training, "train", keep_split), _as_part(tested, "test", built_in)
    dataset = replace(
        _joined(f"{training.name}-tested-on-{tested.name}", *sides),
        credit="; ".join(dict.fromkeys(filter(None, [training.credit, tested.credit]))),
        simulated=training.simulated or tested.simulated,
        defects=tuple(f"{side.name}: {defect}" for side in sides for defect in side.defects),
    )
    return _without_overlap(dataset, training.name, tested.name) if built_in else dataset


def _without_overlap(dataset: Dataset, training: str, tested: str) -> Dataset:
    sequences = dataset.windows["sequence"]
    seen = dataset.is_test & sequences.isin(sequences[~dataset.is_test]).to_numpy()
    if not seen.any():
        return dataset
    classes = [dataset.is_test & (dataset.labels == label) for label in (1, 0)]
    positives, negatives = (f"{(seen & c).sum():,} of {c.sum():,}" for c in classes)
    counts = f"{positives} positives and {negatives} negatives"
    if not all((members & ~seen).any() for members in classes):
        raise InputError(
            f"cannot test {training} on {tested}: at {dataset.length} nt, {counts} of the test "
            "windows also occur in training, and removing them empties a class"
        )
    note = f"Test windows that also occur in training were removed: {counts}."
    windows = dataset.windows[~seen].reset_index(drop=True)
    return replace(dataset, windows=windows, notes=(*dataset.notes, note))
