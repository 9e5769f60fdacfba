"""An audit as text."""

import textwrap
from collections.abc import Iterator

import pandas as pd

from bench.data.dataset import Dataset

WIDTH = 100
MOTIFS_SHOWN = 10


def audit_text(dataset: Dataset, findings: pd.DataFrame) -> str:
    """The report on one dataset, from its rows of `audit`."""
    findings = findings.set_index("check")
    problems = findings.index[findings["problem"]]
    lines = [
        f"{dataset.name}{' (simulated)' if dataset.simulated else ''}: {len(dataset):,} windows of "
        f"{dataset.length} nt, {findings['protocol'].iloc[0]}",
        f"Problems: {', '.join(problems)}." if len(problems) else "No problems found.",
        *dataset.notes,
        "",
    ]
    for check, row in findings.iterrows():
        lead = f"{'PROBLEM' if row['problem'] else '':8}{check:16}"
        lines.append(_wrapped(lead, row["finding"]))
    lines += ["", *_by_class(findings["details"])]
    if dataset.defects:
        lines += ["", "Known defects:", *(_wrapped("- ", defect) for defect in dataset.defects)]
    return "\n".join(lines)


def _wrapped(lead: str, text: str) -> str:
    indent = " " * len(lead)
    return textwrap.fill(
        text, WIDTH, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False
    )


def _by_class(details: pd.Series) -> Iterator[str]:
    """The commonest central 5-mers, and the bases, as shares of each class."""
    motifs = pd.DataFrame.from_dict(details["central-motif"]["motifs"], orient="index")
    shown = motifs.head(MOTIFS_SHOWN).copy()
    if len(motifs) > MOTIFS_SHOWN:
        shown.loc[f"{len(motifs) - MOTIFS_SHOWN} others"] = motifs.sum() - shown.sum()
    bases = pd.DataFrame.from_dict(details["composition"]["bases"], orient="index")
    for title, shares in (("central 5-mer", shown / motifs.sum()), ("base", bases)):
        yield f"{title:14}{'positives':>10}{'negatives':>11}"
        for name, positives, negatives in shares.itertuples():
            yield f"  {name:12}{positives:10.1%}{negatives:11.1%}"
