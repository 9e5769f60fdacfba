"""From a name, a file, a pair of files or a table to a dataset."""

from typing import Any

from bench.data.dataset import Dataset
from bench.data.source import Origin, Origins, Source
from bench.errors import InputError


def load_datasets(sources: Origins | Source = None, **options: Any) -> list[Dataset]:
    """The options are the fields of `Source`, with `sheet` and `skip_invalid` for `reading`."""
    return Source.of(sources, **options).load()


def load_dataset(source: Origin | Source | None = None, **options: Any) -> Dataset:
    """One dataset, from a name, a file or a DataFrame with `sequence` and `label`.

    The options are `pos`, `neg`, `test`, `part`, `sheet`, `skip_invalid` and `data_dir`, and mean
    what they do on the command line.
    """
    first, *others = load_datasets(source, **options)
    if others:
        raise InputError(f"this takes one dataset, and got {len(others) + 1}")
    return first
