"""The three boosting libraries. A model is its native bytes, which load without running code."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from predictors.base import Floats, Labels
from predictors.threads import thread_count

Options = dict[str, Any]

FEW_ROWS = 10_000


@contextmanager
def _plain_catboost_errors() -> Iterator[None]:
    """CatBoost's own error cannot be pickled, so it could not leave a worker process."""
    from catboost import CatBoostError

    try:
        yield
    except CatBoostError as error:
        cause = re.sub(r"^\S+:\d+: ", "", str(error))  # without the C++ file and line
        if cause.startswith("All features are either constant"):
            cause = "All training windows look the same, so nothing tells the classes apart."
        raise ValueError(f"CatBoost stopped: {cause}") from None


@_plain_catboost_errors()
def train_catboost(features: Floats, labels: Labels, weights: Floats, options: Options) -> bytes:
    from catboost import CatBoostClassifier

    with TemporaryDirectory() as folder:
        file, borders = Path(folder, "model.cbm"), Path(folder, "borders.tsv")
        # With `rsm`, a split looks at a sample of the columns, and the packs cost little.
        if len(features) < FEW_ROWS and "rsm" not in options:
            _write_borders(features, options.get("border_count"), borders)
            options = options | {"input_borders": str(borders)}
        quiet = {"allow_writing_files": False, "logging_level": "Silent"}
        model = CatBoostClassifier(**options, **quiet, thread_count=thread_count())
        model.fit(features, labels, sample_weight=weights).save_model(str(file))
        return file.read_bytes()


def _write_borders(features: Floats, count: int | None, file: Path) -> None:
    """CatBoost's own places to cut each column. A lone one gets a second, which cuts nothing off.

    CatBoost packs the columns that have a single border by eights, and searches each pack's 256
    bins at every leaf. With few rows, that takes as long as all the rest.
    """
    from catboost import Pool

    pool = Pool(features, thread_count=thread_count())
    pool.quantize(border_count=count)
    pool.save_quantization_borders(str(file))
    rows = [line.split("\t") for line in file.read_text().splitlines()]
    counts = Counter(column for column, *_ in rows)
    rows += [[column, "3e38", *rest] for column, _, *rest in rows if counts[column] == 1]
    file.write_text("".join("\t".join(row) + "\n" for row in rows))


def train_lightgbm(features: Floats, labels: Labels, weights: Floats, options: Options) -> bytes:
    from lightgbm import LGBMClassifier

    model = LGBMClassifier(
        **options, n_jobs=thread_count(), deterministic=True, force_col_wise=True, verbose=-1
    ).fit(features, labels, sample_weight=weights)
    return model.booster_.model_to_string().encode()


def train_xgboost(features: Floats, labels: Labels, weights: Floats, options: Options) -> bytes:
    from xgboost import XGBClassifier

    # One thread: XGBoost's histograms round differently with more.
    model = XGBClassifier(**options, n_jobs=1).fit(features, labels, sample_weight=weights)
    return bytes(model.get_booster().save_raw())


TRAINERS: dict[str, Callable[[Floats, Labels, Floats, Options], bytes]] = {
    "catboost": train_catboost,
    "lightgbm": train_lightgbm,
    "xgboost": train_xgboost,
}


@lru_cache(maxsize=8)
def load(library: str, model: bytes) -> Any:
    if library == "catboost":
        from catboost import CatBoostClassifier

        with _plain_catboost_errors():
            return CatBoostClassifier().load_model(blob=model)
    if library == "lightgbm":
        from lightgbm import Booster

        return Booster(model_str=model.decode())
    import xgboost

    return xgboost.Booster(model_file=bytearray(model))


def log_odds(library: str, model: bytes, features: Floats) -> Floats:
    booster = load(library, model)
    if library == "catboost":
        with _plain_catboost_errors():
            return booster.predict(features, "RawFormulaVal", thread_count=thread_count())
    if library == "lightgbm":
        return booster.predict(features, raw_score=True, num_threads=thread_count())
    return np.asarray(booster.inplace_predict(features, predict_type="margin"), float)
