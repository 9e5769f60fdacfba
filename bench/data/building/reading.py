"""Reading a site list: BED, bedMethyl, m6anet's result, a table of positions, or windows."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype, union_categoricals

from bench.data.building.layouts import BED_METHYL, Layout, is_site_row, layout_of, spread
from bench.data.building.site_lists import SiteList, Thresholds, from_coordinates, from_windows
from bench.data.readers import Reading, label_values, read_labelled, tables
from bench.data.readers.tables import COMMENT, OPENING_ROWS, Row, Rows
from bench.errors import InputError
from bench.text import opened, quoted, read_lines

BLOCK_ROWS = 500_000
MAX_ROWS = 100_000_000
LARGEST = {"position": 2**31 - 1, "coverage": np.inf, "level": 100, "probability": 1}
# What may stand between the thousands of a whole number. A coverage of 12.333 may be a mean.
THOUSANDS = {"position": r"[,.\s'’]", "coverage": r"[,\s'’]"}  # noqa: RUF001
M6A = r"(?i)(a|m6a|6ma|28871)(,.*)?"  # modkit adds the motif after a comma
STRANDS = {"+": "+", "1": "+", "+1": "+", "-": "-", "−": "-", "–": "-", "-1": "-"}
NO_STRAND = (".", "*", "?", "")
EMPTY = ("", ".", "na", "n/a", "nan", "#n/a")
TEXT_ROLES = ("name", "strand", "modification", "label")


def read_site_list(path: Path, thresholds: Thresholds, sheet: str | None = None) -> SiteList:
    if path.is_fifo():  # its first rows would be gone once its layout is known
        raise InputError(f"{path} is a pipe. Save the list as a file, which may be gzipped.")
    if tables.is_workbook(path):
        opening, lines = tables.sheet_rows(path, sheet, is_site_row), []
    else:
        with opened(path) as handle:
            lines = list(islice(handle, OPENING_ROWS))
        opening = tables.text_rows(path, lines, is_site_row)
    layout = layout_of(opening, path.name)
    if layout is None:
        return _read_windows(path, sheet)

    if not lines:
        blocks = _cells_of_rows(path, opening, layout)
    elif layout.is_bed and len(lines[layout.first_row - 1].split()) > max(layout.columns.values()):
        blocks = _cells_of_bed(path, layout, lines[layout.first_row - 1])
    else:
        blocks = _cells_of_rows(path, tables.text_rows(path, read_lines(path), is_site_row), layout)
    rows = _stacked([_values(path, cells, layout) for cells in blocks])
    if rows.empty:
        raise InputError(f"{path} has no rows of sites")
    if "level" in rows and (layout.in_percent or rows["level"].max() > 1):
        rows["level"] = (rows["level"] / 100).round(9)
    is_m6anet = "probability" in layout.columns
    origins = (0,) if layout.is_bed or is_m6anet else (0, 1)
    return from_coordinates(path.name, str(layout), rows, origins, thresholds)


def _read_windows(path: Path, sheet: str | None) -> SiteList:
    try:
        return from_windows(path.name, read_labelled(path, Reading(sheet))[0])
    except InputError as error:
        raise InputError(
            f"{path} is not a BED file, and has no header that names a chromosome or transcript "
            f"and a position. It cannot be read as labelled windows either: {error}"
        ) from None


def _cells_of_rows(path: Path, rows: Rows, layout: Layout) -> Iterator[pd.DataFrame]:
    """The cells by role, indexed by row number."""
    rows = {n: row for n, row in rows.items() if n >= layout.first_row and row != layout.header}
    rows = {n: row for n, row in rows.items() if not COMMENT.match(row[0])}
    if layout.columns == BED_METHYL:
        rows = {number: spread(row) for number, row in rows.items()}
    elif layout.header:
        rows = _under(path, layout.header, rows)
    cells = {
        role: [row[column] if column < len(row) else "" for row in rows.values()]
        for role, column in layout.columns.items()
    }
    yield pd.DataFrame(cells, index=list(rows), dtype=str)


def _under(path: Path, header: Row, rows: Rows) -> Rows:
    """The rows with a cell under each heading."""
    if all(len(row) == len(header) + 1 and row[0].isdecimal() for row in rows.values()):
        return {number: row[1:] for number, row in rows.items()}  # R's row names have no heading
    for number, row in rows.items():
        if len(row) > len(header):  # as after a decimal comma
            raise InputError(f"{path}: row {number} has more cells than the header")
    return rows


def _cells_of_bed(path: Path, layout: Layout, first_line: str) -> Iterator[pd.DataFrame]:
    """The same for a BED file, which may be too large to hold as text."""
    role_of = {column: role for role, column in layout.columns.items()}
    only_tabs = first_line.count("\t") >= max(role_of)
    with opened(path) as handle:
        try:
            for cells in pd.read_csv(
                handle,
                sep="\t" if only_tabs else r"\s+",
                names=range(max(role_of) + 1),
                usecols=list(role_of),
                index_col=False,
                dtype={column: "category" for column in role_of if role_of[column] in TEXT_ROLES},
                skiprows=layout.first_row - 1,
                skip_blank_lines=False,
                na_filter=False,
                low_memory=False,
                chunksize=BLOCK_ROWS,
            ):
                cells.index += layout.first_row
                if cells.index[-1] > MAX_ROWS:
                    raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows")
                yield cells.rename(columns=role_of)
        except pd.errors.ParserError as error:
            raise InputError(f"{path} cannot be read as a BED file: {error}") from None


def _values(path: Path, cells: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The columns of a `SiteList`'s rows."""
    text = {role: _words(cells[role]) for role in TEXT_ROLES if role in cells}
    is_nameless = (text["name"] == "") & (cells["start"] != "")  # as under a merged cell
    _refuse(path, cells["start"], is_nameless, "has no chromosome or transcript beside it")
    is_data = ~text["name"].str.fullmatch(r"#.*|(track|browser)\b.*|\x1a?").astype(bool)
    cells, text = cells[is_data], {role: words[is_data] for role, words in text.items()}

    start = _numbers(path, cells["start"], "position")
    if "end" in cells:
        span = _numbers(path, cells["end"], "position") - start
        problem = "ends a range that is not one base long. Give single bases, not peaks."
        _refuse(path, cells["end"], ~span.isin([0, 1]), problem)
        start -= layout.is_bed & (span == 0)
    rows = pd.DataFrame({"name": text["name"], "position": start.astype(np.int64)})
    if "strand" in text:
        strands = text["strand"].map(STRANDS | dict.fromkeys(NO_STRAND, "."))
        _refuse(path, cells["strand"], strands.isna(), "is not a strand")
        rows["strand"] = strands.astype(pd.CategoricalDtype(["+", "-", "."]))
    if "modification" in text:
        rows["is_m6a"] = text["modification"].str.fullmatch(M6A).astype(bool)
    if "label" in text:
        rows["label"] = label_values(text["label"].astype(str))
        _refuse(path, cells["label"], rows["label"].isna(), "is not a label")
    for role in ("level", "coverage", "probability"):
        if role in cells:
            rows[role] = _numbers(path, cells[role], role)
    return rows


def _words(cells: pd.Series) -> pd.Series:
    return (
        cells.astype("category")
        .map(lambda word: str(word).strip(), na_action="ignore")
        .astype("category")
    )


def _numbers(path: Path, cells: pd.Series, kind: str) -> pd.Series:
    """Positions are required, and the other numbers are NaN where empty."""
    numbers, is_empty = cells, False
    if not is_numeric_dtype(cells):
        text = cells.str.strip()
        if kind in THOUSANDS:
            text = text.str.replace(rf"(?<=\d){THOUSANDS[kind]}(?=\d{{3}}(?!\d))", "", regex=True)
        else:
            text = text.str.replace(",", ".").str.rstrip("% ")
        numbers = pd.to_numeric(text, errors="coerce")
        is_empty = text.str.lower().isin(EMPTY) & (kind != "position")
    _refuse(path, cells, ~(numbers.between(0, LARGEST[kind]) | is_empty), f"is not a {kind}")
    if kind in THOUSANDS:
        _refuse(path, cells, numbers % 1 > 0, f"is not a whole number, as a {kind} must be")
    return numbers


def _refuse(path: Path, cells: pd.Series, is_wrong: pd.Series, problem: str) -> None:
    if is_wrong.any():
        row = is_wrong.idxmax()
        raise InputError(f"{path}, row {row}: {quoted(str(cells[row]))} {problem}")


def _stacked(blocks: list[pd.DataFrame]) -> pd.DataFrame:
    names = union_categoricals([block.pop("name") for block in blocks])
    return pd.concat(blocks, ignore_index=True).assign(name=names.remove_unused_categories())
