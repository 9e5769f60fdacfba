"""A study's `[predictors.NAME]` tables, as entrants."""

from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bench.data.dataset import Dataset
from bench.data.splits import Split
from bench.errors import InputError
from bench.running.built_in import BuiltIn
from bench.running.entrant import Entrant
from bench.running.lineup import entrants, with_threshold
from bench.running.score_file import ScoreFile
from bench.running.settings import checked_setting
from bench.sites.saved_model import SavedModel, any_entrant

ENTRY_KEYS = {"use": str, "scores": str, "set": dict, "tune": dict[str, list], "threshold": float}
ENTRY_KEYS |= {"datasets": list[str], "seeds": list[int]}


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    entrant: Entrant
    seeds: list[int]
    datasets: list[Dataset] | None = None  # the only ones that it runs on, if it is so limited

    def runs_on(self, dataset: Dataset) -> bool:
        return self.datasets is None or dataset in self.datasets

    def entrant_for(self, split: Split, seed: int) -> Entrant:
        entrant = replace(self.entrant, seed=seed)
        if not isinstance(entrant, ScoreFile):
            return entrant
        path = str(entrant.path).replace("{dataset}", split.dataset.name)
        return replace(entrant, path=Path(path.replace("{seed}", str(seed))))


def read_entrant(name: str, table: dict[str, Any], folder: Path, device: str) -> Entrant:
    """Modules and files are looked for in `folder`."""
    if "use" in table and "scores" in table:
        raise InputError("give either use or scores, not both")
    with chdir(folder):
        given = table.get("use", name)
        if "scores" in table:
            given = ScoreFile(name=name, path=Path(table["scores"]))
        (entrant,) = entrants({name: given}, device=device, resolve=any_entrant)
        if isinstance(entrant, ScoreFile | SavedModel) and entrant.path:
            entrant = replace(entrant, path=entrant.path.expanduser().absolute())
    return with_threshold([_with_settings(entrant, table)], table.get("threshold"))[0]


def differs_by_seed(entrant: Entrant) -> bool:
    """A saved model or a single score file is one result, and must not pass for several."""
    return entrant.trains or (isinstance(entrant, ScoreFile) and "{seed}" in str(entrant.path))


def _with_settings(entrant: Entrant, table: dict[str, Any]) -> Entrant:
    chosen, grid = table.get("set", {}), table.get("tune", {})
    if (chosen or grid) and not entrant.trains:
        raise InputError("it is not trained here, so set and tune do not apply to it")
    spelt: dict[str, str] = {}
    for key, values in [*((key, [value]) for key, value in chosen.items()), *grid.items()]:
        if not values:
            raise InputError(f"tune lists no value for {key}")
        (parameter,) = {checked_setting(entrant, key, value) for value in values}
        if parameter in spelt.values():
            raise InputError(f"{parameter} is given twice in set and tune")
        if parameter == "random_state" and isinstance(entrant, BuiltIn):
            raise InputError("random_state follows the seed, so give seeds instead")
        spelt[key] = parameter

    def typed(key: str, value: Any) -> Any:
        """TOML has no tuples, which some estimators insist on, as for `ngram_range`."""
        takes_tuple = (
            isinstance(value, list) and type(entrant.build().get_params()[spelt[key]]) is tuple
        )
        return tuple(value) if takes_tuple and not isinstance(entrant, BuiltIn) else value

    return replace(
        entrant,
        chosen={spelt[key]: typed(key, value) for key, value in chosen.items()},
        tune={spelt[key]: [typed(key, value) for value in values] for key, values in grid.items()},
    )
