"""A model as one versioned zip file of JSON and plain arrays. Opening it runs no code from it.

The file also holds made-up probe windows with their scores. They are scored again on opening, so
a library that would change the model's scores cannot do so unnoticed.
"""

import io
import json
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from bench.errors import InputError
from bench.files import replacing
from bench.sites import fitted_state, model_format1
from bench.sites.calibration import Calibration
from bench.sites.model import Model, seen_by
from bench.sites.provenance import Provenance
from predictors.context import InContext
from predictors.registry import REGISTRY
from predictors.sequences import UNKNOWN, centre, encode

KIND = "m6a-bench model"
FORMAT = 2
LARGEST = 4 * 10**9  # bytes, unpacked
PROBES = 24
PROBE_TOLERANCE = 1e-4  # on a decision value; processors round single precision differently


def save(model: Model, path: Path) -> None:
    name, arrays = model.provenance.predictor, fitted_state.Arrays()
    require_savable(name, model.provenance.label)
    probes = _made_up_sites(model)
    probed = (probes.codes, probes.context, _decisions(model, probes))
    description = {
        "kind": KIND,
        "format": FORMAT,
        "predictor": name,
        "keeps_training_windows": REGISTRY[name].keeps_windows,
        "length": model.length,
        "motifs": model.motifs,
        "centres": model.centres,
        "provenance": vars(model.provenance),
        "calibrations": {level: vars(one) for level, one in model.calibrations.items()},
        "probes": fitted_state.pack(probed, name, arrays),
        "estimator": fitted_state.pack(model.estimator, name, arrays),
        "arrays": len(arrays),
    }
    with replacing(path) as scratch, ZipFile(scratch, "w") as archive:
        # A ZipInfo has a fixed date, so one model always gives the same bytes.
        archive.writestr(ZipInfo("model.json"), json.dumps(description), ZIP_DEFLATED)
        for place, array in enumerate(arrays):
            np.save(content := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(ZipInfo(f"arrays/{place}.npy"), content.getvalue(), ZIP_DEFLATED)


def require_savable(predictor: str, label: str) -> None:
    if predictor not in REGISTRY:
        raise InputError(
            f"{label} cannot be saved: a model file holds no code, so it is for built-in "
            "predictors only. Train without an output, and scan with the model in the same program."
        )


def read(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"There is no model file {path}.")
    try:
        with ZipFile(path) as archive:
            return _opened(archive)
    except InputError as error:
        raise InputError(f"The model {path} cannot be used. {error}") from None
    except PermissionError:
        raise
    except Exception as error:  # damage can surface anywhere, in any library's own error
        raise InputError(f"{path} is truncated, damaged, or not an m6a-bench model.") from error


def _opened(archive: ZipFile) -> Model:
    if sum(member.file_size for member in archive.infolist()) > LARGEST:
        raise InputError(f"It unpacks to more than the limit of {LARGEST // 10**9} GB.")
    description = json.loads(archive.read("model.json"))
    if description["kind"] != KIND:
        raise ValueError(description["kind"])
    # Only a registry name: a module:object from the file would be code of its choosing.
    if description["format"] not in (1, FORMAT) or description["predictor"] not in REGISTRY:
        raise InputError("It comes from a later m6a-bench. Upgrade to open it.")
    name = description["predictor"]
    if (needs := REGISTRY[name].needs) and not REGISTRY[name].installed:
        raise InputError(f'It needs {needs[0]}. In the checkout, run: pip install ".[{needs[1]}]"')
    if description["format"] == 1:
        return model_format1.read(description, archive.read("estimator.skops"))

    arrays = [
        np.load(io.BytesIO(archive.read(f"arrays/{place}.npy")), allow_pickle=False)
        for place in range(description["arrays"])
    ]
    model = Model(
        fitted_state.unpack(description["estimator"], name, arrays),
        Provenance(**description["provenance"]),
        description["length"],
        tuple(description["motifs"]),
        description["centres"],
        {level: Calibration(**one) for level, one in description["calibrations"].items()},
    )
    codes, context, expected = fitted_state.unpack(description["probes"], name, arrays)
    _check(model, InContext(codes, context), expected)
    return model


def _check(model: Model, probes: InContext, expected: Any) -> None:
    versions = ", ".join(f"{name} {number}" for name, number in model.provenance.versions.items())
    refusal = InputError(
        "It does not give the scores here that it gave where it was saved. Train it again, or "
        f"install the versions that made it: {versions}."
    )
    try:
        decisions = _decisions(model, probes)
    except Exception as error:  # another version of a library may fail in any way
        raise refusal from error
    if not np.allclose(decisions, expected, rtol=0, atol=PROBE_TOLERANCE):
        raise refusal


def _decisions(model: Model, probes: InContext) -> Any:
    """Not the scores, which are squashed so close to 0 or 1 that a change could hide."""
    return model.estimator.decision_function(seen_by(model.estimator, probes))


def _made_up_sites(model: Model) -> InContext:
    """Random windows around the model's 5-mers, some padded, at each level of context in turn."""
    random = np.random.default_rng(0)
    codes = random.integers(4, size=(PROBES, model.length), dtype=np.uint8)
    if model.motifs:
        centre(codes, 5)[:] = encode(np.resize(model.motifs, PROBES))
    codes[::5, : model.length // 4] = UNKNOWN
    sites = InContext.of(codes)
    sites.context[:] = random.integers(1500, size=sites.context.shape)
    sites.column("from_stop_codon")[:] -= 1000
    return sites.at_level(np.arange(PROBES) % len(model.levels))
