"""The m6a-bench harness. Each command is also a call here, imported when first used."""

import sys
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

__version__ = "0.3.0"

_CALLS = {
    "InputError": "bench.errors",
    "PredictorError": "bench.running.runner",
    "load_dataset": "bench.data.load",
    "list_datasets": "bench.data.catalogue",
    "download": "bench.data.catalogue",
    "list_predictors": "bench.running.built_in",
    "run": "bench.benchmark",
    "leaderboard": "bench.benchmark",
    "study": "bench.study.studying",
    "export": "bench.running.exporting",
    "build": "bench.building",
    "audit": "bench.audit.auditing",
    "reproduce": "bench.reproduction.page",
    "train": "bench.sites.training",
    "load_model": "bench.sites.choosing",
    "predict": "bench.sites.prediction",
    "scan": "bench.sites.scanning",
    "variants": "bench.sites.variants",
}
__all__ = list(_CALLS)


def __getattr__(name: str) -> Any:
    if name not in _CALLS:
        raise AttributeError(f"module 'bench' has no attribute {name!r}")
    return resolve_name(f"{_CALLS[name]}:{name}")


def make_callable(package: str) -> None:
    """Importing a package such as `bench.audit` hides the call of that name, so it stands in."""

    class CallablePackage(ModuleType):
        def __call__(self, *arguments: Any, **options: Any) -> Any:
            return __getattr__(package.removeprefix("bench."))(*arguments, **options)

    sys.modules[package].__class__ = CallablePackage
