"""Scans that run behind the page, so that it can show the progress of a slow one."""

import re
from dataclasses import dataclass
from functools import cached_property
from threading import Event, Thread

import pandas as pd

from bench.errors import InputError
from bench.reference import batches
from bench.sites.metagene import metagene
from bench.sites.model import Model
from bench.sites.scanning import Scan
from bench.sites.training import FITS
from bench.web.choices import Choice, Models
from bench.web.kept import Kept
from bench.web.submission import Submission

KEPT_SCANS = 20
STEPS = FITS + 1
PATIENCE = 1  # seconds before a progress bar is shown


@dataclass(frozen=True, eq=False)
class Result:
    submission: Submission
    scanner: Scan
    sites: pd.DataFrame
    notes: list[str]

    @classmethod
    def of(cls, submission: Submission, model: Model, choice: Choice) -> "Result":
        if not (model.can_scan or choice.force):
            raise InputError(
                f"{model.describe(choice.share)} Choose another model, or force the scan under "
                "Advanced."
            )
        scanner = Scan(model, choice.share, force=choice.force)
        groups = batches(submission.transcripts)
        tables = [scanner.score(batch, submission.is_annotated) for batch in groups]
        sites = pd.concat(tables, ignore_index=True)
        return cls(submission, scanner, sites, "\n".join(scanner.account()).splitlines())

    @cached_property
    def transcripts(self) -> pd.DataFrame:
        """A row for each transcript, even one without a candidate."""
        table = pd.DataFrame(
            [
                (one.name, one.symbol or one.gene, len(one.sequence), f"{one.header} {one.gene}")
                for one in self.submission.transcripts
            ],
            columns=["transcript", "gene", "length", "description"],
        )
        totals = self.sites.groupby("transcript").agg(
            calls=("call", "sum"), candidates=("call", "size"), best=("specificity", "max")
        )
        return table.join(totals, on="transcript").fillna({"calls": 0, "candidates": 0})

    @cached_property
    def profile(self) -> pd.DataFrame:
        return metagene(self.sites)


class Job:
    """One submission under one choice. It starts at once, and ends with a result or an error."""

    def __init__(self, submission: Submission, choice: Choice, models: Models) -> None:
        self.steps = 0  # that are done
        self.done = Event()
        self.result: Result | None = None
        self.error = ""
        # A daemon, so that Ctrl-C stops the server in the middle of a training.
        Thread(target=self._run, args=(submission, choice, models), daemon=True).start()

    def _run(self, submission: Submission, choice: Choice, models: Models) -> None:
        try:
            model = models.open(choice, self._advance)
            self.steps = STEPS - 1
            self.result = Result.of(submission, model, choice)
        except InputError as error:
            self.error = without_options(str(error))
        except Exception as error:  # whatever it is, it must reach the page
            self.error = f"The scan failed with an unexpected error, {error!r}."
        self.done.set()

    def _advance(self) -> None:
        self.steps += 1


class Jobs:
    """The latest jobs. One that was dropped is simply run again when it is asked for."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._jobs: Kept[Job] = Kept(KEPT_SCANS)
        self._running: list[Job] = []

    def of(self, submission: Submission, choice: Choice) -> Job:
        """After a moment, in which most scans end. A failed one raises its error, once."""
        key = submission, choice
        job = self._jobs.get(key) or self._start(submission, choice)
        self._jobs.put(key, job)
        if job.done.wait(PATIENCE) and job.error:
            self._jobs.drop(key)  # a download that failed may work the next time
            raise InputError(job.error)
        return job

    def _start(self, submission: Submission, choice: Choice) -> Job:
        self._models.check(choice)
        self._running = [job for job in self._running if not job.done.is_set()]
        if len(self._running) >= KEPT_SCANS:
            raise InputError(f"{KEPT_SCANS} scans are waiting. Try again when they are done.")
        job = Job(submission, choice, self._models)
        self._running.append(job)
        return job


def without_options(message: str) -> str:
    """Less the sentences that give advice for the command line."""
    sentences = re.split(r"(?<=\.) |\n(?=\S)", message)
    return " ".join(one for one in sentences if not re.search(r"[ (]--[a-z]", one))
