"""Where the data comes from, as one value, and the datasets that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from bench.data.built_in import read_built_in
from bench.data.cards import DEMO, GROUPS, card_names
from bench.data.combining import joined, tested_on
from bench.data.dataset import Dataset
from bench.data.demo import simulate
from bench.data.readers import Reading, distinct, read_labelled, read_pair
from bench.errors import InputError, choose

Origin: TypeAlias = str | Path | pd.DataFrame | Dataset  # a str is a built-in's name or a file's
Origins: TypeAlias = Origin | Sequence[Origin] | None


@dataclass(frozen=True, eq=False)
class Source:
    """The datasets of one command.

    Parameters
    ----------
    datasets
        Built-in names, groups such as "core", labelled files, tables or datasets. With none and
        no `pos`, "demo".
    pos, neg
        One more dataset, as a file for each class.
    test
        What to test every dataset on, in place of its own test part.
    part
        "train" keeps only the training part of each dataset.
    reading
        How the user's files are read.
    data_dir
        A mirror of the built-in datasets.
    """

    datasets: Origins = None
    pos: str | Path | None = None
    neg: str | Path | None = None
    test: Origin | None = None
    part: str | None = None
    reading: Reading = field(default_factory=Reading)
    data_dir: str | Path | None = None

    @classmethod
    def of(cls, datasets: "Origins | Source" = None, **options: Any) -> "Source":
        """From the options as users give them, with those of `Reading` among the others."""
        if isinstance(datasets, Source):
            return replace(datasets, **options)
        reading = {name: options.pop(name) for name in vars(Reading()) if name in options}
        return cls(datasets, **{"reading": Reading(**reading), **options})

    def load(self) -> list[Dataset]:
        """The datasets, under distinct names."""
        if (self.pos is None) != (self.neg is None):
            raise InputError("--pos and --neg go together: give both, or neither")
        origins = resolve(self.datasets) or ([DEMO] if self.pos is None else [])
        datasets = [self._dataset(origin) for origin in origins]
        if self.pos is not None and self.neg is not None:
            pos, neg = (Path(file).expanduser() for file in (self.pos, self.neg))
            datasets.append(self._from_class_files(pos, neg))
        datasets = _named_apart(datasets)
        if self.part and choose(self.part, ("train", "all"), "part") == "train":
            datasets = [_training_part(dataset) for dataset in datasets]
        if self.test is None:
            return datasets
        origin, *others = resolve(self.test)
        if others:
            raise InputError("--test takes one dataset or file")
        (tested,) = _named_apart([self._dataset(origin)])
        return [tested_on(dataset, tested) for dataset in datasets]

    def _dataset(self, origin: Origin) -> Dataset:
        if isinstance(origin, Dataset):
            return origin
        if isinstance(origin, str):
            return self._built_in(origin)
        windows, notes = read_labelled(origin, self.reading)
        is_file = isinstance(origin, Path)
        if windows["label"].nunique() == 1:
            raise InputError(
                f"{origin if is_file else 'the table'} holds one class only: all {len(windows):,} "
                f"windows are {'positive' if windows['label'].any() else 'negative'}. "
                "For a file per class, use --pos and --neg."
            )
        return (
            _from_file(origin, windows, notes)
            if is_file
            else Dataset("table", windows, notes=notes)
        )

    def _built_in(self, name: str) -> Dataset:
        if name == DEMO:
            return simulate().as_built_in()
        windows, card = read_built_in(name, self.data_dir)
        defects = tuple(card.defects.values())
        dataset = Dataset(name, windows, card.credit, defects=defects, settings=card.settings)
        return dataset.as_built_in()

    def _from_class_files(self, pos: Path, neg: Path) -> Dataset:
        read = read_pair(pos, neg, self.reading)
        positives, negatives = _from_file(pos, *read[0]), _from_file(neg, *read[1])
        return joined(f"{positives.name}+{negatives.name}", positives, negatives)


def resolve(origins: Origins) -> list[Origin]:
    """Each origin once: a built-in's exact name as a str, a file as a Path, the rest as it is."""
    listed = [origins] if isinstance(origins, Origin) else origins or []
    found: dict[object, Origin] = {}
    for origin in listed:
        if not isinstance(origin, Origin):
            raise InputError(f"a dataset is a name, a file or a DataFrame, not {type(origin)}")
        if isinstance(origin, Dataset | pd.DataFrame):
            found[id(origin)] = origin
        elif isinstance(origin, Path) or _means_file(origin):
            path = Path(origin).expanduser()
            found.setdefault(path.resolve(), path)
        else:
            name = choose(origin, _known_names(), "dataset")
            found |= {member: member for member in GROUPS.get(name, [name])}
    return list(found.values())


def _known_names() -> list[str]:
    return [DEMO, *GROUPS, *card_names()]


def _is_known(name: str) -> bool:
    return name.lower() in map(str.lower, _known_names())


def _means_file(name: str) -> bool:
    return not _is_known(name) and (any(mark in name for mark in "./\\") or Path(name).is_file())


def _from_file(path: Path, windows: pd.DataFrame, notes: tuple[str, ...]) -> Dataset:
    name = Path(path.name.removesuffix(".gz")).stem
    return Dataset(name, windows, notes=notes, files=(path.resolve(),))


def _named_apart(datasets: list[Dataset]) -> list[Dataset]:
    """A user's data never takes a built-in's name, or its results would pass for that one's."""
    names = distinct(
        f"{one.name}-file"
        if _is_known(one.name) and not (one.built_in or one.simulated)
        else one.name
        for one in datasets
    )
    return [
        dataset if name == dataset.name else dataset.subset(slice(None), name=name)
        for dataset, name in zip(datasets, names, strict=True)
    ]


def _training_part(dataset: Dataset) -> Dataset:
    if not dataset.is_test.any():
        return dataset
    notes = (*dataset.notes, f"Only the training part of {dataset.name} is used.")
    return dataset.subset(~dataset.is_test, name=f"{dataset.name}-train", notes=notes)
