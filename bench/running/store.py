"""The result store: finished tasks, kept for reuse, and the results that leaderboards show.

Every file is written atomically and carries a checksum, so that an interrupted or concurrent
run can leave nothing behind that would be mistaken for a result.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bench.console import note
from bench.errors import InputError
from bench.files import digest, slug, to_csv, write_text

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Result:
    course: dict[str, Any]  # the dataset and the protocol: see `Course.description`
    predictor: str
    run: dict[str, Any]  # settings, timings, versions and hardware
    scores: pd.DataFrame  # id, fold, label, motif, score and, where there are calls, call


class Store:
    def __init__(self, out: Path) -> None:
        self.out = Path(out)

    def outcomes(self, key: str) -> dict[int, dict[str, Any]]:
        """The finished tasks of a trial, by number. A damaged one counts as not done."""
        found = map(_read, (self.out / "tasks" / key).glob("[0-9]*.json"))
        return {task["task"]: task["outcome"] for task in found if task and task["key"] == key}

    def keep_outcome(self, key: str, number: int, outcome: dict[str, Any]) -> None:
        text = _sealed({"key": key, "task": number, "outcome": outcome})
        write_text(self.out / "tasks" / key / f"{number}.json", text)

    def file(self, course: dict[str, Any], predictor: str) -> Path:
        return self.out / "scores" / board_id(course) / f"{slug(predictor)}.json"

    def keep(self, result: Result) -> None:
        """Enter a result on its leaderboard, in place of an earlier one of that name."""
        file = self.file(result.course, result.predictor)
        columns = [
            c for c in ("id", "fold", "label", "score", "call", "motif") if c in result.scores
        ]
        content = {**vars(result), "scores": result.scores.to_dict("list")}
        write_text(file.with_suffix(".csv"), to_csv(result.scores[columns]))
        write_text(file, _sealed(content))

    def boards(self) -> dict[str, str]:
        """Each leaderboard's id, with a stamp that changes when one of its results does."""
        files: dict[str, list[tuple[str, int, int]]] = {}
        for file in sorted(self.out.glob("scores/*/*.json")):
            status = file.stat()
            files.setdefault(file.parent.name, []).append(
                (file.name, status.st_size, status.st_mtime_ns)
            )
        return {board: digest(listing) for board, listing in files.items()}

    def results(self, board: str) -> list[Result]:
        found = [_read(file) for file in sorted((self.out / "scores" / board).glob("*.json"))]
        return [
            Result(one["course"], one["predictor"], one["run"], pd.DataFrame(one["scores"]))
            for one in found
            if one
        ]


def board_id(course: dict[str, Any]) -> str:
    return f"{slug(course['name'])}-{course['checksum'][:8]}"


def _sealed(content: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, "checksum": digest(content), "content": content})


def _read(file: Path) -> dict[str, Any] | None:
    try:
        stored = json.loads(file.read_bytes())
        intact = stored["checksum"] == digest(stored["content"])
        version = stored["format"]
    except (ValueError, KeyError, TypeError):
        intact = False
    if not intact:
        note(f"Ignoring {file}, which is damaged. The run that made it will make it again.")
        return None
    if version != FORMAT:
        raise InputError(f"{file} has result format {version}; upgrade m6a-bench to read it")
    return stored["content"]
