"""From a study's planned runs to their rows, by `run`'s own runner and store."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from bench import __version__
from bench.console import note
from bench.files import digest, write_text
from bench.report.comparison import Row
from bench.running.runner import evaluate
from bench.running.store import Store
from bench.study.section import Section

KEPT = "tasks/study.json"  # the last study's rows, which are slow to compute from its fits

Tables = list[list[Row]]  # one for each section


def measure(
    sections: Sequence[Section], store: Store, resume: bool, **where: Any
) -> tuple[Tables, list[str]]:
    """The rows and the failures. `where` says where the fits run: see `evaluate`."""
    trials = [run.trial for section in sections for run in section.runs]
    if resume or all(trial.entrant.reusable for trial in trials):
        with suppress(OSError, ValueError, KeyError, TypeError):
            kept = json.loads((store.out / KEPT).read_bytes())
            if kept["seal"] == _seal(sections, store, kept["rows"]):
                note(f"Reusing all results from {store.out}.")
                return kept["rows"], []

    trials.sort(key=lambda trial: trial.entrant.process)  # a change of kind starts a new process
    evaluation = evaluate(trials, store, resume=resume, **where)
    rows = [section.measure(evaluation.results) for section in sections]
    if not evaluation.failures:
        kept = {"seal": _seal(sections, store, rows), "rows": rows}
        write_text(store.out / KEPT, json.dumps(kept))
    return rows, evaluation.failures


def _seal(sections: Sequence[Section], store: Store, rows: Tables) -> str:
    """Matches only while the study's file, its runs, their stored fits and `rows` are the same."""
    runs = [
        (run.place, run.trial.key, store.stamp(run.trial.key))
        for section in sections
        for run in section.runs
    ]
    return digest(__version__, repr(sections[0].plan.table), runs, rows)
