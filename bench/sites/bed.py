"""A scan as BED9 rows: sorted, one for each place, and coloured for a genome browser."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from bench.console import note
from bench.errors import InputError
from predictors.threads import blocks

CALLED, UNCALLED = "213,94,0", "170,170,170"  # red, green, blue
PLACE = ["chromosome", "genome_position", "strand"]
KEPT = [*PLACE, "transcript", "transcript_length", "position", "motif", "specificity", "call"]
ROWS_AT_A_TIME = 200_000


def bed_tables(tables: Iterable[pd.DataFrame], calls_only: bool) -> Iterator[pd.DataFrame]:
    """On the genome if the sites have coordinates, else on their transcripts."""
    sites = _sorted_sites(tables)
    if calls_only:  # only now, so that a shorter isoform's call never stands in for the longest
        sites = sites[sites["call"] == 1]
    for rows in blocks(len(sites), ROWS_AT_A_TIME):
        yield _bed9(sites.iloc[rows])


def _sorted_sites(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    parts, given, placed, on_genome = [], 0, 0, False
    for sites in tables:
        given += len(sites)
        if on_genome := "chromosome" in sites:
            sites = sites.dropna(subset="chromosome")
        else:
            own = {"chromosome": sites["transcript"], "genome_position": sites["position"]}
            sites = sites.assign(**own, strand="+")
        placed += len(sites)
        # Isoforms mostly come together, so choosing here as well keeps few rows in memory.
        parts.append(_on_longest_isoform(sites[KEPT]) if on_genome else sites[KEPT])
    if given and not placed:
        raise InputError(
            "The annotation places no site, so the BED file would be empty. Give transcripts and "
            "an annotation of one release, or use --format tsv, which keeps every site."
        )
    if placed < given:
        note(
            f"BED leaves out {given - placed:,} of {given:,} sites, which the annotation does not "
            "place on the genome."
        )
    sites = pd.concat(parts, ignore_index=True)
    return (_on_longest_isoform(sites) if on_genome else sites).sort_values(PLACE, kind="stable")


def _on_longest_isoform(sites: pd.DataFrame) -> pd.DataFrame:
    ranked = sites.sort_values(["transcript_length", "transcript"], ascending=[False, True])
    return ranked.drop_duplicates(PLACE)


def _bed9(sites: pd.DataFrame) -> pd.DataFrame:
    start, end = sites["genome_position"] - 1, sites["genome_position"]
    parts = (sites[column].tolist() for column in ("transcript", "position", "motif", "call"))
    return pd.DataFrame(
        {
            "chromosome": sites["chromosome"],
            "start": start,
            "end": end,
            "name": [
                f"{transcript}:{position}:{motif}:{'called' if call else 'uncalled'}"
                for transcript, position, motif, call in zip(*parts, strict=True)
            ],
            "score": np.floor(sites["specificity"] * 1000 + 1e-6).astype(int),
            "strand": sites["strand"],
            "thick_start": start,
            "thick_end": end,
            "colour": np.where(sites["call"], CALLED, UNCALLED),
        }
    )
