"""Tables as text, a part at a time."""

from collections.abc import Iterable, Iterator

import pandas as pd

from bench.delimited import csv_parts
from bench.sites.bed import bed_tables

FORMATS = ("tsv", "csv", "bed")
# A scan's tables carry these for BED, the figures and the web page.
INTERNAL_COLUMNS = ["transcript_length", "metagene"]


def without_internals(sites: pd.DataFrame) -> pd.DataFrame:
    return sites.drop(columns=INTERNAL_COLUMNS, errors="ignore")


def as_text(
    tables: Iterable[pd.DataFrame], form: str = "tsv", calls_only: bool = False
) -> Iterator[str]:
    separator = "," if form == "csv" else "\t"
    if form == "bed":
        for rows in bed_tables(tables, calls_only):
            yield from csv_parts(rows, separator, header=False)
        return
    for number, table in enumerate(map(without_internals, tables)):
        shown = table[table["call"] == 1] if calls_only else table
        yield from csv_parts(shown, separator, header=number == 0)
