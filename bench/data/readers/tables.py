"""CSV, TSV and XLSX as a grid of text, whatever surrounds the table."""

import csv
import re
import warnings
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd

from bench.data.readers.cells import trimmed
from bench.errors import InputError, choose
from bench.text import check_size, read_lines

SEPARATORS = "\t;,| "
OPENING_ROWS = 200  # enough to tell the separator, or what a sheet or a column holds
BLOCK_ROWS = 20_000  # equal cells of one block share their memory
COMMENT = re.compile(r"#(?!N/A$|[A-Z/0]+[!?]$)")  # and not a spreadsheet's error, such as #NAME?

Row = list[str]  # trimmed cells, with no empty ones at the end
Rows = dict[int, Row]  # by the row number that the user sees; empty rows are left out
Grid: TypeAlias = pd.DataFrame  # the same by column, padded with "", which suits long tables
Numbered = Iterator[tuple[int, list[str]]]  # rows as they are read, not yet trimmed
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
        grid = sheet_grid(path, sheet, is_header)
    else:
        grid = text_grid(path, read_lines(path), is_header)
    number, header = next(((n, row) for n, row in rows(grid) if is_header(row)), (0, []))
    if not header:
        wanted = f" with the columns {', '.join(columns)}" if columns else ""
        raise InputError(f"{path} has no header row{wanted}")
    for name in columns:
        if sum(column_name(cell) == name for cell in header) > 1:
            raise InputError(f"{path} has more than one column called {name}")
    table = under_header(header, grid.loc[number + 1 :])
    # An unquoted decimal comma looks like this, and would lose a number's fraction.
    spilt = table.iloc[:, len(header) :].ne("").any(axis=1)
    if spilt.any():
        raise InputError(f"{path}: row {spilt.idxmax()} has more cells than the header")
    return table.astype(str)


def rows(grid: Grid) -> Iterator[tuple[int, Row]]:
    for number, *cells in grid.itertuples(name=None):
        yield number, _row(cells)


def column_name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def column_names(header: Row) -> list[str]:
    """Distinct names: an empty or repeated one becomes "column 3", by its place."""
    names: list[str] = []
    for number, name in enumerate(map(column_name, header), 1):
        names.append(name if name and name not in names else f"column {number}")
    return names


def is_unnamed(name: str) -> bool:
    return name.startswith("column ")


def under_header(header: Row, grid: Grid) -> pd.DataFrame:
    """The grid with named columns, and without comments and repeats of the header."""
    if header:
        alike = grid[grid[0].to_numpy() == header[0]]
        grid = _without(grid, [number for number, row in rows(alike) if row == header])
    comments = grid.index[[bool(COMMENT.match(cell)) for cell in grid[0].tolist()]]
    if len(comments) < len(grid):  # otherwise they are ids, such as #1
        grid = _without(grid, list(comments))
    if header and _has_row_names(header, grid):
        grid = grid.iloc[:, 1:]
    width = grid.shape[1]
    while width > len(header) and not grid.iloc[:, width - 1].to_numpy().any():
        width -= 1  # a title or a comment was wider than the table
    names = column_names(header + [""] * (width - len(header)))
    return grid.iloc[:, :width].set_axis(names, axis="columns")


def _has_row_names(header: Row, grid: Grid) -> bool:
    """R numbers the rows in a first column that has no heading."""
    numbered = (len(row) == len(header) + 1 and row[0].isdigit() for _, row in rows(grid))
    return not grid.empty and all(numbered) and grid[0].is_unique


def text_grid(path: Path, lines: list[str], wanted: Recogniser) -> Grid:
    return _grid(_text_cells(path, lines, wanted))


def text_rows(path: Path, lines: list[str], wanted: Recogniser) -> Rows:
    return dict(_filled(_text_cells(path, lines, wanted)))


def _text_cells(path: Path, lines: list[str], wanted: Recogniser) -> Numbered:
    """The cells, under the separator that gives the most wanted rows."""

    def parse(separator: str, strict: bool) -> Numbered:
        unpadded = map(str.rstrip, lines)
        reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=strict)
        done = 0
        try:
            for cells in reader:
                yield done + 1, cells
                done = reader.line_num
        except csv.Error as error:
            raise InputError(f"{path}: row {done + 1} cannot be read: {error}") from None

    def merit(separator: str) -> tuple[int, int]:
        opening = _opening(parse(separator, strict=False))
        found = list(filter(wanted, opening))
        return len(found), sum(len(row) > 1 for row in found or opening)

    return parse(max(SEPARATORS, key=merit), strict=True)


def is_workbook(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as handle:
        magic = handle.read(4)
    if magic == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path} is an old or encrypted Office file. Save it as XLSX or CSV.")
    return magic == b"PK\x03\x04"


def sheet_grid(path: Path, sheet: str | None, wanted: Recogniser) -> Grid:
    return _grid(iter(sheet_rows(path, sheet, wanted).items()))


def sheet_rows(path: Path, sheet: str | None, wanted: Recogniser) -> Rows:
    """The rows of the chosen sheet, or of the only visible one that has wanted rows."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as handle, warnings.catch_warnings(action="ignore"):
            check_size(path, sum(member.file_size for member in ZipFile(handle).infolist()))
            book = load_workbook(handle, read_only=True, data_only=True)
            sheets = {page.title: page for page in book.worksheets}
            if sheet is not None:
                return dict(_filled(_cells(sheets[choose(sheet, sheets, f"sheet of {path}")])))
            holding = [
                title
                for title, page in sheets.items()
                if page.sheet_state == "visible" and any(map(wanted, _opening(_cells(page))))
            ]
            if len(holding) > 1:
                raise InputError(
                    f"{path} has several data sheets: {', '.join(holding)}. "
                    "Choose one with --sheet."
                )
            return dict(_filled(_cells(sheets[holding[0]]))) if holding else {}
    except InputError:
        raise
    except (BadZipFile, EOFError, KeyError, OSError, SyntaxError, ValueError, zlib.error):
        raise InputError(
            f"{path} is truncated or damaged, or is a zip archive other than an XLSX workbook"
        ) from None


def _cells(sheet: Any) -> Numbered:
    sheet.reset_dimensions()  # some programs state a wrong size
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, ["" if value is None else str(value) for value in values]


def _opening(numbered: Numbered) -> list[Row]:
    return [row for _, row in islice(_filled(numbered), OPENING_ROWS)]


def _filled(numbered: Numbered) -> Iterator[tuple[int, Row]]:
    return ((number, row) for number, cells in numbered if (row := _row(cells)))


def _row(cells: Iterable[str]) -> Row:
    row = list(map(trimmed, cells))
    while row and not row[-1]:
        row.pop()
    return row


def _grid(numbered: Numbered) -> Grid:
    blocks = []
    # The garbage collector passes over tuples of text, and would search lists again and again.
    while block := {number: tuple(cells) for number, cells in islice(numbered, BLOCK_ROWS)}:
        blocks.append(_block(block))
    if not blocks:
        return pd.DataFrame()
    columns = range(max(block.shape[1] for block in blocks))
    return pd.concat(b.reindex(columns=columns, fill_value="").astype(object) for b in blocks)


def _block(ragged: dict[int, tuple[str, ...]]) -> Grid:
    width = max(map(len, ragged.values()))
    padded = chain.from_iterable(row + ("",) * (width - len(row)) for row in ragged.values())
    codes, distinct = pd.factorize(np.fromiter(padded, object))
    codes = codes.reshape(len(ragged), width)
    texts = np.fromiter(map(trimmed, distinct), object)
    filled = (texts != "")[codes].any(axis=1)
    return pd.DataFrame(texts[codes[filled]], np.array(list(ragged))[filled], dtype=object)


def _without(grid: Grid, numbers: list[int]) -> Grid:
    return grid.drop(numbers) if numbers else grid  # dropping nothing would copy it all
