"""Tables as CSV or TSV, with text that stays text in a spreadsheet."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROWS_AT_A_TIME = 50_000
_FIRST_DIGITS = np.array([f"0.{digits:03}" for digits in range(1000)], object)
_LAST_DIGITS = np.array([f"{digits:03}".rstrip("0") for digits in range(1000)], object)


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
        # One list of every cell and separator joins three times as fast as a list for each row.
        line = [*[separator] * (2 * rows.shape[1] - 1), "\n"]
        pieces = line * len(rows)
        for place, (_, column) in enumerate(rows.items()):
            pieces[2 * place :: len(line)] = _cells(column, separator)
        yield "".join(pieces)


def _cells(column: pd.Series, separator: str) -> list[str]:
    if pd.api.types.is_numeric_dtype(column):
        codes, numbers = pd.factorize(column)  # a missing number gets the code -1
        return np.append(_numerals(numbers.to_numpy()), "")[codes].tolist()
    values = np.asarray(column, object).tolist()
    spelt = {value: "" if pd.isna(value) else _cell(value, separator) for value in set(values)}
    is_unchanged = all(value is text for value, text in spelt.items())
    return values if is_unchanged else [spelt[value] for value in values]


def _numerals(numbers: NDArray[Any]) -> NDArray[np.object_]:
    """`str` of each. It is slow on fractions, so those of up to six decimals are looked up."""
    numerals, is_short = np.empty(len(numbers), object), np.zeros(len(numbers), bool)
    if numbers.dtype == np.float64:
        millionths = np.rint(numbers.clip(0, 1) * 1e6).astype(int)
        first, last = np.divmod(millionths, 1000)
        is_short = (millionths / 1e6 == numbers) & (first > 0) & (last > 0)
        numerals[is_short] = _FIRST_DIGITS[first[is_short]] + _LAST_DIGITS[last[is_short]]
    others = numbers[~is_short]
    numerals[~is_short] = list(map(str, others if others.dtype == np.float32 else others.tolist()))
    return numerals


def _cell(value: object, separator: str) -> str:
    text = inert(value) if isinstance(value, str) else str(value)
    needs_quotes = separator in text or '"' in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
