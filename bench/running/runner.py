"""Runs the tasks that the store lacks, longest first, and keeps each as it finishes."""

from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from joblib.externals.loky.process_executor import BrokenProcessPool
from rich.progress import TaskID

from bench.console import note, progress_bars
from bench.data.splits import Split
from bench.drawing import load_libraries
from bench.errors import InputError
from bench.running.entrant import Entrant
from bench.running.rehearsal import rehearsals, sample
from bench.running.store import Result, Store
from bench.running.tasks import Outcome, Task
from bench.running.trials import Trial
from bench.running.workers import SCHEDULER_LOST, Workers, start_workers

REFITS_LIMIT = 3600  # estimated seconds of refits on tiny folds that need no --force
LONG_RUN = 60
TRIVIAL_TASK = 0.02  # of the longest task: not worth keeping a core for
WORKER_START = 1  # seconds that another process takes to load its libraries

Work = tuple[Trial, int]


class Started(NamedTuple):
    trial: Trial
    number: int
    threads: int
    bar: TaskID


@dataclass(frozen=True)
class Evaluation:
    results: dict[Trial, Result]
    failures: list[str]  # a sentence for each trial that has no result


class PredictorError(RuntimeError):
    """Some predictors failed. The others finished, and their results are stored."""


def evaluate(
    trials: Sequence[Trial],
    store: Store,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    resume: bool = False,
) -> Evaluation:
    """A failing trial is reported and the others finish. Failures are never stored.

    Stored fits of a user's estimator are used only with `resume`.
    """
    for trial in trials:
        if not (trial.entrant.reusable or resume):
            # Now, so that resuming this run cannot mix its fits with an earlier one's.
            store.forget_outcomes(trial.key)
    runner = Runner(trials, store)
    if reused := sum(not runner.missing([trial]) for trial in runner.trials):
        note(f"Reusing {reused} of {len(runner.trials)} results from {store.out}.")
    if missing := runner.missing(trials):
        needs_gpu = any(trial.entrant.uses_gpu for trial, _ in missing)
        with closing(start_workers(jobs, scheduler, needs_gpu)) as workers, runner.progress:
            runner.run(workers, force)
    results, failures = {}, []
    for trial in trials:
        if trial.key in runner.failed:
            failures.append(f"{trial.title} failed: {runner.failed[trial.key]}")
        else:
            done = runner.done[trial.key]
            results[trial] = trial.result([done[number] for number in range(trial.task_count)])
    return Evaluation(results, list(dict.fromkeys(failures)))


class Runner:
    def __init__(self, trials: Sequence[Trial], store: Store) -> None:
        self.store = store
        self.trials = sorted({t.key: t for t in trials}.values(), key=lambda t: -t.task_seconds)
        self.done = {trial.key: store.outcomes(trial.key) for trial in self.trials}
        self.failed: dict[str, str] = {}
        self.progress = progress_bars()
        self.overall = self.progress.add_task("all tasks", total=len(self.missing(self.trials)))

    def missing(self, trials: Iterable[Trial]) -> list[Work]:
        alive = [trial for trial in trials if trial.key not in self.failed]
        return [(t, f) for t in alive for f in range(t.task_count) if f not in self.done[t.key]]

    def run(self, workers: Workers, force: bool) -> None:
        # In a short run, trying the settings first would cost more time than it could save.
        if sum(trial.task_seconds for trial, _ in self.missing(self.trials)) > LONG_RUN:
            self._refuse_bad_settings(workers)
        seconds = 0.0
        for trial in self.trials:
            if trial.split.protocol.tiny_folds and trial.task_count > 1:
                seconds += self._time_refits(trial, workers)
                if seconds > REFITS_LIMIT and not force:
                    raise InputError(
                        f"this {trial.split.protocol.name} would take {duration(seconds)} or more. "
                        "Add --force to run it (it can be stopped and resumed), or use "
                        "--protocol cv."
                    )
            else:
                seconds += len(self.missing([trial])) * trial.task_seconds / workers.cores
        if seconds > LONG_RUN:
            note(f"This may take {duration(seconds)}. If you stop it, the finished fits are kept.")
        self._complete(self.missing(self.trials), workers)

    def _refuse_bad_settings(self, workers: Workers) -> None:
        def failure(entrant: Entrant, split: Split) -> str | None:
            future = workers.submit(Task(entrant, split, range(1)))
            wait([future])
            return _failure(future, entrant.label)

        for entrant, split in rehearsals(one for one in self.trials if not self.done[one.key]):
            bar = self.progress.add_task(f"trying {entrant.label}", total=1)
            # A good value, such as 100 neighbours, can fail on few windows, so a real fit decides.
            if failure(entrant, sample(split)) and (cause := failure(entrant, split)):
                raise InputError(
                    f"{entrant.label} cannot be fitted on {split.dataset.name}: {cause}"
                )
            self.progress.remove_task(bar)

    def _time_refits(self, trial: Trial, workers: Workers) -> float:
        """Seconds for the remaining refits, from the quickest of a first few."""
        # The second round finds the libraries loaded, which matters only to quick fits.
        for _ in range(2):
            self._complete(self.missing([trial])[: workers.cores], workers)
            if not (remaining := len(self.missing([trial]))):
                return 0
            each = min(
                o["fit_seconds"] + o["predict_seconds"] for o in self.done[trial.key].values()
            )
            if each > 5:
                break
        seconds = remaining * each / workers.cores
        note(f"{trial.title}: the remaining refits will take {duration(seconds)}.")
        return seconds

    def _complete(self, work: list[Work], workers: Workers) -> None:
        queue = deque(work)
        running: dict[Future[Outcome], Started] = {}
        while queue or running:
            free = workers.cores - sum(started.threads for started in running.values())
            while queue and free > 0 and workers.can_start(queue[0][0].entrant):
                threads = _share(queue, free) if workers.shares_cores else 1
                trial, number = queue.popleft()
                if trial.key not in self.failed:
                    done, total = len(self.done[trial.key]), trial.task_count
                    bar = self.progress.add_task(trial.title, total=total, completed=done)
                    future = workers.submit(trial.task(number, threads))
                    running[future] = Started(trial, number, threads, bar)
                    free -= threads
            load_libraries()  # for the pages, while the first workers start
            # The time-out lets a cluster that has grown be given more.
            for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
                trial, number, _, bar = running.pop(future)
                self.progress.remove_task(bar)
                self.progress.advance(self.overall)
                if cause := _failure(future, trial.title):
                    self.failed.setdefault(trial.key, cause)
                else:
                    self._keep(trial, number, future.result())

    def _keep(self, trial: Trial, number: int, outcome: Outcome) -> None:
        self.store.keep_outcome(trial.key, number, outcome)
        self.done[trial.key][number] = outcome
        if len(self.done[trial.key]) == trial.task_count and not self.progress.console.is_terminal:
            finished = sum(len(self.done[one.key]) == one.task_count for one in self.trials)
            note(f"Finished {trial.title} ({finished} of {len(self.trials)}).")


def _failure(future: Future[Outcome], title: str) -> str | None:
    """Why a finished task failed, if it did. What must stop the whole run is raised."""
    if future.cancelled():
        raise InputError(SCHEDULER_LOST)
    match future.exception():
        case None:
            return None
        case InputError() as error:
            raise InputError(f"{title}: {error}")
        case BrokenProcessPool():
            return "its worker process crashed or was killed, perhaps for lack of memory"
        case error:
            return str(error) or type(error).__name__


def _share(queue: deque[Work], free: int) -> int:
    """The threads for the next task: the free cores, split among the tasks worth a core."""
    if all(total < WORKER_START for total in accumulate(trial.task_seconds for trial, _ in queue)):
        return free
    costs = [queue[i][0].task_seconds for i in range(min(free, len(queue)))]
    return free // sum(cost >= TRIVIAL_TASK * costs[0] for cost in costs)


def duration(seconds: float) -> str:
    for unit, size in (("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"about {seconds / size:.0f} {unit}"
    return f"about {max(seconds, 2):.0f} seconds"
