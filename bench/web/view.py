"""Which part of a result a page shows. The address holds all of it, so any view can be linked."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, Literal
from urllib.parse import urlencode

import numpy as np
import pandas as pd

from bench.reference import Transcript
from bench.sites.site_map import SiteMap
from bench.web.choices import Choice
from bench.web.jobs import Result
from predictors.sequences import BASES

ROWS = 25  # on a page
STRONGEST = 10  # substitutions that a site's page lists
GROUP = 10  # letters of a sequence that stay together
# How each column sorts at the first click: its keys, and whether the lowest comes first.
SITE_ORDERS = {
    "specificity": (["specificity", "score"], False),
    "score": (["score"], False),
    **{name: ([name], True) for name in ("transcript", "gene", "position", "motif", "region")},
}
TRANSCRIPT_ORDERS = {
    "calls": (["calls", "best"], False),
    **{name: ([name], False) for name in ("best", "candidates", "length")},
    **{name: ([name], True) for name in ("transcript", "gene")},
}


@dataclass(frozen=True)
class View:
    transcript: str = ""  # none means all
    show: Literal["calls", "candidates", "transcripts"] = "calls"
    search: str = ""
    sort: str = ""  # none means the best first
    reverse: bool = False
    page: int = 1


@dataclass(frozen=True)
class Address:
    ticket: str
    choice: Choice
    view: View

    def fields(self, **changes: Any) -> dict[str, Any]:
        """Those that differ from their defaults. Any change leads back to the first page."""
        defaults = asdict(Choice()) | asdict(View())
        fields = asdict(self.choice) | asdict(self.view) | {"page": 1} | changes
        return {name: value for name, value in fields.items() if value != defaults.get(name)}

    def link(self, path: str = "", **changes: Any) -> str:
        return f"/scan/{self.ticket}{path}?{urlencode(self.fields(**changes))}"

    def fresh(self, path: str = "", **changes: Any) -> str:
        """With the same choice, but without this view's search and order."""
        return self.link(path, **asdict(View()) | changes)


@dataclass(frozen=True)
class Listing:
    """One page of the table that a view asks for."""

    counts: dict[str, int]  # the rows of each table that match the search
    rows: list[Any]
    sort: str
    ascending: bool
    page: int
    pages: int

    @classmethod
    def of(cls, result: Result, view: View) -> "Listing":
        tables = _matching(result, view)
        orders = TRANSCRIPT_ORDERS if view.show == "transcripts" else SITE_ORDERS
        sort = view.sort if view.sort in orders else next(iter(orders))
        keys, ascending = orders[sort]
        ascending ^= view.reverse
        table = tables[view.show].sort_values(keys, ascending=ascending, kind="stable")
        pages = max(math.ceil(len(table) / ROWS), 1)
        page = min(max(view.page, 1), pages)
        rows = list(table.iloc[(page - 1) * ROWS : page * ROWS].itertuples())
        counts = {name: len(table) for name, table in tables.items()}
        return cls(counts, rows, sort, ascending, page, pages)


def _matching(result: Result, view: View) -> dict[str, pd.DataFrame]:
    transcripts = result.transcripts
    if view.transcript:
        transcripts = transcripts[transcripts["transcript"] == view.transcript]
    if wanted := view.search.strip():
        words = transcripts["transcript"] + " " + transcripts["gene"] + " "
        found = (words + transcripts["description"]).str.contains(wanted, case=False, regex=False)
        transcripts = transcripts[found]
    sites = result.sites[result.sites["transcript"].isin(transcripts["transcript"])]
    sites = sites.assign(gene=sites["symbol"].where(sites["symbol"] != "", sites["gene"]))
    return {"calls": sites[sites["call"] == 1], "candidates": sites, "transcripts": transcripts}


def letter_groups(
    transcript: Transcript, sites: list[Any]
) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    """Each group's first position, and its runs of letters: a site, or what lies between sites."""
    site_at = {site.position: site for site in sites}
    for start in range(0, len(transcript.sequence), GROUP):
        numbered = enumerate(transcript.sequence[start : start + GROUP], start + 1)
        runs = groupby(numbered, key=lambda item: site_at.get(item[0]))
        yield start + 1, [("".join(base for _, base in run), site) for site, run in runs]


def strongest_substitutions(found: SiteMap, position: int) -> list[tuple[int, str, str, float]]:
    """The position, old base, new base and change in score of each, the largest change first."""
    first = position - len(found.window) // 2
    cells = [
        (first + column, found.window[column], BASES[row], float(found.changes[row, column]))
        for row, column in np.argwhere(np.nan_to_num(found.changes)).tolist()
    ]
    return sorted(cells, key=lambda cell: -abs(cell[-1]))[:STRONGEST]
