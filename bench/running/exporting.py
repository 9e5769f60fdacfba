"""Folds and feature tables for other tools."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from bench.data.load import load_dataset
from bench.data.source import Origin
from bench.data.splits import note_unused_folds, split
from bench.delimited import to_csv
from bench.errors import InputError, choose
from bench.files import protect, replacing, slug
from bench.running.score_file import opaque_ids
from predictors.features.base import Encoder
from predictors.features.catalogue import ENCODERS
from predictors.features.joined import M6AGE_ENCODERS
from predictors.threads import blocks

MOST_FOLDS = 100


def export(
    dataset: Origin | None = None,
    *,
    protocol: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    features: bool | str | Sequence[str] = False,
    out: str | Path = "results",
) -> pd.DataFrame:
    """Write `train.csv` and `test.csv` for each fold, and list them: fold, part, windows, file.

    Test files have no labels, and the ids say nothing of a window. `features` adds the columns of
    the named encoders (m6AGE's seven if true), fitted on that fold's training part.
    """
    loaded = load_dataset(dataset)
    division = split(loaded, protocol, folds, seed)
    note_unused_folds([division], folds)
    if division.count > MOST_FOLDS:
        raise InputError(f"export writes at most {MOST_FOLDS} folds, not {division.count:,}")
    features = [features] if isinstance(features, str) else features
    wanted = list(M6AGE_ENCODERS) if features is True else features or []
    names = list(dict.fromkeys(choose(name, ENCODERS, "encoder") for name in wanted))
    folder = Path(out, "export", slug(division.description["name"])).expanduser()
    protect(folder.glob("fold-*/*.csv"), loaded.files)

    columns = {"id": opaque_ids(loaded), "fold": 0, "label": loaded.labels}
    windows = pd.DataFrame(columns | {"sequence": loaded.sequences()})
    if loaded.context is not None:
        windows = windows.join(loaded.context)
    written = []
    for fold in range(division.count):
        train, test = division.training_rows(fold), division.test_rows(fold)
        encoders = [ENCODERS[n]().fit(loaded.codes[train], loaded.labels[train]) for n in names]
        parts = {
            "train": windows.iloc[train],
            # In the order of the ids, which is unrelated to that of the classes in a file.
            "test": windows.iloc[test].drop(columns="label").sort_values("id"),
        }
        for part, table in parts.items():
            file = folder / f"fold-{fold}" / f"{part}.csv"
            _write(file, table.assign(fold=fold), encoders)
            written.append((fold, part, len(table), str(file)))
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
