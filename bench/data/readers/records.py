"""The records of a FASTA file or a table, before anything is checked."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from bench.data.readers import tables
from bench.data.readers.label_words import label_values
from bench.errors import InputError
from bench.reference.fasta import content, fasta_records, is_fasta
from bench.reference.letters import LONGEST, SHORTEST, foreign_letter, resembles_sequence
from bench.text import quoted, read_lines

MAX_WINDOWS = 1_000_000
SEQUENCE_COLUMN = re.compile(r"(.+_)?(seq|sequence|window|fragment)s?(_(\d+_?)?(nt|bp))?|rna|dna")
ID_COLUMN = re.compile(r"(.+_)?id|identifier|name|header")


@dataclass(frozen=True)
class Records:
    """Names, sequences and others share one index: the number by which the user finds a record."""

    path: Path
    unit: str  # "record" or "row"
    names: pd.Series  # FASTA headers or an id column; "" where there is none
    sequences: pd.Series
    others: pd.DataFrame  # a table's remaining columns
    notes: tuple[str, ...] = ()

    def place(self, number: int) -> str:
        name = f" ({quoted(self.names[number])})" if self.names[number] else ""
        return f"{self.unit} {number}{name}"

    def only(self, numbers: pd.Index) -> "Records":
        kept = self.names.loc[numbers], self.sequences.loc[numbers], self.others.loc[numbers]
        return Records(self.path, self.unit, *kept, self.notes)


def read_records(path: Path, sheet: str | None) -> Records:
    if tables.is_workbook(path):
        return _from_rows(path, tables.sheet_rows(path, sheet, _has_sequence))
    lines = read_lines(path)
    if not is_fasta(lines):
        return _from_rows(path, tables.text_rows(path, lines, _has_sequence))
    pairs = list(islice(fasta_records(content(lines), str(path)), MAX_WINDOWS + 1))
    _check_count(path, len(pairs))
    table = pd.DataFrame(pairs, index=range(1, len(pairs) + 1), columns=["name", "sequence"])
    return Records(path, "record", table["name"], table["sequence"], table[[]])


def _has_sequence(row: tables.Row) -> bool:
    """Whether a cell is a sequence and nothing more, as it is under the right separator."""
    return any(resembles_sequence(cell) and cell.replace("-", "").isalpha() for cell in row)


def _from_rows(path: Path, rows: tables.Rows) -> Records:
    _check_count(path, len(rows) - 1)
    first = next((n for n, row in rows.items() if any(map(resembles_sequence, row))), None)
    if first is None:
        raise InputError(f"{path} holds no RNA or DNA windows{_why_none(rows)}")
    header, start = _header(rows, first)
    table = tables.frame(header, {number: row for number, row in rows.items() if number >= start})
    column = _sequence_column(path, table)
    table, notes = _without_margins(path, table, column)

    sequences = table.pop(column).str.replace(r"\s", "", regex=True)
    ids = sorted(filter(ID_COLUMN.fullmatch, table), key=lambda name: name != "id")
    if not header:  # take a column of distinct values for the ids; labels have three at most
        ids = [name for name in table if table[name].is_unique and len(table) > 3]
    names = table.pop(ids[0]).str.lstrip(">") if ids else pd.Series("", table.index)
    return Records(path, "row", names, sequences, table, notes)


def _header(rows: tables.Rows, first: int) -> tuple[tables.Row, int]:
    """The header, if there is one above the `first` sequence, and where the data starts."""
    above = [number for number in rows if number < first]
    wide = [number for number in above if len(rows[number]) >= len(rows[first]) - 1]
    for number in (*reversed(wide), *reversed(above)):
        if any(SEQUENCE_COLUMN.fullmatch(tables.column_name(cell)) for cell in rows[number]):
            return rows[number], number + 1
    # Under any other name, a header must be told from a first window that is invalid.
    column, model = next(pair for pair in enumerate(rows[first]) if resembles_sequence(pair[1]))
    for number in reversed(wide):
        cell = "".join(rows[number][column : column + 1])
        as_long = len(cell) == len(model) and " " not in cell and cell[0] != "#"
        if not (as_long or (len(cell) > 4 and not foreign_letter(cell))):
            return rows[number], first
        first = number
    return [], first


def _without_margins(
    path: Path, table: pd.DataFrame, column: str
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Without the units, totals and footnotes around the data. A gap within it is an error."""
    cells = table[column]
    prose = cells.str.contains(r"[\s:(\[]|^[Tt]otal$") & ~cells.map(resembles_sequence)
    data = (cells != "") & ~prose
    for name in table:  # a row with a label is a window, however broken
        data |= label_values(table[name][~data]).reindex(table.index).notna()
    inside = data.cummax() & data[::-1].cummax()[::-1]
    if inside.all():
        return table, ()
    skipped = table.index[~inside]
    note = f"{path.name}: skipped {len(skipped):,} row(s) with no sequence, from row {skipped[0]}."
    return table[inside], (note,)


def _sequence_column(path: Path, table: pd.DataFrame) -> str:
    shares = table.head(tables.OPENING_ROWS).map(resembles_sequence).mean()
    found = list(shares.index[shares >= shares.max() / 2])
    for narrower in (SEQUENCE_COLUMN.fullmatch, "sequence".__eq__):
        found = list(filter(narrower, found)) or found
    if len(found) > 1:
        raise InputError(
            f"{path} has sequences in several columns ({', '.join(found)}). "
            "Call the one to read 'sequence'."
        )
    return found[0]


def _why_none(rows: tables.Rows) -> str:
    for number, row in reversed(rows.items()):
        for cell in row:
            if len(cell) >= SHORTEST and cell.isalpha() and (cause := foreign_letter(cell)):
                return f": row {number} ({quoted(cell)}) {cause}"
    return f" of {SHORTEST} to {LONGEST:,} nt"


def _check_count(path: Path, count: int) -> None:
    if count > MAX_WINDOWS:
        raise InputError(f"{path} holds more than the limit of {MAX_WINDOWS:,} windows")
