"""Users' own estimators: finding `module:object`, and packing it for workers."""

import hashlib
import io
import re
import sys
from importlib import import_module
from inspect import getmodule, isclass, ismodule, isroutine
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from bench.errors import InputError
from bench.running.provenance import imports

CLASS_TAG = re.compile(rb"\x8c\x20[0-9a-f]{32}")  # cloudpickle gives each class a random one


class Packed(NamedTuple):
    modules: tuple[str, ...]  # that its classes and functions come from
    pickle: bytes
    identity: str  # of its settings, its code and the values that this code refers to


def load(specification: str) -> tuple[str, Any]:
    """The module's name and the estimator, from `module:object` or `path/to/file.py:object`.

    The object is an estimator, or a class or function that makes one without arguments.
    """
    place, _, attribute = specification.rpartition(":")
    file, folder, module = Path(place), Path.cwd(), place
    if file.suffix == ".py":
        folder, module = file.resolve().parent, file.stem
        while (folder / "__init__.py").is_file():
            folder, module = folder.parent, f"{folder.name}.{module}"
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        imported = import_module(module)
        if file.suffix == ".py" and not file.samefile(imported.__file__ or ""):
            raise ImportError(f"another module is already called {module}; rename the file")
        found = attrgetter(attribute)(imported)
        return module, found() if isclass(found) or isroutine(found) else found
    except (Exception, SystemExit) as error:  # the user's code can raise anything
        raise InputError(f"cannot load {specification}: {type(error).__name__}: {error}") from error


def pack(model: Any, *modules: str) -> Packed:
    """The pickle carries the user's own code, for workers that lack it."""
    scores = hasattr(model, "decision_function") or hasattr(model, "predict_proba")
    if not (hasattr(model, "fit") and scores):
        raise InputError(
            f"{type(model).__name__} is not a predictor: it needs fit(sequences, labels), "
            "and decision_function or predict_proba"
        )
    own = []
    try:
        used = tuple(sorted({*modules, *_modules_in(model)} - {"__main__"}))
        for name in imports(*used)[0]:
            if name in sys.modules and name.partition(".")[0] != "predictors":
                cloudpickle.register_pickle_by_value(sys.modules[name])
                own.append(sys.modules[name])
        pickled = cloudpickle.dumps(model)
    except Exception as error:
        raise InputError(f"{type(model).__name__} cannot be sent to a worker: {error}") from error
    finally:
        for source in own:
            cloudpickle.unregister_pickle_by_value(source)
    return Packed(used, pickled, hashlib.sha256(CLASS_TAG.sub(b"", pickled)).hexdigest())


def _modules_in(model: Any) -> set[str]:
    """A pipeline is scikit-learn's, but its steps may come from anywhere."""
    found = set()

    class Watcher(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if (isclass(part) or isroutine(part) or ismodule(part)) and (home := getmodule(part)):
                found.add(home.__name__)
            return super().reducer_override(part)

    Watcher(io.BytesIO()).dump(model)
    return found
