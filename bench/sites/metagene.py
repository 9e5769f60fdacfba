"""The metagene profile: where sites lie on an mRNA, with each region stretched to one length."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.reference.sites import MRNA_REGIONS

BINS = 20  # in each region


def metagene_positions(context: pd.DataFrame) -> NDArray[np.floating]:
    """0 to 1 along the 5' UTR, 1 to 2 along the coding region, and 2 to 3 along the 3' UTR.

    A site whose transcript lacks a start or a stop codon gets NaN.
    """
    rows = context.astype(float)
    # The distances from the edges of the three regions to the middle of the site's base.
    past_edges = 0.5 + np.array(
        [
            rows["to_5prime_end"],
            rows["from_start_codon"],
            rows["from_stop_codon"] - 3,
            -rows["to_3prime_end"] - 1,
        ]
    )
    lengths = past_edges[:-1] - past_edges[1:]
    # An empty region counts as passed, or as not reached, like any other.
    return np.clip(past_edges[:-1] / np.maximum(lengths, 0.5), 0, 1).sum(axis=0)


def metagene(sites: pd.DataFrame) -> pd.DataFrame:
    """`region, start, end, candidates, calls` for each bin. The counts of two tables add up."""
    edges = np.linspace(0, len(MRNA_REGIONS), len(MRNA_REGIONS) * BINS + 1)
    placed = sites.loc[sites["metagene"].notna(), ["metagene", "call"]]
    return pd.DataFrame(
        {
            "region": np.repeat(MRNA_REGIONS, BINS),
            "start": edges[:-1],
            "end": edges[1:],
            "candidates": np.histogram(placed["metagene"], edges)[0],
            "calls": np.histogram(placed["metagene"][placed["call"] == 1], edges)[0],
        }
    )
