"""Scoring fixed windows."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from bench.console import note
from bench.data.readers import Reading, read_windows
from bench.errors import InputError
from bench.sites.model import DEFAULT_SPECIFICITY, Model
from bench.sites.training import load_model
from predictors.sequences import central_motifs, centre, encode


def predict(
    model: Model | str | Path,
    windows: str | Path | pd.DataFrame | Iterable[str],
    *,
    specificity: float = DEFAULT_SPECIFICITY,
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> pd.DataFrame:
    """`id, score, call, specificity` for a file, sequences, or a table with `sequence`."""
    if isinstance(windows, str | Path):
        table, notes = read_windows(windows, Reading(sheet, skip_invalid))
        for text in notes:
            note(text)
    else:
        table = (
            windows
            if isinstance(windows, pd.DataFrame)
            else pd.DataFrame({"sequence": list(windows)})
        )
    model = load_model(model)
    try:
        codes = encode(table["sequence"].tolist())
    except ValueError as error:
        raise InputError(str(error)) from None
    ids = list(table.get("id", [f"sequence{row + 1}" for row in range(len(table))]))
    length = codes.shape[1]
    if length < model.length or length % 2 == 0:
        raise InputError(
            f"the windows have {length} nt, and this model needs {model.length}, or a greater odd "
            "number, around the site. Use longer windows, or a model trained on shorter ones."
        )
    if length > model.length:
        note(f"The windows were centre-cropped from {length} to the model's {model.length} nt.")
    if unfamiliar := np.sum(~np.isin(central_motifs(codes), model.calibration.motifs)):
        note(
            f"{unfamiliar:,} of {len(codes):,} windows have a central 5-mer that the training data "
            "lacks in one class or both. Their scores may reflect only that."
        )
    judged = model.judge(centre(codes, model.length), specificity)
    return judged.assign(id=ids)[["id", "score", "call", "specificity"]]
