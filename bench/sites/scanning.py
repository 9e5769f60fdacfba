"""Finding and scoring candidate sites along transcripts, a bounded stretch at a time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from bench.console import note
from bench.errors import InputError
from bench.reference.annotation import Annotation
from bench.reference.fasta import read_transcripts
from bench.sites.choosing import load_model
from bench.sites.model import DEFAULT_SPECIFICITY, LEAST_AUC, Model, as_share
from predictors.sequences import BASES, CODE_OF_BYTE, DRACH, UNKNOWN, Codes, encode, words
from predictors.threads import blocks

STRETCH = 400_000  # bases handled at a time
WINDOW_BLOCK = 16_384
COLUMNS = ["transcript", "position", "motif", "score", "specificity", "call", "padded"]
FIVE = range(5)
UNKNOWN_MOTIF = 4**5
MOTIFS = np.array(["".join(letters) for letters in product(BASES, repeat=5)], object)


class Piece(NamedTuple):
    """Part of a transcript, with half a window of context or padding on either side."""

    name: str
    length: int  # of the whole transcript
    start: int
    letters: str


def scan(
    model: Model | str | Path,
    transcripts: str | Path | TextIO,
    *,
    specificity: float = DEFAULT_SPECIFICITY,
    gtf: str | Path | None = None,
    all_motifs: bool = False,
    force: bool = False,
    skip_invalid: bool = False,
) -> pd.DataFrame:
    """Every scored site of a FASTA file, as one table. `Scan` streams the same in parts."""
    scanner = Scan(load_model(model), specificity, gtf, all_motifs, force)
    sites = pd.concat(scanner.sites(read_transcripts(transcripts, skip_invalid)), ignore_index=True)
    for line in (scanner.model.describe(specificity), *scanner.account()):
        note(line)
    return sites


class Scan:
    """One pass over transcripts, sense strand only, that accounts for what it does not score."""

    def __init__(
        self,
        model: Model,
        specificity: float = DEFAULT_SPECIFICITY,
        gtf: str | Path | None = None,
        all_motifs: bool = False,
        force: bool = False,
    ) -> None:
        if not (model.can_scan or force):
            raise InputError(
                f"{model.describe(specificity)} Below AUC {LEAST_AUC}, its calls would be little "
                "better than chance. Choose another dataset, or force the scan (--force, or the "
                "box on the page)."
            )
        self.model = model
        self.specificity = as_share(specificity)
        self.annotation = None if gtf is None else Annotation(Path(gtf))
        self.counts: Counter[str] = Counter()
        self._half = model.length // 2
        self._centres = set(model.centres)
        self._scanned = _motif_mask(MOTIFS.tolist() if all_motifs else list(model.motifs))
        self._is_drach = _motif_mask(list(DRACH))

    def sites(self, transcripts: Iterable[tuple[str, str]]) -> Iterator[pd.DataFrame]:
        """Tables of `COLUMNS`, in the order of the input; at least one, which may be empty."""
        batch: list[Piece] = []
        size = 0
        for piece in self._pieces(transcripts):
            if size >= STRETCH:
                yield self._score(batch)
                batch, size = [], 0
            batch.append(piece)
            size += len(piece.letters)
        yield self._score(batch)

    def account(self) -> list[str]:
        counts, centres = self.counts, " or ".join(sorted(self._centres))
        unfamiliar = counts["centres"] - counts["scored"] - counts["incomplete"]
        noun = "transcript" if counts["transcripts"] == 1 else "transcripts"
        lines = [
            f"Scanned {counts['transcripts']:,} {noun}, {counts['bases']:,} nt. Scored "
            f"{counts['scored']:,} of {counts['centres']:,} positions with {centres}, and called "
            f"{counts['called']:,}. Windows padded at a transcript's end: {counts['padded']:,}.",
            f"Not scored: {unfamiliar:,} whose 5-mer the training data lacks in one class or both, "
            f"and {counts['incomplete']:,} whose 5-mer has an unknown base or runs off the end.",
        ]
        if drach := counts["drach"]:
            skipped = counts["drach skipped"]
            lines.append(f"DRACH sites skipped: {skipped:,} of {drach:,} ({skipped / drach:.1%}).")
        return lines + (self.annotation.account() if self.annotation else [])

    def _pieces(self, transcripts: Iterable[tuple[str, str]]) -> Iterator[Piece]:
        padding = "N" * self._half
        for header, sequence in transcripts:
            self.counts.update(transcripts=1, bases=len(sequence))
            padded = f"{padding}{sequence}{padding}"
            for start in range(0, len(sequence), STRETCH):
                letters = padded[start : start + STRETCH + 2 * self._half]
                yield Piece(transcript_name(header), len(sequence), start, letters)

    def _score(self, batch: list[Piece]) -> pd.DataFrame:
        half, width = self._half, self.model.length
        text = "".join(piece.letters for piece in batch).ljust(width, "N")
        codes = CODE_OF_BYTE[np.frombuffer(text.encode(), np.uint8)]
        ends = np.cumsum([len(piece.letters) for piece in batch], dtype=int)
        starts = np.append(0, ends[:-1])

        # `first` indexes a window's first base. One that crosses into the next piece is no site.
        is_centre = np.isin(np.arange(UNKNOWN + 1), [BASES.index(base) for base in self._centres])
        first = np.flatnonzero(is_centre[codes[half:-half]])
        piece = np.searchsorted(ends, first, "right")
        inside = first + width <= ends[piece]
        first, piece = first[inside], piece[inside]
        motif = words(codes[None, half - 2 :], FIVE)[0, first]
        chosen = self._scanned[motif]
        self.counts.update(
            {
                "centres": len(first),
                "incomplete": int(np.sum(motif == UNKNOWN_MOTIF)),
                "drach": int(self._is_drach[motif].sum()),
                "drach skipped": int(self._is_drach[motif[~chosen]].sum()),
            }
        )
        first, piece, motif = first[chosen], piece[chosen], motif[chosen]

        pieces = pd.DataFrame(batch, columns=Piece._fields)
        position = first - starts[piece] + pieces["start"].to_numpy(int)[piece] + 1
        lengths = pieces["length"].to_numpy(int)[piece]
        sites = self._judge(sliding_window_view(codes, width), first).assign(
            transcript=pieces["name"].to_numpy(object)[piece],
            position=position,
            motif=MOTIFS[motif],
            padded=((position <= half) | (position + half > lengths)).astype(int),
        )[COLUMNS]
        self.counts.update(
            scored=len(sites), called=int(sites["call"].sum()), padded=int(sites["padded"].sum())
        )
        if self.annotation:
            return sites.join(
                self.annotation.locate(sites["transcript"].to_numpy(object), lengths, position)
            )
        return sites

    def _judge(self, windows: Codes, first: np.ndarray) -> pd.DataFrame:
        parts = blocks(len(first), WINDOW_BLOCK) or [slice(0)]
        judged = [self.model.judge(windows[first[rows]], self.specificity) for rows in parts]
        return pd.concat(judged, ignore_index=True)


def transcript_name(header: str) -> str:
    """The header's first word; of GENCODE's |-separated fields, the transcript's id."""
    gencode = re.match(r"(ENS[A-Z]*T\d[^|\s]*)\|", header)
    return gencode[1] if gencode else header.split()[0]


def _motif_mask(motifs: list[str]) -> np.ndarray:
    mask = np.zeros(UNKNOWN_MOTIF + 1, bool)
    if motifs:
        mask[words(encode(motifs), FIVE)] = True
    return mask
