"""The records of a FASTA file, a table or a DataFrame, before anything is checked."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import pandas as pd
from pandas.api.types import is_numeric_dtype

from bench.data.dataset import OPTIONAL_COLUMNS
from bench.data.readers import tables
from bench.data.readers.cells import as_text
from bench.data.readers.layout import has_sequence, sequence_column, window_table, without_margins
from bench.errors import InputError
from bench.reference.fasta import content, fasta_records, is_fasta
from bench.text import quoted, read_lines

MAX_WINDOWS = 1_000_000
ID_COLUMN = re.compile(r"(.+_)?id|identifier|name|header")
# Other programs' names for them. Unread, they would let a gene lie on both sides of a split.
GROUP_COLUMNS = {
    "gene": ("gene_id", "geneid", "ensembl_gene_id", "gene_name", "gene_symbol"),
    "transcript": ("transcript_id", "ensembl_transcript_id", "tx_id", "transcript_name"),
}
FRAME = "the DataFrame"  # stands for a file's path in messages


@dataclass(frozen=True)
class Records:
    """The columns are indexed by the number by which the user finds a record."""

    source: str  # the file's path
    unit: str  # "record" or "row"
    all_names: pd.Series  # FASTA headers or an id column, also of dropped records; "" for none
    sequences: pd.Series
    optional: pd.DataFrame  # those of the OPTIONAL_COLUMNS that a table has
    others: pd.DataFrame  # its remaining columns, among which the labels and the split may be
    notes: tuple[str, ...] = ()

    @cached_property
    def names(self) -> pd.Series:
        return self.all_names.loc[self.sequences.index]

    @property
    def name(self) -> str:
        """The source without its folder, for notes, which end up on published pages."""
        return Path(self.source).name

    def place(self, number: int) -> str:
        """How a message points to one record."""
        name = f" ({quoted(self.names[number])})" if self.names[number] else ""
        return f"{self.unit} {number}{name}"

    def without(self, numbers: list[int], note: str) -> "Records":
        return replace(
            self,
            sequences=self.sequences.drop(numbers),
            optional=self.optional.drop(numbers),
            others=self.others.drop(numbers),
            notes=(*self.notes, note),
        )


def read_records(source: str | Path | pd.DataFrame, sheet: str | None) -> Records:
    """The content decides the format, whatever the file is called."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    path = Path(source)
    if tables.is_workbook(path):
        grid = tables.sheet_grid(path, sheet, has_sequence)
    else:
        lines = read_lines(path)
        if is_fasta(lines):
            return _from_fasta(str(path), lines)
        grid = tables.text_grid(path, lines, has_sequence)
        del lines  # as large as the file
    _check_count(str(path), len(grid) - 1)
    return _from_table(str(path), window_table(str(path), grid))


def _from_fasta(source: str, lines: list[str]) -> Records:
    pairs = list(islice(fasta_records(content(lines), source), MAX_WINDOWS + 1))
    _check_count(source, len(pairs))
    table = pd.DataFrame(pairs, range(1, len(pairs) + 1), ["name", "sequence"], dtype=object)
    no_columns = table[[]]
    return Records(source, "record", table["name"], table["sequence"], no_columns, no_columns)


def _from_frame(frame: pd.DataFrame) -> Records:
    """Rows are counted from 1. Numbers stay numbers, and a named index counts as a column."""
    _check_count(FRAME, len(frame))
    named_index = any(frame.index.names) and frame.columns.intersection(frame.index.names).empty
    frame = frame.reset_index(drop=not named_index)
    columns = [cells if is_numeric_dtype(cells) else as_text(cells) for _, cells in frame.items()]
    names = tables.column_names([str(name) for name in frame.columns])
    table = pd.DataFrame(dict(zip(names, columns, strict=True)), copy=False)
    return _from_table(FRAME, table.set_axis(range(1, len(table) + 1)))


def _from_table(source: str, table: pd.DataFrame) -> Records:
    has_header = not all(map(tables.is_unnamed, table))
    column = sequence_column(source, table)
    table, margins = without_margins(table, column)
    notes = []
    if len(margins):
        skipped = f"{len(margins):,} row(s) with no sequence, from row {margins[0]}"
        notes.append(f"{Path(source).name}: skipped {skipped}.")

    unspaced = ["".join(cell.split()) for cell in table.pop(column).tolist()]
    sequences = pd.Series(unspaced, table.index, dtype=object)
    names = pd.Series("", table.index, dtype=object)
    for name, spellings in GROUP_COLUMNS.items():
        if name not in table and (other := next((s for s in spellings if s in table), None)):
            table[name] = table[other]
    if id_column := _id_column(table, has_header):
        names = as_text(table.pop(id_column)).str.lstrip(">")
    optional = [name for name in OPTIONAL_COLUMNS if name in table]
    others = table.drop(columns=optional)
    return Records(source, "row", names, sequences, table[optional], others, tuple(notes))


def _id_column(table: pd.DataFrame, has_header: bool) -> str | None:
    if has_header:
        return "id" if "id" in table else next(filter(ID_COLUMN.fullmatch, table), None)
    # Labels have three values at most, so more than three that all differ are ids.
    return next((name for name in table if len(table) > 3 and table[name].is_unique), None)


def _check_count(source: str, count: int) -> None:
    if count > MAX_WINDOWS:
        raise InputError(f"{source} holds more than the limit of {MAX_WINDOWS:,} windows")
