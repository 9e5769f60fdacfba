"""A claim is the figures that a paper gives for one method on one dataset."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from bench.data.protocols import HOLDOUT
from bench.data.source import resolve
from bench.data.splits import Split
from bench.errors import InputError
from bench.reproduction.arithmetic import NOT_CHECKED, Arithmetic, check
from bench.reproduction.figures import NAMES, PERFORMANCE, SLACK, Figure, standard_error
from bench.reproduction.runs import Planner, Run
from bench.toml import check_table, read_toml

PUBLISHED = Path(__file__).with_name("published.toml")
MAX_CLAIMS = 1000
WORDED_ROUNDING = 0.025  # "about 70" is read as given to the nearest five points
KEYS = {
    **dict.fromkeys(("dataset", "method", "predictor", "source", "wording"), str),
    **dict.fromkeys(("test", "part", "protocol"), str),
    "folds": int,
    "settings": dict[str, str | bool | int | Decimal | list],
    "figures": dict,
    "tolerance": dict,
}


@dataclass(frozen=True)
class Claim:
    method: str
    run: Run  # of ours, on the same data; its predictor is "" if we do not have the method
    split: Split
    figures: dict[str, Figure]
    own_tolerances: dict[str, float]  # where the file sets them
    source: str
    wording: str  # where the source gives words, not a number

    @property
    def title(self) -> str:
        return f"{self.method} on {self.split.description['name']}"

    @property
    def performance(self) -> list[str]:
        """The quoted metrics that measure prediction, the most telling first."""
        return [metric for metric in PERFORMANCE if metric in self.figures]

    @property
    def tested(self) -> tuple[int, int]:
        """The numbers of positive and of negative test windows."""
        positives = self.split.description["tested_positives"]
        return positives, self.split.description["tested"] - positives

    def tolerance(self, metric: str) -> float:
        figure = self.figures[metric]
        derived = figure.rounding + standard_error(metric, figure.value, *self.tested)
        return self.own_tolerances.get(metric, derived)

    def matches(self, metric: str, value: float) -> bool:
        return abs(value - self.figures[metric].value) <= self.tolerance(metric) + SLACK

    def is_reached(self, metric: str, value: float | None) -> bool:
        return value is not None and (
            value > self.figures[metric].value or self.matches(metric, value)
        )

    @cached_property
    def arithmetic(self) -> Arithmetic:
        """Checked only where the figures must come from one confusion matrix of known size."""
        protocol = self.split.protocol
        if self.wording:
            reason = "The source gives words, not digits."
        elif protocol.takes_folds:
            reason = "Cross-validated figures may be means over folds."
        elif protocol is HOLDOUT and not self.split.dataset.is_test.any():
            reason = "The dataset has no test part, so the paper's test set is unknown."
        elif isinstance(self.run.test, str):
            reason = "Our test set leaves out the windows that also occur in training."
        else:
            return check(self.figures, *self.tested)
        return Arithmetic(NOT_CHECKED, reason)


def read_claims(path: Path, planner: Planner, datasets: tuple[str, ...] = ()) -> list[Claim]:
    """The file's claims, or those on `datasets`. Their data is loaded, and nothing is trained."""
    table = read_toml(path, parse_float=Decimal)  # which keeps the written digits
    if isinstance(table.get("quoted"), dict):
        raise InputError(f"{path}: write [[quoted]], in double brackets, above each claim")
    check_table(table, {"quoted": list[dict]}, str(path))
    if not 0 < len(table.get("quoted", ())) <= MAX_CLAIMS:
        raise InputError(f"{path} must hold from 1 to {MAX_CLAIMS:,} [[quoted]] entries")
    claims = []
    for number, entry in enumerate(table["quoted"], 1):
        where = f"{path}, [[quoted]] entry {number}"
        check_table(entry, KEYS, where, required=("dataset", "figures"))
        check_table(entry["figures"], dict.fromkeys(NAMES, str | int | Decimal), where)
        tolerances = dict.fromkeys(entry["figures"], int | Decimal)
        check_table(entry.get("tolerance", {}), tolerances, f"{where}, tolerance")
        if not datasets or entry["dataset"] in datasets:
            try:
                claims.append(_claim(entry, f"Claim {number}", path.parent, planner))
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
    return claims


def _claim(entry: dict[str, Any], unnamed: str, folder: Path, planner: Planner) -> Claim:
    figures = {metric: Figure.read(metric, text) for metric, text in entry["figures"].items()}
    if not figures.keys() & set(PERFORMANCE):
        raise InputError(f"figures needs at least one of {', '.join(PERFORMANCE)}")
    if wording := entry.get("wording", ""):
        figures = {m: replace(f, rounding=WORDED_ROUNDING) for m, f in figures.items()}
    tolerances = {metric: float(value) for metric, value in entry.get("tolerance", {}).items()}
    if not all(0 <= value < 0.5 for value in tolerances.values()):
        raise InputError("a tolerance is a fraction below 0.5, such as 0.02 for two points")

    run = _run(entry, folder)
    split = planner.split(run)
    if run.folds and not split.protocol.takes_folds:
        raise InputError('folds needs protocol = "cv"')
    if run.predictor:
        run = planner.checked(run)
    elif run.settings:
        raise InputError("settings needs a predictor")
    method = entry.get("method") or run.predictor or unnamed
    return Claim(method, run, split, figures, tolerances, entry.get("source", ""), wording)


def _run(entry: dict[str, Any], folder: Path) -> Run:
    run = Run(
        _origin(entry["dataset"], folder),
        entry.get("predictor", ""),
        entry.get("protocol"),
        folds=entry.get("folds"),
        part=entry.get("part"),
        test=_origin(entry["test"], folder) if "test" in entry else None,
    )
    return run.using(**{name: _setting(value) for name, value in entry.get("settings", {}).items()})


def _origin(name: str, folder: Path) -> str | Path:
    """A built-in's name, or a file's path from the folder of the claims."""
    beside = folder / Path(name).expanduser()
    try:
        origin, *others = resolve(name)
    except InputError:  # an unknown name, unless it is a file without an ending
        if beside.is_file():
            return beside
        raise
    if others:
        raise InputError(f"{name} is a group of datasets, and a claim is about one")
    return beside if isinstance(origin, Path) else str(origin)


def _setting(value: Any) -> Any:
    if isinstance(value, dict):
        raise InputError("a setting cannot hold a table")
    if isinstance(value, list):
        return tuple(map(_setting, value))
    return float(value) if isinstance(value, Decimal) else value
