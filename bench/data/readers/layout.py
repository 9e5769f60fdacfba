"""Where the windows lie in a table: under which header, in which column, within which margins."""

import re
from collections.abc import Iterable

import pandas as pd

from bench.data.dataset import OPTIONAL_COLUMNS
from bench.data.readers import tables
from bench.data.readers.label_words import label_values
from bench.data.readers.tables import Grid, Row
from bench.errors import InputError
from bench.reference.letters import LONGEST, SHORTEST, foreign_letter, resembles_sequence
from bench.text import quoted

SEQUENCE_COLUMN = re.compile(r"(.+_)?(seq|sequence|window|fragment)s?(_(\d+_?)?(nt|bp))?|rna|dna")
PROSE = re.compile(r"[\s:(\[]|^[Tt]otal$")


def has_sequence(row: Row) -> bool:
    """Whether a cell is a sequence and nothing more, as it is under the right separator."""
    return any(resembles_sequence(cell) and cell.replace("-", "").isalpha() for cell in row)


def window_table(source: str, grid: Grid) -> pd.DataFrame:
    """The grid from its header on, or from its first window if it has no header."""
    above: dict[int, Row] = {}
    for number, row in tables.rows(grid):
        if any(map(resembles_sequence, row)):
            header, start = _header(above, number, row)
            return tables.under_header(header, grid.loc[start:])
        above[number] = row
    raise _no_windows(source, grid)


def sequence_column(source: str, table: pd.DataFrame) -> str:
    """The column of sequences. Among several, the name decides."""
    opening = table.head(tables.OPENING_ROWS)
    counts = {name: sum(resembles_sequence(str(cell)) for cell in opening[name]) for name in table}
    most = max(counts.values(), default=0)
    if not most:
        raise _no_windows(source, opening)
    found = [name for name, count in counts.items() if count >= most / 2]
    if "sequence" in found:
        return "sequence"
    found = [name for name in found if SEQUENCE_COLUMN.fullmatch(name)] or found
    if len(found) > 1:
        raise InputError(
            f"{source} has sequences in several columns ({', '.join(found)}). "
            "Call the one to read 'sequence'."
        )
    return found[0]


def without_margins(table: pd.DataFrame, column: str) -> tuple[pd.DataFrame, pd.Index]:
    """The table without the units, totals and footnotes around it, and the numbers of those rows.

    A gap within the data stays, and is refused later.
    """

    def first_window(places: Iterable[int]) -> int:
        return next(place for place in places if _is_window(table.iloc[place], column))

    places = range(len(table))
    inside = slice(first_window(places), first_window(reversed(places)) + 1)
    return table.iloc[inside], table.index.delete(inside)


def _is_window(row: pd.Series, column: str) -> bool:
    """A row with a label is a window, however broken its sequence is."""
    cell = row[column]
    is_prose = PROSE.search(cell) and not resembles_sequence(cell)
    others = row[~row.index.isin(OPTIONAL_COLUMNS) & ~row.isin(["-"])]  # a dash is "no unit"
    return bool((cell and not is_prose) or label_values(others).notna().any())


def _header(above: dict[int, Row], first: int, window: Row) -> tuple[Row, int]:
    """The header among the rows `above` the `first` clear window, and where the data starts."""
    upwards = list(reversed(above))
    as_wide = [number for number in upwards if len(above[number]) >= len(window) - 1]
    for number in (*as_wide, *upwards):
        if any(SEQUENCE_COLUMN.fullmatch(tables.column_name(cell)) for cell in above[number]):
            return above[number], number + 1

    # Under any other name, a header must be told from a first window that is invalid.
    column = next(place for place, cell in enumerate(window) if resembles_sequence(cell))
    for number in as_wide:
        row = above[number]
        if column >= len(row) or not _is_broken_window(row[column], len(window[column])):
            return row, first
        first = number
    return [], first


def _is_broken_window(cell: str, length: int) -> bool:
    has_wrong_letters = len(cell) == length and " " not in cell and not cell.startswith("#")
    is_cut_short = len(cell) > 4 and not foreign_letter(cell)
    return has_wrong_letters or is_cut_short


def _no_windows(source: str, table: pd.DataFrame) -> InputError:
    """The refusal, with the last word that is long enough to be meant as a sequence."""
    refusal = f"{source} holds no RNA or DNA windows"
    for number, *cells in table[::-1].itertuples(name=None):
        for cell in map(str, cells):
            if len(cell) >= SHORTEST and cell.isalpha() and (cause := foreign_letter(cell)):
                return InputError(f"{refusal}: row {number} ({quoted(cell)}) {cause}")
    return InputError(f"{refusal} of {SHORTEST} to {LONGEST:,} nt")
