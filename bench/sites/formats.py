"""Tables as text, a part at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from bench.files import inert
from bench.sites.bed import bed_tables
from predictors.threads import blocks

FORMATS = ("tsv", "csv", "bed")
# A scan's tables carry these for BED, the figures and the web page.
INTERNAL_COLUMNS = ["transcript_length", "metagene"]
ROWS_AT_A_TIME = 50_000


def without_internals(sites: pd.DataFrame) -> pd.DataFrame:
    return sites.drop(columns=INTERNAL_COLUMNS, errors="ignore")


def as_text(
    tables: Iterable[pd.DataFrame], form: str = "tsv", calls_only: bool = False
) -> Iterator[str]:
    separator = "," if form == "csv" else "\t"
    if form == "bed":
        for rows in bed_tables(tables, calls_only):
            yield from _lines(rows, separator)
        return
    for number, table in enumerate(map(without_internals, tables)):
        if number == 0:
            yield separator.join(_cell(name, separator) for name in table) + "\n"
        yield from _lines(table[table["call"] == 1] if calls_only else table, separator)


def _lines(table: pd.DataFrame, separator: str) -> Iterator[str]:
    """What `files.to_csv` gives, several times as fast: each distinct value is spelt once."""
    for rows in blocks(len(table), ROWS_AT_A_TIME):
        columns = [_cells(column, separator) for _, column in table.iloc[rows].items()]
        yield "\n".join(map(separator.join, zip(*columns, strict=True))) + "\n"


def _cells(column: pd.Series, separator: str) -> list[str]:
    if pd.api.types.is_numeric_dtype(column):
        codes, numbers = pd.factorize(column)  # a missing number gets the code -1
        return np.array([*map(str, numbers.tolist()), ""], object)[codes].tolist()
    values = np.asarray(column, object).tolist()
    spelt = {value: "" if pd.isna(value) else _cell(str(value), separator) for value in set(values)}
    is_unchanged = all(value is text for value, text in spelt.items())
    return values if is_unchanged else [spelt[value] for value in values]


def _cell(text: str, separator: str) -> str:
    text = inert(text)
    needs_quotes = separator in text or '"' in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
