"""From the predictors that a user names, and the options for them, to entrants."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bench.console import note
from bench.data.dataset import Dataset
from bench.data.splits import Split
from bench.errors import InputError, choose
from bench.running.built_in import BuiltIn, missing_extra
from bench.running.entrant import Entrant
from bench.running.estimator import Estimator, import_estimator
from bench.running.settings import with_settings
from bench.text import listing
from predictors.device import DEVICES
from predictors.registry import CONTROLS, REGISTRY

LONGEST_DEFAULT_FIT = 20  # minutes on one core, by the registry's estimate


def entrant(predictor: Any) -> Entrant:
    """From a registry name, `module:object` or an estimator. An entrant passes through."""
    if isinstance(predictor, Entrant):
        return predictor
    if not isinstance(predictor, str):
        return Estimator.of(predictor)
    if ":" not in predictor:
        return BuiltIn.named(predictor)
    model = import_estimator(predictor)
    ours = predictor.startswith("predictors.")
    return BuiltIn.named(predictor) if ours else Estimator.of(model, predictor)


def entrants(
    predictors: Any,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    imbalance: str | None = None,
    device: str = "cpu",
    resolve: Callable[[Any], Entrant] = entrant,
) -> list[Entrant]:
    """From a predictor, a list, or a dict from names to predictors, with the options checked."""
    if isinstance(predictors, Mapping):
        found = [renamed(resolve(predictor), name) for name, predictor in predictors.items()]
    else:
        found = _each_once(predictors, resolve)
    device = choose(device, DEVICES, "device")
    found = [replace(one, seed=seed) for one in found]
    found = [one.given(device=device) if isinstance(one, BuiltIn) else one for one in found]
    if imbalance:
        found = [_with_imbalance(one, imbalance) for one in found]
    return with_settings(found, settings or {})


def renamed(one: Entrant, name: str) -> Entrant:
    """Under the user's name, which must not pass for another of ours."""
    if isinstance(one, BuiltIn) and name.lower() == one.method:
        return one
    if not name.strip() or name.strip().lower() in REGISTRY:
        raise InputError(f"{name!r} cannot name your entry: it is empty or a built-in predictor")
    return replace(one, name=name)


def with_threshold(lineup: list[Entrant], threshold: float | None) -> list[Entrant]:
    """It goes to those that take one, and at least one must."""
    if threshold is None:
        return lineup
    lineup = [one.with_threshold(float(threshold)) for one in lineup]
    if not math.isfinite(threshold) or all(one.threshold is None for one in lineup):
        raise InputError(
            "a threshold must be a finite number. It applies only to a score file, a saved model, "
            "or an estimator of your own that has no predict."
        )
    return lineup


def refuse_namesakes(names: Iterable[str]) -> None:
    """Case does not tell entries apart: neither our options nor many file systems heed it."""
    seen = set()
    for name in names:
        if name.lower() in seen:
            raise InputError(f"two entries are called {name}, in capitals or not. Rename one.")
        seen.add(name.lower())


def default_predictors() -> list[str]:
    """The methods that run when none is named. The controls join every run anyway."""
    defaults = {name: e for name, e in REGISTRY.items() if e.default and not e.needs_context}
    for name, entry in defaults.items():
        if not entry.installed:
            note(f"Leaving out {missing_extra(name)}")
    return [name for name, entry in defaults.items() if entry.installed]


def practical(defaults: list[Entrant], split: Split) -> list[Entrant]:
    """Those that suit a dataset of this size. A note names the others, and says why."""
    by_obstacle = defaultdict(list)
    for one in defaults:
        by_obstacle[_obstacle(one, split)].append(one)
    kept = by_obstacle.pop(None, [])
    for obstacle, unsuited in by_obstacle.items():
        names = listing([one.label for one in unsuited])
        note(f"Leaving out {names} on {split.dataset.name}, because {obstacle}")
    return kept


def _obstacle(one: Entrant, split: Split) -> str | None:
    windows = len(split.dataset) - np.bincount(split.fold_of[split.is_tested]).min()
    if isinstance(one, BuiltIn) and (most := one.entry.most_windows) and windows > most:
        return f"its {windows:,} training windows are over the limit of {most:,}."
    if one.seconds(split) > 60 * LONGEST_DEFAULT_FIT and not one.uses_gpu:
        return (
            f"a single fit would take over {LONGEST_DEFAULT_FIT} minutes on one core, and perhaps "
            "many hours. To run such a method anyway, name it with --predictor."
        )
    return None


def controls(dataset: Dataset) -> list[str]:
    return [name for name in CONTROLS if dataset.has_context or not REGISTRY[name].needs_context]


def without_context(lineup: list[Entrant]) -> list[Entrant]:
    """Our methods that use context, without it, so that others meet them on equal terms."""
    return [
        one.with_settings(context=False)
        for one in lineup
        if isinstance(one, BuiltIn) and one.entry.uses_context and not one.entry.needs_context
    ]


def _each_once(predictors: Any, resolve: Callable[[Any], Entrant]) -> list[Entrant]:
    found: dict[str, tuple[Any, Entrant]] = {}
    for predictor in predictors if isinstance(predictors, list | tuple) else [predictors]:
        one = resolve(predictor)
        earlier, _ = found.setdefault(one.label, (predictor, one))
        if not (earlier is predictor or isinstance(one, BuiltIn) or earlier == predictor):
            raise InputError(f"two predictors are called {one.label}; name them, in a dict")
    return [one for _, one in found.values()]


def _with_imbalance(one: Entrant, mode: str) -> Entrant:
    from predictors.imbalance import ALL_MODES

    mode = choose(mode, ALL_MODES, "imbalance mode")
    if mode == ALL_MODES[0]:  # every predictor's default
        return one
    if isinstance(one, BuiltIn) and mode in one.build().imbalance_modes:
        return one.with_settings(imbalance=mode)
    note(f"{one.name} does not support --imbalance {mode}, and runs unchanged.")
    return one
