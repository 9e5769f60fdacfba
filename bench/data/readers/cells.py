"""A column's cells as text or as numbers, however a spreadsheet wrote them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bench.delimited import inert


def by_distinct(cells: pd.Series, convert: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """`convert(cells)`, computed once for each distinct cell. Most long columns have few."""
    codes, distinct = pd.factorize(cells.to_numpy(), use_na_sentinel=False)
    converted = convert(pd.Series(distinct, dtype=object)).to_numpy()
    return pd.Series(converted[codes], cells.index, dtype=converted.dtype)


def trimmed(cell: str) -> str:
    """Without surrounding space, or the apostrophe that guards text against a spreadsheet."""
    cell = cell.strip().strip("\ufeff\u200b\x1a")
    return cell[1:] if cell[:1] == "'" and inert(cell[1:]) == cell else cell


def as_text(cells: pd.Series) -> pd.Series:
    """Any values as trimmed text, with "" for a missing one."""
    values = cells.to_numpy(object, na_value="")
    return pd.Series([trimmed(str(value)) for value in values], cells.index, dtype=object)


def as_numbers(cells: pd.Series) -> pd.Series:
    """Text as floats, with NaN for what is no finite number. A comma is a decimal comma."""
    plain = cells.str.normalize("NFKC").str.replace(",", ".").str.replace("−", "-").str.lstrip("'")
    is_number = np.isfinite(pd.to_numeric(plain, errors="coerce").astype(float))
    return plain.where(is_number).astype(float)  # to_numeric may be off in the last digit
