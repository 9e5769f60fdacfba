"""A fitted estimator as JSON and plain arrays, and back.

An object is stored as its class's name and its attributes. Only the classes that the predictor's
registry entry lists are rebuilt, and no constructor of theirs is called with a file's values.
"""

from inspect import Parameter, signature
from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.errors import InputError
from predictors.registry import REGISTRY

Arrays = list[NDArray[Any]]


def pack(value: Any, predictor: str, arrays: Arrays) -> Any:
    """`value` as JSON. Its arrays and bytes are added to `arrays`, and named by their places."""

    def packed(value: Any) -> Any:
        match value:
            case np.ndarray() | np.generic():
                arrays.append(np.asarray(value))
                return {"array": len(arrays) - 1}
            case None | bool() | int() | float() | str():
                return value
            case bytes():
                return {"bytes": packed(np.frombuffer(value, np.uint8))}
            case list():
                return [packed(item) for item in value]
            case tuple():
                return {"tuple": packed(list(value))}
            case dict():
                return {"dict": [packed(list(pair)) for pair in value.items()]}
        name = type(value).__name__
        if saved_type(predictor, name) is not type(value):
            raise InputError(f"A {predictor} model cannot hold this {name}.")
        return {"class": name, "attributes": packed(_attributes(value))}

    return packed(value)


def unpack(tree: Any, predictor: str, arrays: Arrays) -> Any:
    def unpacked(node: Any) -> Any:
        match node:
            case list():
                return [unpacked(item) for item in node]
            case {"array": place}:
                return arrays[place] if arrays[place].ndim else arrays[place][()]
            case {"bytes": array}:
                return unpacked(array).tobytes()
            case {"tuple": items}:
                return tuple(unpacked(items))
            case {"dict": pairs}:
                return dict(unpacked(pairs))
            case {"class": name, "attributes": attributes}:
                return rebuild(predictor, name, unpacked(attributes))
        return node

    return unpacked(tree)


def saved_type(predictor: str, name: str) -> Any:
    entry = REGISTRY[predictor]
    for target in (entry.target, *entry.saved_types):
        if target.endswith(f":{name}"):
            return resolve_name(target)
    raise InputError(f"A {predictor} model cannot hold an object of the type {name}.")


def rebuild(predictor: str, name: str, attributes: dict[str, Any]) -> Any:
    """The object whose `_attributes` these are."""
    kind = saved_type(predictor, name)
    if name == "csr_array":
        return kind(attributes["parts"], shape=attributes["shape"])
    if name == "Tree":
        tree = kind(*attributes["shape"])
        tree.__setstate__(attributes["nodes"])
        return tree
    # A parameter that is younger than the file takes its default.
    parameters = signature(kind).parameters.values()
    defaults = {one.name: one.default for one in parameters if one.default is not Parameter.empty}
    rebuilt = object.__new__(kind)
    vars(rebuilt).update(defaults | attributes)
    return rebuilt


def _attributes(value: Any) -> dict[str, Any]:
    """SciPy's sparse arrays and scikit-learn's trees keep their state in their own ways."""
    match type(value).__name__:
        case "csr_array":
            return {"parts": (value.data, value.indices, value.indptr), "shape": value.shape}
        case "Tree":
            _, shape, nodes = value.__reduce__()
            return {"shape": shape, "nodes": nodes}
    return vars(value)
