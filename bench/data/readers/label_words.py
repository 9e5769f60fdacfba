"""The ways to write a label."""

import pandas as pd

WORDS = dict.fromkeys(["1", "true", "t", "yes", "y", "pos", "positive", "p", "+"], 1)
WORDS |= dict.fromkeys(["0", "-1", "false", "f", "no", "neg", "negative", "n", "-"], 0)


def spelling(cells: pd.Series) -> pd.Series:
    """Words in lower case, and 1, 0 and -1 however a spreadsheet wrote them."""
    words = cells.str.normalize("NFKC").str.lower().str.replace("−", "-").str.lstrip("'")
    numbers = pd.to_numeric(words.str.replace(",", "."), errors="coerce")
    return numbers.map({1: "1", 0: "0", -1: "-1"}).astype(object).where(numbers.notna(), words)


def label_values(cells: pd.Series) -> pd.Series:
    """1, 0, or NaN for what is no label."""
    return spelling(cells).map(WORDS)
