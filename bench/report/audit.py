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
        f"{dataset.length} nt, split by --protocol {findings['protocol'].iloc[0]}",
        f"Problems: {', '.join(problems)}." if len(problems) else "No problems found.",
        *dataset.notes,
        "",
    ]
    for check, row in findings.iterrows():
        lines.append(_finding(check, row["finding"], row["problem"]))
    lines += ["", *_by_class(findings["details"])]
    if dataset.defects:
        lines += ["", "Known defects:", *(_wrapped("- ", defect) for defect in dataset.defects)]
    return "\n".join(lines)


def verdict_text(problems: dict[str, str]) -> str:
    """The short report: only the findings that raise a problem, by check."""
    opening = "The audit finds these problems:" if problems else "The audit finds no problems."
    return "\n".join([opening, *(_finding(*problem, True) for problem in problems.items())])


def _finding(check: str, finding: str, is_problem: bool) -> str:
    return _wrapped(f"{'PROBLEM' if is_problem else '':8}{check:16}", finding)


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
