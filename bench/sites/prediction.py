"""Scoring fixed windows."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from bench.console import note
from bench.data.readers import Reading, read_windows
from bench.errors import InputError
from bench.sites.choosing import load_model
from bench.sites.model import DEFAULT_SPECIFICITY, Model
from predictors.sequences import Codes, central_motifs, encode

COLUMNS = ["id", "score", "call", "specificity", "context", "note"]


def predict(
    model: Model | str | Path,
    windows: str | Path | pd.DataFrame | Iterable[str],
    *,
    specificity: float = DEFAULT_SPECIFICITY,
    all_motifs: bool = False,
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> pd.DataFrame:
    """A row of `COLUMNS` for each window of a file, a list, or a table with `sequence`.

    A table's context columns are used. A window that a scan would pass over keeps its score, but
    gets no call and no specificity unless `all_motifs` is set.
    """
    table = read(windows, sheet, skip_invalid)
    model = load_model(model)
    codes = _windows_for(model, table)
    judged = model.judge(codes, specificity, table)

    motifs = pd.Series(central_motifs(codes))
    reasons = motifs.map({motif: _why_not_scanned(motif, model) for motif in motifs.unique()})
    if (unscanned := reasons != "").any() and not all_motifs:
        judged.loc[unscanned, "call"] = 0
        judged.loc[unscanned, "specificity"] = np.nan
        note(
            f"No call is made for {unscanned.sum():,} of {len(table):,} windows, whose central "
            "5-mers this model does not scan. Their scores mean little, however high they are. "
            "The column `note` gives the reason for each."
        )
    ids = list(table.get("id", [f"sequence{row + 1}" for row in range(len(table))]))
    return judged.assign(id=ids, note=reasons)[COLUMNS]


def read(
    windows: str | Path | pd.DataFrame | Iterable[str],
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> pd.DataFrame:
    if isinstance(windows, pd.DataFrame):
        return windows
    if not isinstance(windows, str | Path):
        return pd.DataFrame({"sequence": list(windows)})
    table, notes = read_windows(windows, Reading(sheet, skip_invalid))
    for text in notes:
        note(text)
    return table


def _windows_for(model: Model, table: pd.DataFrame) -> Codes:
    if "sequence" not in table or table["sequence"].isna().any():
        raise InputError("The table needs a column `sequence`, with a window in every row.")
    try:
        codes = encode(table["sequence"].tolist())
    except ValueError as error:
        raise InputError(f"The windows cannot be scored: {error}.") from None
    length = codes.shape[1]
    if length < model.shortest or length % 2 == 0:
        raise InputError(
            f"The windows have {length} nt, and this model needs {model.shortest}, or a greater "
            "odd number, around the site. Use longer windows, or a model trained on shorter ones."
        )
    if length > model.length:
        note(f"The windows were centre-cropped from {length} to the model's {model.length} nt.")
    if length < model.length:
        note(
            f"The windows have {length} nt, and were padded with unknown bases to the model's "
            f"{model.length}. It was measured on full windows, and finds fewer sites in these."
        )
    return model.resized(codes)


def _why_not_scanned(motif: str, model: Model) -> str:
    if motif in model.motifs:
        return ""
    if motif[2] not in model.centres:
        return f"the central base is {motif[2]} and not {' or '.join(model.centres)}"
    if "N" in motif:
        return f"the central 5-mer {motif} has an unknown base"
    return f"the training data lack the central 5-mer {motif} in one class or both"
