"""The records of a FASTA file or a table, before anything is checked."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from bench.data.readers import tables
from bench.data.readers.fasta import content, fasta_records, is_fasta
from bench.data.readers.letters import foreign_letter, resembles_sequence
from bench.data.readers.text import quoted, read_lines
from bench.errors import InputError

MAX_WINDOWS = 1_000_000
SEQUENCE_COLUMN = re.compile(r"(.+_)?(seq|sequence|window|fragment)s?(_(\d+_?)?(nt|bp))?|rna|dna")
ID_COLUMN = re.compile(r"(.+_)?id|identifier|name|header")


@dataclass(frozen=True)
class Records:
    """The three members share one index: the number by which the user finds a record."""

    path: Path
    unit: str  # "record" or "row"
    names: pd.Series  # FASTA headers or an id column; "" where there is none
    sequences: pd.Series
    others: pd.DataFrame  # a table's remaining columns

    def place(self, number: int) -> str:
        name = f" ({quoted(self.names[number])})" if self.names[number] else ""
        return f"{self.unit} {number}{name}"

    def only(self, numbers: pd.Index) -> "Records":
        members = (member.loc[numbers] for member in (self.names, self.sequences, self.others))
        return Records(self.path, self.unit, *members)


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
    above = [number for number in rows if number < first]
    named = [n for n in above if any(map(SEQUENCE_COLUMN.fullmatch, _names(rows[n])))]
    full = [n for n in above if len(rows[n]) >= len(rows[first]) - 1]
    header = max([n for n in named if n in full] or named or full, default=0)
    start = header + 1 if header in named else first
    table = tables.frame(rows.get(header, []), {n: row for n, row in rows.items() if n >= start})

    column = _sequence_column(path, table)
    sequences = table.pop(column).str.replace(r"\s", "", regex=True)
    ids = sorted(filter(ID_COLUMN.fullmatch, table), key=lambda name: name != "id")
    if not header:  # take a column of distinct words for the ids
        ids = [name for name in table if table[name].is_unique and len(table) > 2]
    names = table.pop(ids[0]).str.lstrip(">") if ids else pd.Series("", table.index)
    return Records(path, "row", names, sequences, table)


def _names(row: tables.Row) -> list[str]:
    return [tables.column_name(cell) for cell in row]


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
    if not rows:
        return ""
    number, row = next(reversed(rows.items()))
    cell = max(row, key=len)
    return f": in row {number}, {quoted(cell)} {foreign_letter(cell) or 'is too short'}"


def _check_count(path: Path, count: int) -> None:
    if count > MAX_WINDOWS:
        raise InputError(f"{path} holds more than the limit of {MAX_WINDOWS:,} windows")
