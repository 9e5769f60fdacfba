"""Scans that run behind the page, one at a time, so that it can show their progress."""

import io
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from queue import Queue
from threading import Event, Thread

import pandas as pd

from bench.data.load import load_dataset
from bench.errors import InputError
from bench.reference import Reference
from bench.sites import training
from bench.sites.model import Model
from bench.sites.scanning import Scan
from bench.web.view import Shown, shown_transcripts

OWN_MODEL = "model"  # the form's name for the file given to `serve --model`
KEPT_JOBS = 20
STEPS = training.FITS + 1


@dataclass
class Query:
    """The form's fields, as typed."""

    text: str = ""
    dataset: str = "A101"
    predictor: str = "mosaic"
    specificity: str = "90"
    force: bool = False
    upload: tuple[str, str] | None = None  # a file's name and text; not given back to the form

    @property
    def fasta(self) -> tuple[str, str]:
        return self.upload or ("The text", self.text)


@dataclass
class Job:
    query: Query
    stage: str = "Waiting for an earlier scan"
    steps: int = 0
    done: Event = field(default_factory=Event)
    error: str = ""
    notes: list[str] = field(default_factory=list)
    sites: pd.DataFrame = field(default_factory=pd.DataFrame)
    shown: list[Shown] = field(default_factory=list)
    transcripts: int = 0
    threshold: float = 0


class Jobs:
    def __init__(self, own: Model | None, data_dir: Path | None, cores: int | None) -> None:
        self.own = own
        self._data_dir = data_dir
        self._cores = cores
        self._jobs: dict[str, Job] = {}
        self._latest: dict[tuple[str, str], Model] = {}
        self._queue: Queue[Job] = Queue()
        # A daemon, so that Ctrl-C stops the server in the middle of a training.
        Thread(target=self._work, daemon=True).start()

    def get(self, ticket: str) -> Job | None:
        return self._jobs.get(ticket)

    def submit(self, query: Query) -> str:
        if len(self._jobs) >= KEPT_JOBS:
            oldest = next(iter(self._jobs))
            if not self._jobs[oldest].done.is_set():
                raise InputError(f"{KEPT_JOBS} scans are waiting. Try again when they are done.")
            del self._jobs[oldest]
        ticket = secrets.token_urlsafe(12)
        self._jobs[ticket] = Job(query)
        self._queue.put(self._jobs[ticket])
        return ticket

    def _work(self) -> None:
        while job := self._queue.get():
            try:
                self._scan(job)
            except Exception as error:  # it must reach the page, and the next job must run
                job.error = (
                    str(error) if isinstance(error, InputError) else f"The scan failed: {error!r}"
                )
            job.done.set()

    def _scan(self, job: Job) -> None:
        query = job.query
        name, text = query.fasta
        transcripts = list(Reference(io.StringIO(text, newline=None), name=name).read())
        scanner = Scan(self._model(job), float(query.specificity) / 100, force=query.force)
        job.stage, job.steps = "Scanning", STEPS - 1
        job.sites = pd.concat(scanner.sites(transcripts), ignore_index=True)
        job.notes = [scanner.model.describe(scanner.specificity), *scanner.account()]
        job.shown = shown_transcripts([(t.name, t.sequence) for t in transcripts], job.sites)
        job.transcripts, job.threshold = len(transcripts), scanner.specificity

    def _model(self, job: Job) -> Model:
        if self.own and job.query.dataset == OWN_MODEL:
            return self.own
        dataset, predictor = choice = job.query.dataset, job.query.predictor

        def advance() -> None:
            job.steps += 1

        if choice not in self._latest:
            job.stage = f"Training {predictor} on {dataset}. This happens once; the model is kept"
            loaded = load_dataset(dataset, data_dir=self._data_dir)
            model = training.train(loaded, predictor, jobs=self._cores, reuse=True, on_fit=advance)
            self._latest = {choice: model}
        return self._latest[choice]
