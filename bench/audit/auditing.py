"""What is wrong with a dataset, before any predictor is trained on it."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from bench.audit.checks import CHECKS
from bench.data.dataset import Dataset
from bench.data.load import Source, Sources, load_datasets
from bench.data.splits import DEFAULT_FOLDS, split
from bench.errors import InputError
from bench.files import slug


def audit(
    datasets: Sources = None,
    *,
    pos: str | Path | None = None,
    neg: str | Path | None = None,
    test: Source | None = None,
    data_dir: str | Path | None = None,
    sheet: str | None = None,
    skip_invalid: bool = False,
    protocol: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> pd.DataFrame:
    """A row for each dataset and check.

    The columns are `dataset`, `simulated`, `protocol`, `check`, `problem` (whether the check
    raises one), `value` (its main figure), `finding` (in words) and `details` (a dict). The
    datasets are chosen and split as `run` does it. With `out`, each gets a sequence logo there.
    """
    loaded = load_datasets(
        datasets,
        pos=pos,
        neg=neg,
        test=test,
        data_dir=data_dir,
        sheet=sheet,
        skip_invalid=skip_invalid,
    )
    rows = []
    for dataset in loaded:
        # A dataset too small for the usual folds is the one that most needs an audit.
        smaller_class = min(dataset.labels.sum(), len(dataset) - dataset.labels.sum())
        count = folds or max(2, min(DEFAULT_FOLDS, int(smaller_class)))
        division = split(dataset, protocol, count, seed)
        if division.protocol == "jackknife":
            raise InputError("the controls' AUC means nothing under the jackknife; audit with cv")
        about = {
            "dataset": dataset.name,
            "simulated": dataset.simulated,
            "protocol": division.protocol,
        }
        for name, check in CHECKS.items():
            rows.append({**about, "check": name, **asdict(check(dataset, division))})
        if out is not None:
            from bench.audit.logo import draw_logo

            draw_logo(dataset, logo_path(dataset, Path(out)))
    return pd.DataFrame(rows)


def logo_path(dataset: Dataset, out: Path) -> Path:
    return out / "audit" / f"{slug(dataset.name)}-logo.png"
