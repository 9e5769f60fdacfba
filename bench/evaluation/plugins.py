"""Users' own estimators: finding `module:object`, and packing it for workers."""

import re
import sys
from importlib import import_module
from inspect import isclass, isroutine
from operator import attrgetter
from pathlib import Path
from typing import Any

import cloudpickle

from bench.errors import InputError
from bench.evaluation.provenance import imports
from bench.files import digest


def load(specification: str) -> tuple[str, Any]:
    """The module's name and the estimator, from `module:object` or `path/to/file.py:object`.

    The object is an estimator, or a class or function that makes one without arguments.
    """
    place, _, attribute = specification.rpartition(":")
    file = Path(place)
    folder, module = (file.parent, file.stem) if file.suffix == ".py" else (Path(), place)
    if str(folder.resolve()) not in sys.path:
        sys.path.insert(0, str(folder.resolve()))
    try:
        imported = import_module(module)
        if file.suffix == ".py" and not file.samefile(imported.__file__ or ""):
            raise ImportError(f"another module is already called {module}; rename the file")
        found = attrgetter(attribute)(imported)
        return module, found() if isclass(found) or isroutine(found) else found
    except (Exception, SystemExit) as error:  # the user's code can raise anything
        raise InputError(f"cannot load {specification}: {type(error).__name__}: {error}") from error


def pack(model: Any, module: str | None = None) -> tuple[str, bytes]:
    """The model's module and its pickle, which carries the user's code to workers that lack it."""
    scores = hasattr(model, "decision_function") or hasattr(model, "predict_proba")
    if not (hasattr(model, "fit") and scores):
        raise InputError(
            f"{type(model).__name__} is not a predictor: it needs fit(sequences, labels), "
            "and decision_function or predict_proba"
        )
    module = module or type(model).__module__
    own = [
        sys.modules[name]
        for name in imports(module)[0]
        if name in sys.modules and name.partition(".")[0] != "predictors"
    ]
    for source in own:
        cloudpickle.register_pickle_by_value(source)
    try:
        return module, cloudpickle.dumps(model)
    except Exception as error:
        raise InputError(f"{type(model).__name__} cannot be sent to a worker: {error}") from error
    finally:
        for source in own:
            cloudpickle.unregister_pickle_by_value(source)


def describe(model: Any) -> str:
    """A digest of the settings, which the module may have read from anywhere."""
    settings = model.get_params() if hasattr(model, "get_params") else vars(model)
    return digest(re.sub(r" at 0x[0-9a-fA-F]+", "", repr(settings)))
