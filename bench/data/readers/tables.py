"""CSV, TSV and XLSX as rows of text, whatever surrounds the table."""

import csv
import re
import warnings
import zlib
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import pandas as pd

from bench.errors import InputError, choose
from bench.text import check_size, read_lines

SEPARATORS = "\t;,| "
OPENING_ROWS = 200  # enough to tell the separator, or whether a sheet holds data

Row = list[str]  # trimmed cells, with no empty ones at the end
Rows = dict[int, Row]  # by the row number that the user sees; empty rows are left out
Recogniser = Callable[[Row], bool]  # whether a row belongs to the kind of table that is wanted


def read_table(
    path: str | Path, sheet: str | None = None, columns: Collection[str] = ()
) -> pd.DataFrame:
    """The text below the first row that has all of `columns`, indexed by row number.

    Column names are in lower case, with _ between words. An empty cell is "".
    """
    path = Path(path)

    def is_header(row: Row) -> bool:
        return set(columns) <= set(map(column_name, row)) if columns else len(row) > 1

    if is_workbook(path):
        rows = sheet_rows(path, sheet, is_header)
    else:
        rows = text_rows(path, read_lines(path), is_header)
    header = next((number for number, row in rows.items() if is_header(row)), None)
    if header is None:
        wanted = f" with the columns {', '.join(columns)}" if columns else ""
        raise InputError(f"{path} has no header row{wanted}")
    table = frame(rows[header], {number: row for number, row in rows.items() if number > header})
    for name in columns:
        if sum(column_name(cell) == name for cell in rows[header]) > 1:
            raise InputError(f"{path} has more than one column called {name}")
    # An unquoted decimal comma looks like this, and would lose a number's fraction.
    spilt = table.iloc[:, len(rows[header]) :].ne("").any(axis=1)
    if spilt.any():
        raise InputError(f"{path}: row {spilt.idxmax()} has more cells than the header")
    return table


def column_name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def frame(header: Row, rows: Rows) -> pd.DataFrame:
    """The rows under distinct names, without comments and repeats of the header."""
    rows = {number: row for number, row in rows.items() if row != header}
    comments = {number for number, row in rows.items() if row[0].startswith("#")}
    if len(comments) < len(rows):  # otherwise they are ids, such as #1
        rows = {number: row for number, row in rows.items() if number not in comments}
    numbered = {row[0] for row in rows.values() if row[0].isdigit() and len(row) == len(header) + 1}
    if header and len(numbered) == len(rows):
        rows = {number: row[1:] for number, row in rows.items()}  # R's unheaded row names
    width = max(map(len, [header, *rows.values()]))
    names: list[str] = []
    for number, name in enumerate(map(column_name, _padded(header, width)), 1):
        names.append(name if name and name not in names else f"column {number}")
    cells = [_padded(row, width) for row in rows.values()]
    return pd.DataFrame(cells, index=list(rows), columns=names, dtype=str)


def text_rows(path: Path, lines: list[str], wanted: Recogniser) -> Rows:
    """The rows, under the separator that gives the most wanted ones."""

    def parse(separator: str, strict: bool) -> Iterator[tuple[int, Row]]:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        done = 0
        try:
            for cells in reader:
                if row := _trimmed(cells):
                    yield done + 1, row
                done = reader.line_num
        except csv.Error as error:
            raise InputError(f"{path}: row {done + 1} cannot be read: {error}") from None

    def merit(separator: str) -> tuple[int, int]:
        opening = [row for _, row in islice(parse(separator, strict=False), OPENING_ROWS)]
        found = list(filter(wanted, opening))
        return len(found), sum(len(row) > 1 for row in found or opening)

    lines = [line.rstrip() for line in lines]
    return dict(parse(max(SEPARATORS, key=merit), strict=True))


def is_workbook(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as handle:
        magic = handle.read(4)
    if magic == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path} is an old or encrypted Office file. Save it as XLSX or CSV.")
    return magic == b"PK\x03\x04"


def sheet_rows(path: Path, sheet: str | None, wanted: Recogniser) -> Rows:
    """The rows of the chosen sheet, or of the only visible one that has wanted rows."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as handle, warnings.catch_warnings(action="ignore"):
            check_size(path, sum(member.file_size for member in ZipFile(handle).infolist()))
            book = load_workbook(handle, read_only=True, data_only=True)
            sheets = {page.title: page for page in book.worksheets}
            if sheet is not None:
                return dict(_cells(sheets[choose(sheet, sheets, f"sheet of {path}")]))
            holding = [
                title
                for title, page in sheets.items()
                if page.sheet_state == "visible"
                and any(wanted(row) for _, row in islice(_cells(page), OPENING_ROWS))
            ]
            if len(holding) > 1:
                raise InputError(
                    f"{path} has several data sheets: {', '.join(holding)}. "
                    "Choose one with --sheet."
                )
            return dict(_cells(sheets[holding[0]])) if holding else {}
    except InputError:
        raise
    except (BadZipFile, EOFError, KeyError, OSError, SyntaxError, ValueError, zlib.error):
        raise InputError(
            f"{path} is truncated or damaged, or is a zip archive other than an XLSX workbook"
        ) from None


def _cells(sheet: Any) -> Iterator[tuple[int, Row]]:
    sheet.reset_dimensions()  # some programs state a wrong size
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if row := _trimmed(["" if value is None else str(value) for value in values]):
            yield number, row


def _trimmed(cells: list[str]) -> Row:
    row = [cell.strip().strip("\ufeff\u200b\x1a") for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def _padded(row: Row, width: int) -> Row:
    return row + [""] * (width - len(row))
