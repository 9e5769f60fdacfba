"""Model files of format 1, which held the training windows and an archive written by skops."""

import io
import json
from pkgutil import resolve_name
from typing import Any
from zipfile import ZipFile

import numpy as np

from bench.sites import fitted_state
from bench.sites.calibration import Calibration
from bench.sites.model import Model
from bench.sites.provenance import Provenance, centre_bases, organism_of, window_hashes
from predictors.registry import REGISTRY
from predictors.sequences import encode


def read(description: dict[str, Any], fitted: bytes) -> Model:
    name, held_out = description["predictor"], description["calibration"]
    with ZipFile(io.BytesIO(fitted)) as archive:
        estimator = _restored(json.loads(archive.read("schema.json")), name, archive)
    if type(estimator) is not resolve_name(REGISTRY[name].target):
        raise ValueError(type(estimator))

    codes = encode(description["sequences"])
    changes = ", ".join(f"{key}={value}" for key, value in sorted(description["chosen"].items()))
    provenance = Provenance(
        predictor=name,
        label=f"{name} ({changes})" if changes else name,
        dataset=description["dataset"],
        organism=organism_of(description["dataset"]),
        credit="",
        simulated=description["simulated"],
        windows=len(codes),
        genes=[],
        window_hashes=sorted(set(window_hashes(codes))),
        versions=description["versions"],
    )
    sites, non_sites = held_out["positives"], held_out["negatives"]
    labels = np.repeat([1, 0], [len(sites), len(non_sites)])
    calibration = Calibration.of(sites + non_sites, labels, matched_auc=held_out["matched_auc"])
    motifs = tuple(held_out["motifs"])
    centres = centre_bases(codes, motifs)
    return Model(estimator, provenance, codes.shape[1], motifs, centres, {"none": calibration})


def _restored(node: dict[str, Any], predictor: str, archive: ZipFile) -> Any:
    """One node of skops' tree. Our models only ever held these kinds."""

    def restored(child: dict[str, Any]) -> Any:
        return _restored(child, predictor, archive)

    def arrays() -> Any:
        return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)

    match node["__loader__"]:
        case "JsonNode":
            return json.loads(node["content"])
        case "BytesNode":
            return archive.read(node["file"])
        case "NdArrayNode":
            return arrays() if node["__class__"] == "ndarray" else arrays()[()]
        case "ListNode":
            return [restored(item) for item in node["content"]]
        case "TupleNode":
            return tuple(restored(item) for item in node["content"])
        case "DictNode":
            return {key: restored(value) for key, value in node["content"].items()}
        case "SparseMatrixNode":
            stored = arrays()
            parts = stored["data"], stored["indices"], stored["indptr"]
            attributes = {"parts": parts, "shape": tuple(stored["shape"])}
        case "TreeNode":
            shape = restored(node["__reduce__"]["args"])
            attributes = {"shape": shape, "nodes": restored(node["content"])}
        case _:
            attributes = restored(node["content"]) if "content" in node else {}
    return fitted_state.rebuild(predictor, node["__class__"], attributes)
