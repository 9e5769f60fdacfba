"""A dataset: one validated table that cannot change."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.errors import InputError, choose
from bench.files import digest
from predictors.context import CONTEXT_COLUMNS
from predictors.registry import REGISTRY
from predictors.sequences import Codes, central_motifs, decode, encode

REQUIRED_COLUMNS = ("id", "sequence", "label", "part")
PLACE_COLUMNS = ("transcript", "gene", "position", "chromosome")
OUTCOME_COLUMNS = ("level", "coverage")  # measured with the label, so no predictor sees them
OPTIONAL_COLUMNS = (*PLACE_COLUMNS, *CONTEXT_COLUMNS, *OUTCOME_COLUMNS)

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Rows = Mask | Numbers | slice


class _PrivateTable:
    """A dataclass field that checks the table that it is given, and hands out only copies.

    The sequences are kept as codes alone, since they are most of a dataset's size.
    """

    def __set__(self, dataset: "Dataset", table: pd.DataFrame) -> None:
        vars(dataset).update(_table=_checked(table), codes=_encoded(table["sequence"]))

    def __get__(self, dataset: "Dataset | None", owner: type | None = None) -> pd.DataFrame:
        if dataset is None:
            raise AttributeError  # which tells the dataclass that there is no default
        table = dataset._table.copy()
        table.insert(1, "sequence", decode(dataset.codes))
        return table


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled windows of one odd length.

    `windows` is a copy of the table. Its columns are `id` (unique), `sequence` (over ACGU and N),
    `label` (1 or 0), `part` ("train" or "test"; all "train" where no split is given), and any of
    `OPTIONAL_COLUMNS`. To change it, make a new dataset: ``bench.load_dataset(edited_table)``.
    """

    name: str
    windows: _PrivateTable = _PrivateTable()
    credit: str = ""
    simulated: bool = False
    notes: tuple[str, ...] = ()  # what loading did (cropped, dropped); leaderboards repeat them
    defects: tuple[str, ...] = ()  # a sentence for each known defect on the card
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by predictor name
    separate_test: bool = False  # the test part is another dataset, and must not be pooled
    files: tuple[Path, ...] = ()  # the user's, which no output may replace
    built_in: bool = field(default=False, init=False)  # a card's table, or a part of one
    codes: Codes = field(init=False)
    _table: pd.DataFrame = field(init=False)  # all but the sequences

    def __post_init__(self) -> None:
        for predictor in self.settings:
            if (meant := choose(predictor, REGISTRY, f"predictor in {self.name}")) != predictor:
                raise InputError(f"{self.name} has settings for {predictor}: write {meant}")

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} windows of {self.length} nt>"

    def column(self, name: str) -> NDArray[Any] | None:
        """One column's values, or None if the table lacks it."""
        return _read_only(self._table[name].to_numpy()) if name in self._table else None

    def subset(self, rows: Rows, **changes: Any) -> Self:
        """Some of the windows, with any changed fields. It is built in if this one is."""
        table = self._table.iloc[rows].reset_index(drop=True)
        return self._with(_table=table, codes=_read_only(self.codes[rows]), **changes)

    def without_parts(self) -> Self:
        """With every window in the training part, so that a split is drawn anew."""
        return self.as_part("train")

    def as_part(self, part: str) -> Self:
        """With every window in that part, "train" or "test"."""
        return self._with(_table=self._table.assign(part=part))

    def as_built_in(self) -> Self:
        """`dataclasses.replace` drops this mark, so an edited copy cannot pass for a built-in."""
        return self._with(built_in=True)

    def _with(self, **changes: Any) -> Self:
        """A copy that needs no second check, and shares no cached value."""
        other = object.__new__(type(self))
        kept = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "windows"}
        vars(other).update(kept, **changes)
        return other

    @cached_property
    def ids(self) -> NDArray[np.object_]:
        return _read_only(self._table["id"].to_numpy(object))

    def sequences(self, rows: Rows = slice(None)) -> NDArray[np.object_]:
        return np.array(decode(self.codes[rows]), object)

    @cached_property
    def labels(self) -> Numbers:
        return _read_only(self._table["label"].to_numpy(np.int64))

    @cached_property
    def is_test(self) -> Mask:
        return _read_only((self._table["part"] == "test").to_numpy(bool))

    @property
    def length(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def motifs(self) -> NDArray[np.str_]:
        """Each window's central 5-mer."""
        return _read_only(np.array(central_motifs(self.codes)))

    @property
    def shared_motifs(self) -> list[str]:
        """The central 5-mers that both classes have. At any other, the 5-mer gives the label."""
        shared = np.intersect1d(self.motifs[self.labels == 1], self.motifs[self.labels == 0])
        return [motif for motif in shared.tolist() if "N" not in motif]

    @cached_property
    def has_context(self) -> bool:
        return bool(self._table.filter(CONTEXT_COLUMNS).notna().any(axis=None))

    @property
    def context(self) -> pd.DataFrame | None:
        """`context_columns`, or None if no context is known."""
        return self.context_columns() if self.has_context else None

    def context_columns(self) -> pd.DataFrame:
        """All the context columns, NaN where unknown."""
        return self._table.reindex(columns=CONTEXT_COLUMNS)

    @cached_property
    def genes(self) -> NDArray[np.object_] | None:
        """Each window's gene, or else its transcript; "" where neither is known."""
        genes = np.full(len(self), "", object)
        for name in ("transcript", "gene"):
            if (stated := self.column(name)) is not None:
                genes = np.where(stated != "", stated, genes)
        return _read_only(genes) if (genes != "").any() else None

    @cached_property
    def copies(self) -> Numbers:
        """A number for each window, which it shares with the identical ones."""
        hashes = [hashlib.blake2b(row.tobytes(), digest_size=16).digest() for row in self.codes]
        return _read_only(pd.factorize(np.array(hashes, object))[0])

    @cached_property
    def groups(self) -> Numbers:
        """A number for each window, shared by those that are not independent evidence.

        These are the windows of one gene, and identical windows. A published set of windows keeps
        its few copies apart, as its papers do, so that their figures can be repeated.
        """
        if self.genes is None:
            return _read_only(np.arange(len(self))) if self.built_in else self.copies
        groups = linked(self.copies, numbered(self.genes))
        if (transcripts := self.column("transcript")) is not None:  # some rows may lack the gene
            groups = linked(groups, numbered(transcripts))
        return _read_only(groups)

    @cached_property
    def checksum(self) -> str:
        if self._table.filter(OPTIONAL_COLUMNS).columns.empty:
            windows = self.windows  # as in the first release, so that its results stay paired
            return digest([windows[name].tolist() for name in REQUIRED_COLUMNS])
        contents: dict[str, Any] = {"sequence": np.ascontiguousarray(self.codes)}
        for name, column in self._table.items():
            if pd.api.types.is_numeric_dtype(column):  # a NaN's bytes depend on where it arose
                contents[str(name)] = column.to_numpy(float, na_value=np.inf).tobytes()
            else:
                contents[str(name)] = "\n".join(column.tolist()).encode()
        return digest({name: hashlib.sha256(one).hexdigest() for name, one in contents.items()})


def numbered(names: NDArray[np.object_]) -> Numbers:
    """A number for each name. An empty name is unknown, and gets a number of its own."""
    numbers = pd.factorize(names)[0]
    return np.where(names == "", len(names) + np.arange(len(names)), numbers)


def linked(first: Numbers, second: Numbers) -> Numbers:
    """The groups in which neither grouping is divided, numbered from 0."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    second = first.max() + 1 + second
    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(second.max() + 1,) * 2)
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]


def _checked(table: pd.DataFrame) -> pd.DataFrame:
    if missing := [name for name in REQUIRED_COLUMNS if name not in table]:
        raise InputError(f"a dataset's table needs the columns {', '.join(missing)}")
    table = table.filter((*REQUIRED_COLUMNS, *OPTIONAL_COLUMNS)).drop(columns="sequence")
    table = table.reset_index(drop=True).copy()
    if not table["id"].is_unique:
        raise InputError("a dataset's ids must differ from each other")
    for name, allowed in (("label", [1, 0]), ("part", ["train", "test"])):
        if not table[name].isin(allowed).all():
            raise InputError(f"a dataset's {name} is {allowed[0]} or {allowed[1]} in every row")
    for name in table.filter(("id", "transcript", "gene", "chromosome")):
        table[name] = table[name].astype(str).fillna("")
    return table.astype({"label": np.int64})


def _encoded(sequences: pd.Series) -> Codes:
    try:
        codes = encode(sequences.tolist())
    except (TypeError, ValueError) as error:
        raise InputError(f"a dataset's sequences cannot be read: {error}") from None
    if codes.shape[1] % 2 == 0:
        raise InputError(f"windows of {codes.shape[1]} nt have no central base")
    return _read_only(codes)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
