"""Folds and feature tables for other tools."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from bench.data.dataset import Dataset
from bench.data.load import load_dataset
from bench.data.splits import split
from bench.errors import InputError, choose
from bench.evaluation.trials import Course
from bench.files import replacing, slug, to_csv
from predictors.features.base import Encoder
from predictors.features.catalogue import ENCODERS, M6AGE_ENCODERS, Joined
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
        encoder = Joined(names).fit(loaded.codes[~test], loaded.labels[~test]) if names else None
        windows = loaded.windows.assign(fold=fold)
        parts = {
            "train": windows.loc[~test, ["id", "fold", "label", "sequence"]],
            # Shuffled, because files tend to list all positives first.
            "test": windows.loc[test, ["id", "fold", "sequence"]].sample(frac=1, random_state=seed),
        }
        folder = Path(out, "export", slug(course.description["name"]), f"fold-{fold}")
        for part, table in parts.items():
            _write(folder / f"{part}.csv", table, encoder)
            written.append((fold, part, len(table), str(folder / f"{part}.csv")))
    return pd.DataFrame(written, columns=["fold", "part", "windows", "file"])


def _write(path: Path, table: pd.DataFrame, encoder: Encoder | None) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for rows in blocks(len(table), 4096):
            block = table.iloc[rows]
            if encoder:
                values = np.round(encoder.transform(block["sequence"]), 8)
                block = block.join(
                    pd.DataFrame(values, block.index, encoder.get_feature_names_out())
                )
            file.write(to_csv(block, header=rows.start == 0))
