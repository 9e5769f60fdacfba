"""The ways to write a label."""

import pandas as pd

from bench.data.readers.cells import as_numbers, as_text, by_distinct

POSITIVE = ("1", "true", "t", "yes", "y", "pos", "positive", "p", "+")
NEGATIVE = ("0", "-1", "false", "f", "no", "neg", "negative", "n", "-")
_LABEL_OF_WORD = dict.fromkeys(POSITIVE, 1.0) | dict.fromkeys(NEGATIVE, 0.0)


def label_values(cells: pd.Series) -> pd.Series:
    """1, 0, or NaN for what is no label."""
    return by_distinct(cells, lambda distinct: _spelling(distinct).map(_LABEL_OF_WORD))


def spelling(cells: pd.Series) -> pd.Series:
    """Words in lower case, and 1, 0 and -1 however a spreadsheet wrote them."""
    return by_distinct(cells, _spelling)


def _spelling(cells: pd.Series) -> pd.Series:
    words = as_text(cells).str.normalize("NFKC").str.lower().str.replace("−", "-").str.lstrip("'")
    digits = as_numbers(words).map({1: "1", 0: "0", -1: "-1"}).astype(object)
    return digits.where(digits.notna(), words)
