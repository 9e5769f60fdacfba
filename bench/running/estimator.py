"""A user's own estimator, as an entrant: finding it, and sending it to workers."""

import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib import import_module, invalidate_caches
from inspect import isclass, isroutine
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from bench.data.dataset import Dataset, Rows
from bench.data.splits import Split
from bench.errors import InputError
from bench.files import digest
from bench.running.entrant import Entrant, Scores

ASSUMED_COST = 5  # core-seconds to fit 4,000 windows

_imported: list[str] = []  # the user's modules that the last named estimator brought in


@dataclass(frozen=True, eq=False, kw_only=True)
class Estimator(Entrant):
    kind = "estimator"
    reusable = False  # it may read any file or run any program, so an edit cannot be noticed

    origin: str  # module:object, or the name of its class
    pickled: bytes

    @classmethod
    def of(cls, model: Any, origin: str | None = None) -> Self:
        if _makes_one(model):
            model, origin = model(), origin or model.__name__
        origin = origin or type(model).__name__
        scores = hasattr(model, "decision_function") or hasattr(model, "predict_proba")
        if not (hasattr(model, "fit") and scores):
            raise InputError(
                f"{type(model).__name__} is not a predictor: it needs fit(sequences, labels), "
                "and decision_function or predict_proba"
            )
        return cls(name=origin, origin=origin, pickled=_pickled(_unfitted_if_warm(model)))

    @property
    def identity(self) -> str:
        return digest(self.kind, self.name, self.origin, self.seed)

    @property
    def process(self) -> str:
        return self.name  # it may import anything, so it shares a process with no other

    def seconds(self, split: Split) -> float:
        return ASSUMED_COST * len(split.training_rows(0)) / 4000

    def build(self) -> Any:
        model = pickle.loads(self.pickled)
        return model.set_params(**self.chosen) if self.chosen else model

    def with_threshold(self, threshold: float | None) -> Self:
        """Its own `predict` makes the calls, where it has one."""
        return self if hasattr(self.build(), "predict") else replace(self, threshold=threshold)

    def fit(self, dataset: Dataset, rows: Rows, unlabelled: Rows | None = None) -> Any:
        # Estimators that were given no seed draw from these.
        random.seed(self.seed)
        np.random.seed(self.seed)  # noqa: NPY002
        model = self.build()
        shown = getattr(model, "transductive", False) and unlabelled is not None
        extra = {"unlabelled": _seen_by(model, dataset, unlabelled)} if shown else {}
        model.fit(_seen_by(model, dataset, rows), dataset.labels[rows].copy(), **extra)
        return model

    def score(self, model: Any, dataset: Dataset, rows: Rows) -> Scores:
        windows = _seen_by(model, dataset, rows)
        scores = scores_of(model, windows)
        calls = np.ravel(model.predict(windows)) if hasattr(model, "predict") else None
        if calls is not None and (len(calls) != len(windows) or not np.isin(calls, (0, 1)).all()):
            raise ValueError("predict must give 0 or 1 for each window")
        return scores, calls


def _unfitted_if_warm(model: Any) -> Any:
    """With `warm_start`, a fold would go on from an earlier fit, which may have seen its test."""
    with suppress(Exception):  # it need not follow scikit-learn's rules
        if any(name.endswith("warm_start") and on for name, on in model.get_params().items()):
            from sklearn.base import clone

            return clone(model)
    return model


def scores_of(model: Any, windows: Any) -> NDArray[np.float64]:
    count = len(windows)
    method = "decision_function" if hasattr(model, "decision_function") else "predict_proba"
    scores = np.asarray(getattr(model, method)(windows), float)
    if scores.shape not in ((count,), (count, 1), (count, 2)):
        raise ValueError(f"{method} gave shape {scores.shape} for {count} windows")
    return scores.reshape(count, -1)[:, -1]


def import_estimator(specification: str) -> Any:
    """From `module:object` or `path/to/file.py:object`.

    The object is an estimator, or a class or function that makes one without arguments.
    """
    place, _, attribute = specification.rpartition(":")
    file, folder, module = Path(place), Path.cwd(), place
    if file.suffix == ".py":
        folder, module = file.resolve().parent, file.stem
        while (folder / "__init__.py").is_file():
            folder, module = folder.parent, f"{folder.name}.{module}"
    try:
        with _afresh(folder):
            imported = import_module(module)
            if file.suffix == ".py" and not file.samefile(imported.__file__ or ""):
                raise ImportError(f"another module is already called {module}; rename the file")
            found = attrgetter(attribute)(imported)
            return found() if _makes_one(found) else found
    except (Exception, SystemExit) as error:  # the user's code can raise anything
        raise InputError(f"cannot load {specification}: {type(error).__name__}: {error}") from error


def _makes_one(found: object) -> bool:
    return isclass(found) or isroutine(found)


@contextmanager
def _afresh(folder: Path) -> Iterator[None]:
    """Imports read the user's files as they are now, and look in `folder` first.

    Python would otherwise keep a module from before an edit, or its namesake from another folder.
    """
    while _imported:
        sys.modules.pop(_imported.pop(), None)
    sys.path[:] = dict.fromkeys([str(folder), *sys.path])
    invalidate_caches()
    before = set(sys.modules)
    try:
        yield
    finally:
        _imported.extend(one.__name__ for one in _users_modules() if one.__name__ not in before)


def _seen_by(model: Any, dataset: Dataset, rows: Any) -> Any:
    """An array of sequences or, if it asks for context, a DataFrame that has them too."""
    sequences = dataset.sequences(rows)
    if not getattr(model, "uses_context", False):
        return sequences
    # Without the dataset's row numbers, which may follow the labels.
    table = dataset.context_columns().iloc[rows].reset_index(drop=True)
    table.insert(0, "sequence", sequences)
    return table


def _pickled(model: Any) -> bytes:
    """With the user's own code inside, for workers that lack it.

    Code that holds a lock or an open file cannot travel, and workers then import it themselves.
    """
    with suppress(Exception):
        return _pickled_with_code(model)
    try:
        return cloudpickle.dumps(model)
    except Exception as error:
        raise InputError(f"{type(model).__name__} cannot be sent to a worker: {error}") from error


def _pickled_with_code(model: Any) -> bytes:
    own = _users_modules()
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(model)
    finally:
        for module in own:
            if module.__name__ in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.unregister_pickle_by_value(module)


def _users_modules() -> list[ModuleType]:
    return [module for module in list(sys.modules.values()) if _is_users(module)]


def _is_users(module: object) -> bool:
    if type(module) is not ModuleType or sys.modules.get(module.__name__) is not module:
        return False
    file = Path(vars(module).get("__file__") or "")
    package = module.__name__.partition(".")[0]
    installed = {"site-packages", "dist-packages"} & set(file.parts)
    known = package in ("bench", "predictors", *sys.stdlib_module_names)
    return file.suffix == ".py" and not installed and not known
