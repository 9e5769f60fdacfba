"""What is wrong with a dataset, before any predictor is trained on it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from bench.audit.checks import CHECKS
from bench.audit.known import built_in_overlap
from bench.audit.regions import region
from bench.data.built_in import choose_reference
from bench.data.dataset import Dataset
from bench.data.protocols import DEFAULT_FOLDS
from bench.data.source import Origins, Source
from bench.data.splits import Split, note_unused_folds, split
from bench.errors import InputError
from bench.files import slug


def audit(
    datasets: Origins | Source = None,
    *,
    protocol: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    transcripts: str | Path | None = None,
    genome: str | Path | None = None,
    gtf: str | Path | None = None,
    out: str | Path | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row for each dataset and check.

    The columns are `dataset`, `simulated`, `protocol`, `check`, `problem` (whether the check
    raises one), `value` (its main figure), `finding` (in words) and `details` (a dict). The
    datasets are chosen and split as `run` does it. With `transcripts` or a `genome`, the windows
    are looked for there, to check their regions. With `out`, each dataset gets a sequence logo.
    """
    source, mrnas = Source.of(datasets, **options), None
    loaded = source.load()
    if transcripts or genome or gtf:
        mrnas = list(choose_reference(transcripts, genome, gtf, source.data_dir).read())
    rows = []
    for dataset in loaded:
        division = _split(dataset, protocol, folds, seed)
        note_unused_folds([division], folds)
        findings = {name: check(dataset, division) for name, check in CHECKS.items()}
        if mrnas is not None:
            findings["region"] = region(dataset, mrnas)
        if not (dataset.built_in or dataset.simulated):
            findings["built-in"] = built_in_overlap(dataset, source.data_dir)
        about = {
            "dataset": dataset.name,
            "simulated": dataset.simulated,
            "protocol": division.protocol.name,
        }
        rows += [{**about, "check": name, **asdict(found)} for name, found in findings.items()]
        if out is not None:
            from bench.audit.logo import draw_logo

            draw_logo(dataset, logo_path(dataset, Path(out)))
    return pd.DataFrame(rows)


def problems(dataset: Dataset) -> dict[str, str]:
    """The finding of each check that raises a problem, of those that need only the dataset."""
    division = _split(dataset)
    findings = {name: check(dataset, division) for name, check in CHECKS.items()}
    return {name: found.finding for name, found in findings.items() if found.problem}


def _split(
    dataset: Dataset, protocol: str | None = None, folds: int | None = None, seed: int = 0
) -> Split:
    # A dataset too small for the usual folds is the one that most needs an audit.
    fewest = min(len(set(dataset.groups[dataset.labels == label])) for label in (0, 1))
    division = split(dataset, protocol, folds or max(2, min(DEFAULT_FOLDS, fewest)), seed)
    if division.protocol.tiny_folds:
        raise InputError(
            f"the controls' AUC means nothing under the {division.protocol.name}; audit with cv"
        )
    return division


def logo_path(dataset: Dataset, out: Path) -> Path:
    return out / "audit" / f"{slug(dataset.name)}-logo.png"
