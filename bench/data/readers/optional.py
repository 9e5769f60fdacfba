"""The optional columns of a table: where a window lies, its context, and what was measured."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from bench.data.readers.cells import as_numbers, as_text, by_distinct
from bench.data.readers.records import Records
from bench.errors import InputError
from bench.text import quoted
from predictors.context import CONTEXT_COLUMNS

TEXT_COLUMNS = ("transcript", "gene", "chromosome")
WHOLE_NUMBERS = ("position", "coverage", *CONTEXT_COLUMNS)
UNKNOWN = ("", "na", "n/a", "#n/a", "#div/0!", "<na>", "nan", "none", "null", ".", "-")
NO_NAME = ["NA", "#N/A", ".", "-"]  # fewer, since "na" and "nan" are genes of the fly


def optional_columns(records: Records) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The columns as text or numbers, and a note on each that had to be ignored.

    Any table may have a `level` or a `position` that means something else. The context columns
    are ours alone, and predictors see them, so a fault in one is refused.
    """
    columns, notes = {}, []
    for name, cells in records.optional.items():
        try:
            columns[name] = _text(cells) if name in TEXT_COLUMNS else _numbers(records, name)
        except InputError as error:
            if name in CONTEXT_COLUMNS:
                raise InputError(f"{records.source}: {error}") from None
            notes.append(f"{records.name}: a column is ignored, because {error}")
    return pd.DataFrame(columns, records.optional.index, copy=False), tuple(notes)


def _text(cells: pd.Series) -> pd.Series:
    """Windows that have a sign for a missing name would all pass for one gene."""
    return by_distinct(cells, lambda names: as_text(names).replace(NO_NAME, "")).astype(str)


def _numbers(records: Records, name: str) -> pd.Series:
    cells = records.optional[name]
    if is_numeric_dtype(cells):
        numbers = cells.astype(float)
        faulty = numbers.abs() == float("inf")
    else:
        numbers = by_distinct(cells, _parsed)
        unread = cells[numbers.isna()]
        known = by_distinct(unread, lambda distinct: ~distinct.str.lower().isin(UNKNOWN))
        faulty = known.reindex(cells.index, fill_value=False)
    if name in WHOLE_NUMBERS:  # which also catches 1,234 and 1.234 for 1234
        faulty |= numbers.notna() & (numbers != numbers.round())
    if faulty.any():
        number = faulty.idxmax()
        wanted = "a whole number in plain digits" if name in WHOLE_NUMBERS else "a number"
        raise InputError(
            f"{records.place(number)} has {quoted(str(cells[number]))} as its {name}, "
            f"which is not {wanted}."
        )
    return numbers.astype(int) if name == "position" and numbers.notna().all() else numbers


def _parsed(cells: pd.Series) -> pd.Series:
    numbers = as_numbers(cells)
    flags = cells[numbers.isna()].str.lower().map({"true": 1.0, "false": 0.0})
    return numbers.fillna(flags.astype(float))
