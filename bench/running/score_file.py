"""Scores made elsewhere, on exported folds, as an entrant."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from bench.console import note
from bench.data.dataset import Dataset, Rows
from bench.data.readers import label_values, read_table
from bench.data.readers.cells import as_numbers
from bench.data.splits import Split
from bench.errors import InputError
from bench.files import digest
from bench.running.entrant import Entrant, Scores

EXPORTED_ID = r"w[0-9a-f]{16}"


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoreFile(Entrant):
    """A table with `id` and `score`, and perhaps `call` and `fold`, for every tested window."""

    kind = "score file"
    trains = False

    path: Path
    table: pd.DataFrame | None = None  # read by `on`, and indexed by the dataset's rows

    def on(self, split: Split) -> Self:
        table = _by_row(self.path, read_table(self.path, columns=("id", "score")), split)
        found = pd.DataFrame({"score": as_numbers(table["score"])})
        unfit = ~np.isfinite(found["score"])
        _refuse(self.path, table["id"][unfit], "has scores that are not finite. Their ids are")
        if "fold" in table:
            moved = table["id"][as_numbers(table["fold"]) != split.fold_of[table.index]]
            problem = "has other folds than this run. Use the options of the export. The ids are"
            _refuse(self.path, moved, problem)
        if "call" in table and self.threshold is not None:
            note(f"The threshold replaces the call column of {self.path}.")
        elif "call" in table:
            found["call"] = label_values(table["call"])
            unread = table["id"][found["call"].isna()]
            _refuse(self.path, unread, "has calls that are not 1 or 0. Their ids are")
        return replace(self, table=found.reindex(range(len(split.dataset))))

    @property
    def identity(self) -> str:
        assert self.table is not None
        return digest(self.kind, self.table.to_dict("list"))

    def with_threshold(self, threshold: float | None) -> Self:
        return replace(self, threshold=threshold)

    def score(self, model: Any, dataset: Dataset, rows: Rows) -> Scores:
        assert self.table is not None
        calls = self.table["call"].to_numpy()[rows] if "call" in self.table else None
        return self.table["score"].to_numpy()[rows], calls

    def facts(self, split: Split) -> dict[str, Any]:
        return super().facts(split) | {"file": self.path.name}


def opaque_ids(dataset: Dataset) -> list[str]:
    """The ids that `export` writes. They say nothing of a window, and fit no other dataset."""
    return [
        f"w{hashlib.sha256(f'{dataset.checksum} {row}'.encode()).hexdigest()[:16]}"
        for row in range(len(dataset))
    ]


def _by_row(path: Path, table: pd.DataFrame, split: Split) -> pd.DataFrame:
    """The table indexed by the dataset's rows. It has each tested one, once."""
    dataset, given = split.dataset, table["id"]
    _refuse(path, map(str, table.index[given == ""]), "has no id in these rows")
    exported = given.str.fullmatch(EXPORTED_ID).any() and not given.isin(dataset.ids).any()
    if not (exported or _ids_identify(split)):
        raise InputError(
            f"{path}: the windows of {dataset.name} have no ids of their own, so these scores "
            "could be another dataset's. Score the files that `export` writes, and keep its ids."
        )
    ids = np.array(opaque_ids(dataset), object) if exported else dataset.ids
    tested = np.flatnonzero(split.is_tested)
    rows = given.map({ids[row]: row for row in tested})
    hint = " Were they exported from other data, or with other options?" * bool(exported)
    unknown = f"has unknown ids, which this run on {dataset.name} does not test.{hint} The ids are"
    _refuse(path, given[rows.isna()], unknown)
    _refuse(path, given[rows.duplicated()], "has repeated ids")
    unscored = ids[np.setdiff1d(tested, rows)]
    _refuse(path, unscored, "must score every test window, and is missing ids")
    return table.set_index(rows.to_numpy(int))


def _ids_identify(split: Split) -> bool:
    """Not where reading made them up: window1, window1_2, or pos, pos_2 from one header."""
    ids = pd.Series(split.dataset.ids)
    stems = ids.str.replace(r"_\d+$", "", regex=True)
    headers = stems.where(stems.isin(ids), ids)[split.is_tested]
    made_up = headers.str.fullmatch(r"window\d+").all() or headers.nunique() <= 2
    return split.dataset.built_in or not made_up


def _refuse(path: Path, ids: Iterable[str], problem: str) -> None:
    if listed := list(dict.fromkeys(ids)):
        more = f" and {len(listed) - 5:,} more" if len(listed) > 5 else ""
        raise InputError(f"{path} {problem}: {', '.join(listed[:5])}{more}")
