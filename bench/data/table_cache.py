"""Tables that took long to build, kept as plain arrays so that reading them runs no code."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from bench.files import replacing

VERSIONS_KEPT = 3  # in a folder, so that two installed releases do not undo each other's work
WORDS = ".words"  # a text column is stored as numbers, and the words that they stand for


def cached_table(path: Path, build: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """The table at `path`. If it is missing or damaged, it is built and, if possible, kept."""
    try:
        return _read(path)
    except (OSError, BadZipFile, EOFError, ValueError):
        table = build()
    with suppress(OSError):  # a cache that cannot be written costs only time
        _write(path, table)
        by_age = sorted(path.parent.glob(f"*{path.suffix}"), key=lambda one: one.stat().st_mtime)
        for outdated in by_age[:-VERSIONS_KEPT]:
            outdated.unlink()
    return table


def _write(path: Path, table: pd.DataFrame) -> None:
    arrays = {}
    for column, cells in table.items():
        if is_numeric_dtype(cells):
            arrays[column] = cells.to_numpy()
        else:
            arrays[column], words = pd.factorize(cells)
            arrays[column + WORDS] = np.frombuffer("\n".join(words).encode(), np.uint8)
    with replacing(path) as scratch, scratch.open("wb") as handle:
        np.savez(handle, **arrays)


def _read(path: Path) -> pd.DataFrame:
    with path.open("rb") as handle, np.load(handle) as arrays:
        columns = {name: arrays[name] for name in arrays if not name.endswith(WORDS)}
        for name in columns:
            if name + WORDS in arrays:
                words = arrays[name + WORDS].tobytes().decode().split("\n")
                columns[name] = np.array(words, object)[columns[name]]
    return pd.DataFrame(columns)
