"""The figure of a scan: the transcripts of one gene, or else the metagene profile."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bench.console import note
from bench.drawing import figure_format, new_figure
from bench.reference import Transcript
from bench.sites.figures import draw_metagene, draw_transcript
from bench.sites.metagene import metagene

MOST_TRACKS = 6


class Plot:
    """Takes a scan batch by batch, and keeps only what it will draw."""

    def __init__(self, path: Path) -> None:
        figure_format(path)
        self._path = path
        self._genes: set[str] = set()
        self._tracks: list[tuple[Transcript, pd.DataFrame]] = []
        self._profiles: list[pd.DataFrame] = []

    def add(self, batch: Sequence[Transcript], sites: pd.DataFrame) -> None:
        self._profiles.append(metagene(sites))
        for transcript in batch:
            self._genes.add(transcript.gene or transcript.name)
            if len(self._genes) > 1:
                break
            self._tracks.append((transcript, sites[sites["transcript"] == transcript.name]))

    def save(self) -> None:
        if len(self._genes) == 1:
            self._save_tracks()
        else:
            bins = pd.concat(self._profiles).groupby(["start", "end", "region"], as_index=False)
            with new_figure((7, 4), self._path) as figure:
                draw_metagene(figure, bins.sum())

    def _save_tracks(self) -> None:
        tracks = sorted(self._tracks, key=lambda track: -len(track[0].sequence))[:MOST_TRACKS]
        if len(tracks) < len(self._tracks):
            note(f"The figure shows the {len(tracks)} longest of {len(self._tracks)} transcripts.")
        with new_figure((9, 2.8 * len(tracks)), self._path) as figure:
            panels = figure.subfigures(len(tracks), squeeze=False)[:, 0]
            for panel, (transcript, sites) in zip(panels, tracks, strict=True):
                draw_transcript(panel, transcript, sites, span=len(tracks[0][0].sequence))
