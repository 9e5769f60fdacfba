"""Sites as text, a table at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from bench.files import to_csv

FORMATS = ("tsv", "csv", "bed")


def as_text(tables: Iterable[pd.DataFrame], form: str = "tsv") -> Iterator[str]:
    for number, sites in enumerate(tables):
        if form == "bed":
            yield to_csv(_bed(sites), "\t", header=False)
        else:
            yield to_csv(sites, "," if form == "csv" else "\t", header=number == 0)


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
