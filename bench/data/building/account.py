"""What became of each row of a site list, in words."""

import numpy as np
import pandas as pd

from bench.data.building.placing import Placed
from bench.data.building.site_lists import Fate

FATES = {
    Fate.OTHER_MODIFICATION: "of another modification than m6A",
    Fate.LOW_COVERAGE: "below the coverage",
    Fate.NO_TRANSCRIPT: "on no transcript that is kept",
    Fate.NOT_AN_A: "not at an A",
    Fate.NOT_DRACH: "not at a DRACH motif",
    Fate.LOW_LEVEL: "below the level of a site, and used in neither class",
    Fate.NON_SITE: "placed as unmethylated",
    Fate.SITE: "placed as sites",
}


def row_counts(placed: Placed) -> dict[str, int]:
    """The number of rows with each fate. Every row is counted once."""
    counts = np.bincount(placed.fates, minlength=len(Fate))
    return {fate.name.lower(): int(counts[fate]) for fate in Fate}


def account_lines(placed: Placed, candidates: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    site_list, counts = placed.site_list, row_counts(placed).values()
    rows = "rows" if site_list.windows is None else "positive windows"
    origin = f", whose positions count from {placed.origin}" * (len(site_list.origins) > 1)
    lines = [
        f"Kept {len(placed.sites.transcripts):,} transcripts, one for each gene.",
        f"Read {site_list.name} {site_list.how_read}. It has {sum(counts):,} {rows}{origin}:",
        *(f"{count:>12,} {FATES[fate]}" for fate, count in zip(Fate, counts, strict=True) if count),
    ]
    sites, kept = int(candidates["label"].sum()), int(table["label"].sum())
    if sites != row_counts(placed)["site"]:
        lines.append(
            f"That makes {sites:,} sites. A row counts at each place where it is found, as in two "
            "genes that overlap, and rows at one place count once."
        )
    if kept < sites:
        lines.append(
            f"Of {sites:,} sites, {sites - kept:,} were dropped, because no negative with the "
            "same transcript and 5-mer was left for them."
        )
    meaning = (
        "were measured as unmethylated"
        if site_list.has_non_sites
        else "are candidates that the list does not report, so some may be methylated"
    )
    return [
        *lines,
        f"The dataset has {kept:,} sites and {len(table) - kept:,} negatives on "
        f"{table['transcript'].nunique():,} transcripts. The negatives {meaning}.",
    ]
