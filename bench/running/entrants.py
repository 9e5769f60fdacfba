"""What enters a benchmark: a built-in predictor or a user's estimator, with its settings."""

import ast
import json
import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from bench.console import note
from bench.data.dataset import Dataset
from bench.errors import InputError, choose
from bench.files import digest
from bench.running import plugins, provenance
from predictors.device import require
from predictors.registry import REGISTRY

IMBALANCE_MODES = ("weights", "undersample", "smote", "none")


@dataclass(frozen=True)
class Entrant:
    """A recipe for an estimator. It is small, and building it is left to the worker."""

    name: str  # in the registry, or as the user gave it
    modules: tuple[str, ...]
    target: str | bytes  # module:class for our own, a pickle for a user's
    chosen: Mapping[str, Any] = field(default_factory=dict)  # by the user; shown in the label
    defaults: Mapping[str, Any] = field(default_factory=dict)  # set where the estimator has them
    identity: str = ""  # of a user's object, beyond its source code
    whole_set: bool = False  # the leak that `reproduce` demonstrates; never ranked

    @property
    def ours(self) -> bool:
        return isinstance(self.target, str)

    @property
    def label(self) -> str:
        changes = ", ".join(f"{name}={value}" for name, value in sorted(self.chosen.items()))
        return f"{self.name} ({changes})" if changes else self.name

    @cached_property
    def versions(self) -> dict[str, str]:
        return provenance.versions(*self.modules)

    @cached_property
    def code(self) -> str:
        return provenance.code_digest(*self.modules)

    @property
    def fingerprint(self) -> str:
        """Changes with the settings, the seed, the predictor's code and the libraries."""
        settings = repr(sorted({**self.defaults, **self.chosen}.items()))
        return digest(self.name, settings, self.identity, self.whole_set, self.code, self.versions)

    def build(self) -> Any:
        if isinstance(self.target, bytes):
            model = pickle.loads(self.target)
        else:
            model = resolve_name(self.target)()
            known = model.get_params()
            model.set_params(**{name: v for name, v in self.defaults.items() if name in known})
        return model.set_params(**self.chosen) if self.chosen else model

    def given(self, **defaults: Any) -> "Entrant":
        return replace(self, defaults={**self.defaults, **defaults})

    def on(self, dataset: Dataset) -> "Entrant":
        """With the settings that the dataset's card holds for this predictor."""
        return self.given(**dataset.settings.get(self.name, {}))


def list_predictors() -> pd.DataFrame:
    """The built-in predictors: name, default, installed, summary."""
    rows = [(name, e.default, e.installed, e.summary) for name, e in REGISTRY.items()]
    return pd.DataFrame(rows, columns=["name", "default", "installed", "summary"])


def default_predictors() -> list[str]:
    defaults = {name: entry for name, entry in REGISTRY.items() if entry.default}
    for name, entry in defaults.items():
        if not entry.installed:
            note(f"Leaving out {_missing(name)}")
    return [name for name, entry in defaults.items() if entry.installed]


def entrant(predictor: Any, name: str | None = None) -> Entrant:
    """From a registry name, `module:object`, or an estimator."""
    if not isinstance(predictor, str):
        return _outside(name or type(predictor).__name__, plugins.pack(predictor))
    if ":" in predictor:
        module, model = plugins.load(predictor)
        if module.startswith("predictors."):
            return Entrant(name or predictor, (module,), predictor)
        return _outside(name or predictor, plugins.pack(model, module))
    known = choose(predictor, REGISTRY, "predictor")
    if not REGISTRY[known].installed:
        raise InputError(_missing(known))
    return Entrant(known, (REGISTRY[known].target.partition(":")[0],), REGISTRY[known].target)


def entrants(
    predictors: Any,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    imbalance: str | None = None,
    device: str = "cpu",
) -> list[Entrant]:
    """Resolve a predictor, a list, or a dict from names to estimators, and check the options."""
    if isinstance(predictors, Mapping):
        found = [entrant(predictor, outside_name(name)) for name, predictor in predictors.items()]
    else:
        listed = predictors if isinstance(predictors, list | tuple) else [predictors]
        found = [entrant(predictor) for predictor in listed]
    by_name = {one.name: one for one in found}
    if any(one.fingerprint != by_name[one.name].fingerprint for one in found):
        raise InputError("two estimators have one name; pass a dict from names to estimators")
    try:
        require(device := device.lower())
    except ValueError as error:
        raise InputError(str(error)) from None
    by_name = {name: one.given(random_state=seed, device=device) for name, one in by_name.items()}
    if imbalance and (mode := choose(imbalance, IMBALANCE_MODES, "imbalance mode")) != "weights":
        by_name = {name: _with_imbalance(one, mode) for name, one in by_name.items()}
    for setting, value in (settings or {}).items():
        name = _owner(setting, by_name)
        by_name[name] = _with_setting(by_name[name], setting[len(name) + 1 :], value)
    return list(by_name.values())


def outside_name(name: str) -> str:
    """A user's name for an entry, which must not pass for one of ours."""
    if not name.strip() or name.strip().lower() in REGISTRY:
        raise InputError(f"{name!r} cannot name your entry: it is empty or a built-in predictor")
    return name


def parse_settings(assignments: Sequence[str] | None) -> dict[str, Any]:
    """`--set` values as Python values: numbers, true, null, [a,b] or a,b lists, or else text."""
    settings = {}
    for assignment in assignments or ():
        name, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes PREDICTOR.PARAMETER=VALUE, not {assignment!r}")
        settings[name.strip()] = _value(text.strip())
    return settings


def _outside(name: str, packed: plugins.Packed) -> Entrant:
    return Entrant(name, packed.modules, packed.pickle, identity=packed.identity)


def _value(text: str) -> Any:
    for parse in (ast.literal_eval, json.loads):
        try:
            return parse(text)
        except (ValueError, SyntaxError):
            continue
    if "," in text or text.startswith("["):
        return [_value(item.strip()) for item in text.strip("[]").split(",")]
    return text


def _owner(setting: str, names: Iterable[str]) -> str:
    owners = [name for name in names if setting.lower().startswith(f"{name.lower()}.")]
    if not owners:
        raise InputError(
            f"--set {setting} does not start with a predictor of this run ({', '.join(names)})"
        )
    return max(owners, key=len)


def _with_setting(one: Entrant, parameter: str, value: Any) -> Entrant:
    model = one.build()
    known = model.get_params() if hasattr(model, "get_params") else {}
    parameter = (
        parameter if parameter in known else choose(parameter, known, f"{one.name} parameter")
    )
    if one.ours:
        _check_kind(f"{one.name}.{parameter}", value, known[parameter])
    return replace(one, chosen={**one.chosen, parameter: value})


def _check_kind(setting: str, value: Any, default: Any) -> None:
    """Text such as "no" is true in Python, and must not switch something on."""
    if isinstance(default, bool) and value not in (True, False):
        raise InputError(f"{setting} is true or false, not {value!r}")
    if isinstance(default, int | float) and not isinstance(value, int | float | None):
        raise InputError(f"{setting} is a number, not {value!r}")


def _with_imbalance(one: Entrant, mode: str) -> Entrant:
    modes = one.build().imbalance_modes if one.ours else ()
    if mode in modes:
        return replace(one, chosen={**one.chosen, "imbalance": mode})
    note(f"{one.name} does not support --imbalance {mode}, and runs unchanged.")
    return one


def _missing(name: str) -> str:
    library, extra = REGISTRY[name].needs or ("", "")
    return f'{name}: it needs {library}. In the checkout, run: pip install ".[{extra}]"'
