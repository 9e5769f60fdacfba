"""A model as one versioned zip file. Opening it runs no code from it.

`model.json` holds the predictor's name, its settings, the training windows and the calibration:
enough to refit. `estimator.skops` holds the fitted estimator, and is used only under the code and
library versions that made it.
"""

import json
import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import pandas as pd

from bench.data.dataset import Dataset
from bench.errors import InputError
from bench.files import replacing
from bench.running.entrants import Entrant, entrant
from bench.sites.allowed_types import ALLOWED_TYPES
from bench.sites.model import Calibration, Model
from predictors.registry import REGISTRY

KIND = "m6a-bench model"
FORMAT = 1
LARGEST_MEMBER = 4 * 10**9  # bytes, unpacked


@dataclass(frozen=True)
class Recipe:
    """A file whose estimator was fitted by other code or libraries, and must be fitted again."""

    entrant: Entrant
    training: Dataset
    changes: list[str]


def save(model: Model, path: Path) -> None:
    import skops.io

    description = {
        "kind": KIND,
        "format": FORMAT,
        "predictor": model.entrant.name,
        "chosen": model.entrant.chosen,
        "settings": model.estimator.get_params(deep=False),
        "versions": _versions(model.entrant),
        "dataset": model.training.name,
        "simulated": model.training.simulated,
        "sequences": model.training.windows["sequence"].tolist(),
        "labels": model.training.labels.tolist(),
        "calibration": asdict(model.calibration),
    }
    with (
        replacing(path) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("model.json", json.dumps(description))
        archive.writestr("estimator.skops", skops.io.dumps(model.estimator))


def read(path: Path) -> Model | Recipe:
    if not path.is_file():
        raise InputError(f"there is no model file {path}")
    try:
        with ZipFile(path) as archive:
            if any(member.file_size > LARGEST_MEMBER for member in archive.infolist()):
                raise InputError(f"{path} unpacks to more than a model may, 4 GB")
            return _opened(
                path, json.loads(archive.read("model.json")), archive.read("estimator.skops")
            )
    except InputError:
        raise
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        OSError,
        KeyError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"{path} is truncated, damaged, or not an m6a-bench model") from error


def _opened(path: Path, description: dict[str, Any], fitted: bytes) -> Model | Recipe:
    if description["kind"] != KIND:
        raise ValueError(description["kind"])
    # Only a registry name: a module:object from the file would be code of its choosing.
    if description["format"] != FORMAT or description["predictor"] not in REGISTRY:
        raise InputError(f"{path} comes from a later m6a-bench; upgrade to open it")
    recipe = replace(
        entrant(description["predictor"]),
        chosen=description["chosen"],
        defaults=description["settings"],
    )
    windows = pd.DataFrame({"sequence": description["sequences"], "label": description["labels"]})
    windows = windows.assign(id=windows.index.astype(str), part="train")
    training = Dataset(str(description["dataset"]), windows, simulated=description["simulated"])

    then = dict(description["versions"])
    if changes := [name for name, now in _versions(recipe).items() if then.get(name) != now]:
        return Recipe(recipe, training, changes)

    import skops.io

    if foreign := set(skops.io.get_untrusted_types(data=fitted)) - ALLOWED_TYPES:
        raise InputError(
            f"{path} holds objects that no model of ours has: {', '.join(sorted(foreign))}"
        )
    estimator = skops.io.loads(fitted, trusted=list(ALLOWED_TYPES))
    if type(estimator) is not type(recipe.build()):
        raise ValueError(type(estimator))
    return Model(recipe, training, estimator, Calibration(**description["calibration"]))


def _versions(recipe: Entrant) -> dict[str, str]:
    return {"the predictor's code": recipe.code, **recipe.versions}
