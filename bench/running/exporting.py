"""Folds and feature tables for other tools."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from bench.data.dataset import Dataset
from bench.data.load import load_dataset
from bench.data.splits import split
from bench.errors import InputError, choose
from bench.files import replacing, slug, to_csv
from bench.running.trials import Course
from predictors.features.base import Encoder
from predictors.features.catalogue import ENCODERS
from predictors.features.joined import M6AGE_ENCODERS
from predictors.threads import blocks

MOST_FOLDS = 100


def export(
    dataset: Dataset | str | Path | None = None,
    *,
    protocol: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    features: bool | Sequence[str] = False,
    out: str | Path = "results",
) -> pd.DataFrame:
    """Write `train.csv` and `test.csv` for each fold, and list them: fold, part, windows, file.

    Test files have no labels. `features` adds the columns of the named encoders (m6AGE's seven
    if true), fitted on that fold's training part.
    """
    loaded = load_dataset(dataset)
    course = Course(loaded, split(loaded, protocol, folds, seed), seed)
    if course.split.count > MOST_FOLDS:
        raise InputError(f"export writes at most {MOST_FOLDS} folds, not {course.split.count:,}")
    wanted = list(M6AGE_ENCODERS) if features is True else features or []
    names = list(dict.fromkeys(choose(name, ENCODERS, "encoder") for name in wanted))

    written = []
    for fold in range(course.split.count):
        test = course.split.fold_of == fold
        encoders = [ENCODERS[n]().fit(loaded.codes[~test], loaded.labels[~test]) for n in names]
        windows = loaded.windows.assign(fold=fold)
        parts = {
            "train": windows.loc[~test, ["id", "fold", "label", "sequence"]],
            # Shuffled, because files tend to list all positives first.
            "test": windows.loc[test, ["id", "fold", "sequence"]].sample(frac=1, random_state=seed),
        }
        folder = Path(out, "export", slug(course.description["name"]), f"fold-{fold}")
        for part, table in parts.items():
            _write(folder / f"{part}.csv", table, encoders)
            written.append((fold, part, len(table), str(folder / f"{part}.csv")))
    return pd.DataFrame(written, columns=["fold", "part", "windows", "file"])


def _write(path: Path, table: pd.DataFrame, encoders: list[Encoder]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for rows in blocks(len(table), 4096):
            block = table.iloc[rows]
            wide = pd.concat([block, *(_features(one, block) for one in encoders)], axis=1)
            file.write(to_csv(wide.loc[:, ~wide.columns.duplicated()], header=rows.start == 0))


def _features(encoder: Encoder, windows: pd.DataFrame) -> pd.DataFrame:
    try:
        values: Any = encoder.transform(windows["sequence"])
    except ImportError as error:  # an extra that is not installed
        raise InputError(str(error)) from None
    values = values.toarray() if issparse(values) else values
    return pd.DataFrame(np.round(values, 8), windows.index, encoder.get_feature_names_out())
