"""Every substitution around one site, judged as a VCF's variants are."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.console import note
from bench.drawing import figure_format, new_figure, short
from bench.errors import InputError
from bench.reference import (
    Account,
    Reference,
    Sites,
    Transcript,
    TranscriptNames,
    reverse_complement,
)
from bench.reference.account import examples
from bench.sites.edits import Editor, placement_of
from bench.sites.effects import effect_table
from bench.sites.figures import MOST_LETTERS, draw_substitutions
from bench.sites.scanning import Scan
from bench.sites.vcf import Variant
from bench.text import quoted
from predictors.sequences import BASES, decode

CLOSE_UP = 20  # bases on each side of the site
WHAT_A_SITE_IS = (
    "A site is written TRANSCRIPT:POSITION, as in t1:120. Copy both parts from the columns "
    "transcript and position of a scan's table."
)


@dataclass(frozen=True)
class SiteMap:
    window: str
    score: float
    # (4, length), as `substitution_map` gives it. It is NaN where the new base destroys the motif,
    # lies in a start or stop codon, or would lie beyond the transcript.
    changes: NDArray[np.floating]
    table: pd.DataFrame  # the rows that `variants` writes

    def near(self, reach: int) -> tuple[NDArray[np.floating], str]:
        """The changes and the bases within `reach` of the site."""
        cut = max(len(self.window) // 2 - reach, 0)
        kept = slice(cut, len(self.window) - cut)
        return self.changes[:, kept], self.window[kept]


def site_map(scanner: Scan, transcript: Transcript, position: int) -> SiteMap:
    """`position` counts from 1, as in a scan's table."""
    candidates = (Sites.candidates([transcript], scanner.motifs).position + 1).tolist()
    if position not in candidates:
        raise InputError(_not_a_site(transcript, position, candidates))
    (window,) = decode(Sites([transcript], [0], [position - 1]).windows(scanner.model.length))
    half = len(window) // 2
    cells = [
        (row, column)
        for column, own in enumerate(window)
        for row, base in enumerate(BASES)
        if own not in (base, "N")
    ]
    given = [
        _substitution(transcript, position - 1 - half + column, BASES[row]) for row, column in cells
    ]
    table = effect_table(scanner, Editor(given, lambda name: name), [transcript])
    table = table[table["position"] == position]

    changes = np.array([[0 if own == base else np.nan for own in window] for base in BASES])
    rows, columns = np.array(cells)[table.index].T
    changes[rows, columns] = table["score_alt"] - table["score_ref"]
    return SiteMap(window, float(table["score_ref"].iloc[0]), changes, table.reset_index(drop=True))


def map_named_site(
    reference: Reference, new_scan: Callable[[], Scan], site: str, plot: str | Path | None
) -> pd.DataFrame:
    """The table for "TRANSCRIPT:POSITION". Its map is drawn in the file `plot`."""
    if plot:
        figure_format(Path(plot))
    name, _, position = site.strip().rpartition(":")
    if not (name and position.replace(",", "").isdecimal()):
        raise InputError(f"{quoted(site)} is not a site. {WHAT_A_SITE_IS}")
    transcript, scanner = _named(reference, name), new_scan()
    found = site_map(scanner, transcript, int(position.replace(",", "")))
    for line in scanner.statement():
        note(line)
    if plot:
        _draw(
            found, f"{short(transcript.accession)}:{position}, score {found.score:.3f}", Path(plot)
        )
    return found.table


def _draw(found: SiteMap, title: str, path: Path) -> None:
    """A window too long to show its letters gets a close-up below it."""
    views = [(found.changes, found.window, title)]
    if len(found.window) > MOST_LETTERS:
        views.append((*found.near(CLOSE_UP), f"The {CLOSE_UP} bases on each side"))
    with new_figure((11, 2.8 * len(views)), path) as figure:
        panels = figure.subfigures(len(views), squeeze=False)[:, 0]
        for panel, view in zip(panels, views, strict=True):
            draw_substitutions(panel, *view)


def _named(reference: Reference, name: str) -> Transcript:
    reading, wanted = Account(), TranscriptNames([name])
    if reference.genome is not None:  # splicing one gene is quicker than splicing them all
        reference = replace(reference, genes=[name])
        if reference.chromosomes().find(name):
            raise InputError(f"{quoted(name)} is a chromosome. {WHAT_A_SITE_IS}")
    names, related, isoforms = [], [], []
    for transcript in reference.read(reading):
        names.append(transcript.name)
        if wanted.find(transcript.name):
            related.append(transcript)
        if name.lower() in (transcript.gene.lower(), transcript.symbol.lower()):
            isoforms.append(transcript.accession)
    matches = [related[i] for i in TranscriptNames(one.name for one in related).find(name)]
    if isoforms and not matches:
        raise InputError(
            f"{quoted(name)} is a gene. Name one of its transcripts: {examples(isoforms)}. "
            f"{WHAT_A_SITE_IS}"
        )
    if len(matches) != 1:
        choices = examples([one.name for one in matches] or names)
        raise InputError(
            f"{quoted(name)} does not name exactly one transcript. The reference has {choices}. "
            f"{WHAT_A_SITE_IS}"
        )
    for reason, unplaced in reading.unplaced.items():
        if matches[0].name in unplaced:
            note(f"No exons are known for {name}, one of the transcripts {reason}.")
    return matches[0]


def _substitution(transcript: Transcript, position: int, base: str) -> Variant:
    """As a VCF would have it: in DNA letters, on the genome's plus strand."""
    place = placement_of(transcript)
    alleles = transcript.sequence[position], base
    ref, alt = (
        (allele if place.strand == "+" else reverse_complement(allele)).replace("U", "T")
        for allele in alleles
    )
    return Variant(place.chromosome, int(place.to_genome(position)) + 1, ".", ref, alt)


def _not_a_site(transcript: Transcript, position: int, sites: list[int]) -> str:
    nearest = sorted(sorted(sites, key=lambda site: abs(site - position))[:3])
    return (
        f"Position {position:,} of {transcript.name} ({len(transcript.sequence):,} nt) is not a "
        "site that the model scores. Positions count from 1 along the spliced transcript. "
        + (
            f"The nearest sites are at {', '.join(map(str, nearest))}."
            if nearest
            else "It has none."
        )
    )
