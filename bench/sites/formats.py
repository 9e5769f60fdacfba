"""Sites as text, a table at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from bench.console import note
from bench.errors import InputError
from bench.files import to_csv

FORMATS = ("tsv", "csv", "bed")


def as_text(tables: Iterable[pd.DataFrame], form: str = "tsv") -> Iterator[str]:
    if form == "bed":
        return _bed_text(tables)
    separator = "," if form == "csv" else "\t"
    return (to_csv(sites, separator, header=number == 0) for number, sites in enumerate(tables))


def _bed_text(tables: Iterable[pd.DataFrame]) -> Iterator[str]:
    given = written = 0
    for sites in tables:
        rows = _bed(sites)
        given, written = given + len(sites), written + len(rows)
        yield to_csv(rows, "\t", header=False)
    if given and not written:
        raise InputError(
            "the GTF places no site, so the BED file would be empty. Give spliced transcripts, not "
            "a genome, from the GTF's release; or use --format tsv, which keeps every site and "
            "says why each transcript is not placed."
        )
    if written < given:
        note(f"BED leaves out {given - written:,} of {given:,} sites, which the GTF cannot place.")


def _bed(sites: pd.DataFrame) -> pd.DataFrame:
    """BED6, 0-based: on the genome where sites have coordinates, else on the transcripts."""
    if "chromosome" in sites:
        sites = sites.dropna(subset="chromosome")
    else:
        sites = sites.assign(
            chromosome=sites["transcript"], genome_position=sites["position"], strand="+"
        )
    parts = zip(sites["transcript"], sites["position"], sites["motif"], sites["call"], strict=True)
    return pd.DataFrame(
        {
            "chromosome": sites["chromosome"],
            "start": sites["genome_position"] - 1,
            "end": sites["genome_position"],
            "name": [
                f"{t}:{at}:{motif}:{'called' if call else 'uncalled'}"
                for t, at, motif, call in parts
            ],
            "score": np.floor(sites["specificity"] * 1000 + 1e-6).astype(int),
            "strand": sites["strand"],
        }
    )
