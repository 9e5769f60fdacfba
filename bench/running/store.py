"""The result store: finished tasks, kept for reuse, and the results that leaderboards show.

Every file is written atomically and carries a checksum, so that an interrupted or concurrent
run can leave nothing behind that would be mistaken for a result.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from bench.console import note
from bench.delimited import to_csv
from bench.errors import InputError
from bench.files import digest, slug, write_text
from predictors.registry import REGISTRY

FORMAT = 2
CSV_COLUMNS = ("id", "fold", "label", "score", "call", "motif", "transcript")

Description = dict[str, Any]  # of a dataset and its folds: see `Split.description`


@dataclass(frozen=True, eq=False)
class Result:
    split: Description
    predictor: str
    run: dict[str, Any]  # the kind of entrant, settings, timings, versions and hardware
    scores: pd.DataFrame  # a row for each tested window: see `metrics.measure`


class Store:
    def __init__(self, out: str | Path) -> None:
        self.out = Path(out).expanduser()

    def outcomes(self, key: str) -> dict[int, dict[str, Any]]:
        """The finished tasks of a trial, by number. A damaged one counts as not done."""
        found = map(_read, self._task_files(key))
        return {task["task"]: task["outcome"] for task in found if task and task["key"] == key}

    def keep_outcome(self, key: str, number: int, outcome: dict[str, Any]) -> None:
        text = _sealed({"key": key, "task": number, "outcome": outcome})
        write_text(self.out / "tasks" / key / f"{number}.json", text)

    def stamp(self, key: str) -> str:
        """Changes when one of a trial's finished tasks does."""
        return _stamp(sorted(self._task_files(key)))

    def forget_outcomes(self, key: str) -> None:
        for file in self._task_files(key):
            file.unlink(missing_ok=True)

    def files(self, split: Description, predictor: str) -> tuple[Path, Path]:
        """Where a result is stored, and where its scores are written as a table."""
        file = self.out / "scores" / board_id(split) / f"{slug(predictor)}.json"
        return file, file.with_suffix(".csv")

    def keep(self, result: Result) -> None:
        """Enter a result on its leaderboard, in place of an earlier one of that name."""
        file, table = self.files(result.split, result.predictor)
        write_text(table, to_csv(result.scores.filter(CSV_COLUMNS)))
        write_text(file, _sealed({**vars(result), "scores": result.scores.to_dict("list")}))
        for record, text in self._records(result.split).items():
            write_text(record, text)

    def mark_failed(self, split: Description, predictor: str) -> None:
        """An earlier result of a predictor that now fails is kept, but no longer ranked."""
        file, _ = self.files(split, predictor)
        if file.exists() and (earlier := _result(file)):
            self.keep(replace(earlier, run=earlier.run | {"failed_since": True}))

    def is_latest(self, split: Description) -> bool:
        """Whether the last run under this board's name was on this very board."""
        file = self._latest_file(split)
        return file.is_file() and file.read_text(encoding="utf-8") == board_id(split)

    def is_outdated(self, split: Description) -> bool:
        """Whether a later run gave the board's name, or its dataset's, to something else."""
        records = self._records(split).items()
        return any(file.is_file() and file.read_text("utf-8") != text for file, text in records)

    def boards(self) -> dict[str, str]:
        """Each leaderboard's id, with a stamp that changes when one of its results does."""
        files = sorted(self.out.glob("scores/*/*.json"))
        return {board: _stamp(own) for board, own in groupby(files, lambda file: file.parent.name)}

    def results(self, board: str) -> list[Result]:
        """The newest first."""
        files = (self.out / "scores" / board).glob("*.json")
        found = map(_result, sorted(files, key=lambda file: -file.stat().st_mtime_ns))
        return [result for result in found if result]

    def _task_files(self, key: str) -> list[Path]:
        return list((self.out / "tasks" / key).glob("[0-9]*.json"))

    def _records(self, split: Description) -> dict[Path, str]:
        """The files that say what was last run under a name, as a run on `split` leaves them."""
        records = {self._latest_file(split): board_id(split)}
        if checksum := split.get("dataset_checksum"):  # format 1 has none
            records[self.out / "scores" / f"{slug(split['dataset'].lower())}.data"] = checksum
        return records

    def _latest_file(self, split: Description) -> Path:
        return self.out / "scores" / f"{slug(split['name'].lower())}.latest"


def board_id(split: Description) -> str:
    return f"{slug(split['name'])}-{split['checksum'][:8]}"


def _stamp(files: Iterable[Path]) -> str:
    statuses = {file.name: file.stat() for file in files}
    return digest([(name, one.st_size, one.st_mtime_ns) for name, one in statuses.items()])


def _result(file: Path) -> Result | None:
    if not (stored := _read(file)):
        return None
    if "course" in stored:
        stored = _from_format_1(stored)
    return Result(**stored | {"scores": pd.DataFrame(stored["scores"])})


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    split, run = stored.pop("course"), stored["run"]
    ours = run.get("name") in REGISTRY
    kind = "score file" if "file" in run else "built-in" if ours else "estimator"
    added = {"kind": kind, "fit_seed": split["seed"], "version": "0.1.0"}
    method = {"method": run["name"]} if ours else {}
    return stored | {"split": split | {"has_genes": False}, "run": run | added | method}


def _sealed(content: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, "checksum": digest(content), "content": content})


def _read(file: Path) -> dict[str, Any] | None:
    try:
        stored = json.loads(file.read_bytes())
        intact = stored["checksum"] == digest(stored["content"])
        version = stored["format"]
    except FileNotFoundError:  # another run has just forgotten it
        return None
    except (ValueError, KeyError, TypeError):
        intact = False
    if not intact:
        note(f"Ignoring {file}, which is damaged. The run that made it will make it again.")
        return None
    if version not in range(1, FORMAT + 1):
        raise InputError(f"{file} has result format {version}; upgrade m6a-bench to read it")
    return stored["content"]
