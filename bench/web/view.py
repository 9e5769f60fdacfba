"""A scan's sites, arranged for the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

MOST_TRANSCRIPTS = 50
MOST_BASES = 150_000
LINE = 60


@dataclass(frozen=True)
class Shown:
    header: str
    length: int
    drawn: int  # bases, fewer than `length` where the page is full
    sites: list[Any]  # rows of the scan
    lines: list[
        tuple[int, list[tuple[str, Any]]]
    ]  # first position; runs of letters, and their site


def shown_transcripts(transcripts: Sequence[tuple[str, str]], sites: pd.DataFrame) -> list[Shown]:
    """The first transcripts, as many as a browser can draw. The download has them all."""
    shown, room = [], MOST_BASES
    rows = list(sites.head(MOST_BASES).itertuples())
    taken = 0
    for header, sequence in transcripts[:MOST_TRANSCRIPTS]:
        if room <= 0:
            break
        own: dict[int, Any] = {}
        letters, last = sequence[:room].upper().replace("T", "U"), 0
        # Names may repeat, so rows are taken in order for as long as they fit this transcript.
        while taken < len(rows) and _fits(rows[taken], header, sequence, last):
            last = rows[taken].position
            own[last] = rows[taken]
            taken += 1
        drawn = [site for at, site in own.items() if at <= len(letters)]
        shown.append(Shown(header, len(sequence), len(letters), drawn, _lines(letters, own)))
        room -= len(letters)
    return shown


def _fits(site: Any, header: str, sequence: str, last: int) -> bool:
    motif = sequence[site.position - 3 : site.position + 2].upper().replace("T", "U")
    return site.position > last and site.motif == motif and site.transcript == header


def _lines(letters: str, sites: dict[int, Any]) -> list[tuple[int, list[tuple[str, Any]]]]:
    lines = []
    for start in range(0, len(letters), LINE):
        numbered = enumerate(letters[start : start + LINE], start + 1)
        runs = groupby(numbered, key=lambda item: sites.get(item[0]))
        lines.append((start + 1, [("".join(base for _, base in run), site) for site, run in runs]))
    return lines
