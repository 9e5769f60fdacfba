"""The m6a-bench harness. Each command is also a call here, imported when first used."""

from pkgutil import resolve_name
from typing import Any

_CALLS = {
    "InputError": "bench.errors",
    "PredictorError": "bench.evaluation.runner",
    "load_dataset": "bench.data.load",
    "list_datasets": "bench.data.catalogue",
    "download": "bench.data.catalogue",
    "list_predictors": "bench.evaluation.entrants",
    "run": "bench.benchmark",
    "leaderboard": "bench.benchmark",
    "export": "bench.evaluation.exporting",
    "audit": "bench.evaluation.audit",
    "reproduce": "bench.reproduction.page",
    "train": "bench.sites.training",
    "load_model": "bench.sites.training",
    "predict": "bench.sites.prediction",
    "scan": "bench.sites.scanning",
}
__all__ = list(_CALLS)


def __getattr__(name: str) -> Any:
    if name not in _CALLS:
        raise AttributeError(f"module 'bench' has no attribute {name!r}")
    return resolve_name(f"{_CALLS[name]}:{name}")
