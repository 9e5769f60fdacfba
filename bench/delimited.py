"""Tables as CSV or TSV, with text that stays text in a spreadsheet."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

ROWS_AT_A_TIME = 50_000


def inert(cell: str) -> str:
    """`cell` with an apostrophe in front if a spreadsheet would run it as a formula."""
    formula = len(cell) > 1 and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if formula else cell  # a lone + or - is a strand


def to_csv(table: pd.DataFrame, separator: str = ",", header: bool = True) -> str:
    return "".join(csv_parts(table, separator, header))


def csv_parts(table: pd.DataFrame, separator: str = ",", header: bool = True) -> Iterator[str]:
    """What pandas would write, several times as fast: each distinct value is spelt once."""
    if header:
        yield separator.join(_cell(name, separator) for name in table) + "\n"
    for start in range(0, len(table), ROWS_AT_A_TIME):
        rows = table.iloc[start : start + ROWS_AT_A_TIME]
        columns = [_cells(column, separator) for _, column in rows.items()]
        yield "\n".join(map(separator.join, zip(*columns, strict=True))) + "\n"


def _cells(column: pd.Series, separator: str) -> list[str]:
    if pd.api.types.is_numeric_dtype(column):
        codes, numbers = pd.factorize(column)  # a missing number gets the code -1
        spellings = numbers.to_numpy() if numbers.dtype == np.float32 else numbers.tolist()
        return np.array([*map(str, spellings), ""], object)[codes].tolist()
    values = np.asarray(column, object).tolist()
    spelt = {value: "" if pd.isna(value) else _cell(value, separator) for value in set(values)}
    is_unchanged = all(value is text for value, text in spelt.items())
    return values if is_unchanged else [spelt[value] for value in values]


def _cell(value: object, separator: str) -> str:
    text = inert(value) if isinstance(value, str) else str(value)
    needs_quotes = separator in text or '"' in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
