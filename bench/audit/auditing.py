"""What is wrong with a dataset, before any predictor is trained on it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from bench.audit.checks import CHECKS
from bench.data.dataset import Dataset
from bench.data.load import load_datasets
from bench.data.protocols import DEFAULT_FOLDS
from bench.data.source import Origins, Source
from bench.data.splits import split
from bench.errors import InputError
from bench.files import slug


def audit(
    datasets: Origins | Source = None,
    *,
    protocol: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    **source: Any,
) -> pd.DataFrame:
    """A row for each dataset and check.

    The columns are `dataset`, `simulated`, `protocol`, `check`, `problem` (whether the check
    raises one), `value` (its main figure), `finding` (in words) and `details` (a dict). The
    datasets are chosen and split as `run` does it. With `out`, each gets a sequence logo there.
    """
    rows = []
    for dataset in load_datasets(datasets, **source):
        # A dataset too small for the usual folds is the one that most needs an audit.
        fewest = min(len(set(dataset.groups[dataset.labels == label])) for label in (0, 1))
        count = folds or max(2, min(DEFAULT_FOLDS, fewest))
        division = split(dataset, protocol, count, seed)
        if division.protocol.tiny_folds:
            raise InputError(
                f"the controls' AUC means nothing under the {division.protocol.name}; audit with cv"
            )
        about = {
            "dataset": dataset.name,
            "simulated": dataset.simulated,
            "protocol": division.protocol.name,
        }
        for name, check in CHECKS.items():
            rows.append({**about, "check": name, **asdict(check(dataset, division))})
        if out is not None:
            from bench.audit.logo import draw_logo

            draw_logo(dataset, logo_path(dataset, Path(out)))
    return pd.DataFrame(rows)


def logo_path(dataset: Dataset, out: Path) -> Path:
    return out / "audit" / f"{slug(dataset.name)}-logo.png"
