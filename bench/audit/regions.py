"""The region shortcut: whether a dataset's classes come from different parts of mRNAs."""

import math
from collections.abc import Sequence

import pandas as pd

from bench.audit.finding import Finding, is_shortcut
from bench.data.building.placing import find_windows
from bench.data.building.site_lists import central_bases
from bench.data.dataset import Dataset
from bench.reference import Transcript
from bench.scoring.statistics import auc

REGION_NAMES = {"5utr": "a 5' UTR", "cds": "coding sequence", "3utr": "a 3' UTR"}
FEWEST = 10  # windows of each class


def region(dataset: Dataset, transcripts: Sequence[Transcript]) -> Finding:
    """The value is the AUC of scoring each window found by its region's share of positives."""
    found = _regions(dataset, transcripts)
    counts = pd.crosstab(found["region"], found["label"])
    counts = counts.reindex(index=list(REGION_NAMES), columns=[1, 0], fill_value=0)
    counts.columns = ["positives", "negatives"]
    positives, negatives = counts.sum().tolist()
    details = {"regions": counts.to_dict("index")}
    where = f"{positives:,} positives and {negatives:,} negatives were found on mRNAs"
    if min(positives, negatives) < FEWEST:
        advice = "Are the transcripts of the dataset's species?"
        return Finding(False, math.nan, f"Not checked: only {where}. {advice}", details)

    share_of_sites = counts["positives"] / counts.sum(axis=1)
    value = auc(found["label"], found["region"].map(share_of_sites)).value
    problem = is_shortcut(value, positives, negatives)
    commonest = " and ".join(
        f"{column.max() / column.sum():.0%} of the {name} lie in {REGION_NAMES[column.idxmax()]}"
        for name, column in counts.items()
    )
    opening = "Region shortcut: the" if problem else "The"
    text = f"{opening} region alone scores AUC {value:.3f}. {where}, where {commonest}."
    return Finding(problem, value, text, details)


def _regions(dataset: Dataset, transcripts: Sequence[Transcript]) -> pd.DataFrame:
    """The label and region of each window that is found, on the longest mRNA that holds it."""
    sites, rows = find_windows(central_bases(dataset.codes), transcripts)
    hits = pd.DataFrame(
        {
            "row": rows,
            "label": dataset.labels[rows],
            "region": sites.regions().astype(object),
            "length": sites.transcripts.lengths[sites.index],
        }
    )
    hits = hits[hits["region"] != ""].sort_values("length", ascending=False, kind="stable")
    return hits.drop_duplicates("row")
