"""`--set PREDICTOR.PARAMETER=VALUE`: reading the values, and checking them."""

import ast
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bench.errors import InputError, choose
from bench.running.built_in import BuiltIn
from bench.running.entrant import Entrant


def parse_settings(assignments: Sequence[str] | None) -> dict[str, Any]:
    """As Python values: numbers, true, null, [a,b] or a,b lists, or else text."""
    settings = {}
    for assignment in assignments or ():
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set takes PREDICTOR.PARAMETER=VALUE, not {assignment!r}")
        if name in settings:
            raise InputError(f"{name} is set twice. To compare values, use a study or two runs.")
        settings[name] = _value(text)
    return settings


def with_settings(entrants: list[Entrant], settings: Mapping[str, Any]) -> list[Entrant]:
    """The entrants, each with the settings whose keys begin with its name."""
    own: dict[str, dict[str, Any]] = {one.name: {} for one in entrants}
    for key, given in settings.items():
        value = given.item() if isinstance(given, np.generic) else given
        owners = [name for name in own if key.lower().startswith(f"{name.lower()}.")]
        if not owners:
            raise InputError(
                f"--set {key} does not start with a predictor of this run ({', '.join(own)})"
            )
        owner = max(owners, key=len)
        one = next(one for one in entrants if one.name == owner)
        parameter = checked_setting(one, key[len(owner) + 1 :], value)
        if parameter in own[owner]:
            raise InputError(f"{owner}.{parameter} is set twice")
        own[owner][parameter] = value
    return [one.with_settings(**own[one.name]) for one in entrants]


def checked_setting(one: Entrant, parameter: str, value: Any) -> str:
    """The parameter as the estimator spells it, if it has it and can take `value`."""
    model = one.build()
    known = model.get_params() if hasattr(model, "get_params") else {}
    if not known:
        raise InputError(f"{one.name} has no settings, so {parameter} cannot be set")
    if parameter not in known:
        parameter = choose(parameter, known, f"parameter of {one.name}")
    if isinstance(one, BuiltIn) and (kind := _needed_kind(parameter, value, known[parameter])):
        raise InputError(f"{one.name}.{parameter} is {kind}, not {value!r}")
    return parameter


def _needed_kind(parameter: str, value: Any, default: Any) -> str | None:
    """What `value` fails to be. Text such as "no" is true in Python, and must not pass for it."""
    if parameter == "random_state" and not (isinstance(value, int) and value >= 0):
        return "a whole number from 0, so that the result can be repeated"
    if isinstance(default, bool) and value not in (True, False):
        return "true or false"
    if isinstance(default, int | float) and not isinstance(value, int | float | None):
        return "a number"
    return None


def _value(text: str) -> Any:
    for parse in (ast.literal_eval, json.loads):
        try:
            return parse(text)
        except (ValueError, SyntaxError):
            continue
    if "," in text or text.startswith("["):
        return [_value(item.strip()) for item in text.strip("[]").split(",")]
    return text
