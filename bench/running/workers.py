"""Where tasks run: in local processes, or on a Dask cluster."""

import logging
import os
import socket
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext, suppress

from joblib.externals.loky import ProcessPoolExecutor, cpu_count
from joblib.externals.loky.process_executor import BrokenProcessPool

from bench.console import note
from bench.errors import InputError
from bench.running.entrant import Entrant
from bench.running.processes import early_process, holding_ctrl_c, new_process
from bench.running.tasks import Outcome, Task, perform
from predictors.device import require

SPARE_PROCESSES = 2
SCHEDULER_LOST = (
    "the Dask scheduler no longer answers. Finished fits are kept: start it again, and repeat the "
    "command with --resume."
)


def start_workers(jobs: int | None, scheduler: str | None, needs_gpu: bool = False) -> "Workers":
    if scheduler:
        return DaskWorkers(scheduler)  # where each fit checks its own worker's GPU
    try:
        require("cuda" if needs_gpu else "cpu")
    except ValueError as error:
        raise InputError(str(error)) from None
    return LocalWorkers(jobs if jobs and jobs > 0 else cpu_count())  # -1 is all, in scikit-learn


class LocalWorkers:
    """One executor for each process, so that a crash fails one task and not its neighbours."""

    shares_cores = True  # one task can use the cores that others leave idle

    def __init__(self, cores: int) -> None:
        self.cores = cores
        # loky replaces a process that a large dataset has made grow, and nothing is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        self._latest: dict[ProcessPoolExecutor, tuple[str, Future[Outcome]]] = {}
        self._on_gpu: Future[Outcome] | None = None
        if process := early_process():
            nothing: Future[Outcome] = Future()
            nothing.set_result({})
            self._latest[process] = "", nothing  # idle, and for the built-in predictors

    def can_start(self, entrant: Entrant) -> bool:
        """Fits take turns on the GPU, as each may claim most of its memory."""
        return not entrant.uses_gpu or self._on_gpu is None or self._on_gpu.done()

    def submit(self, task: Task) -> Future[Outcome]:
        kind = task.entrant.process
        idle = [process for process, (_, last) in self._latest.items() if last.done()]
        for process in idle:
            if self._latest[process][0] == kind:
                try:
                    return self._give(process, kind, task)
                except BrokenProcessPool:
                    pass
        # A few are kept waiting, or entrants that take turns would load their libraries each time.
        if idle and len(self._latest) >= self.cores + SPARE_PROCESSES:
            self._stop(idle[0])
        return self._give(new_process(), kind, task)

    def close(self) -> None:
        for process in list(self._latest):
            self._stop(process)

    def _stop(self, process: ProcessPoolExecutor) -> None:
        # Asking would wait for a task in hand, or for a pool that a user's estimator left idle.
        del self._latest[process]
        process.shutdown(kill_workers=True)

    def _give(self, process: ProcessPoolExecutor, kind: str, task: Task) -> Future[Outcome]:
        with holding_ctrl_c():
            future = process.submit(perform, task)
            self._latest[process] = kind, future
        if task.entrant.uses_gpu:
            self._on_gpu = future
        return future


class DaskWorkers:
    """Tasks carry their data and return their scores, so workers need no shared disk."""

    shares_cores = False

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install ".[cluster]"') from None
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        logging.getLogger("distributed.client").addFilter(_has_no_traceback)
        self._executor = self._client.get_executor(pure=False)
        if not self._client.nthreads():
            note(f"Waiting for workers to join {address}.")

    @property
    def cores(self) -> int:
        with _in_touch():
            return max(sum(self._client.nthreads().values()), 1)

    def can_start(self, entrant: Entrant) -> bool:
        return True

    def submit(self, task: Task) -> Future[Outcome]:
        with _in_touch():
            return self._executor.submit(_perform_in_turn, task)

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=5)
        logging.getLogger("distributed.client").removeFilter(_has_no_traceback)


Workers = LocalWorkers | DaskWorkers


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs a lost scheduler at length, where the run says it in one sentence."""
    return not record.exc_info


@contextmanager
def _in_touch() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Dask raises many kinds once its scheduler is gone
        raise InputError(SCHEDULER_LOST) from error


def _perform_in_turn(task: Task) -> Outcome:
    """Workers that see the same GPU take turns on it."""
    from distributed import Lock

    gpu = f"GPU {os.environ.get('CUDA_VISIBLE_DEVICES', '')} of {socket.gethostname()}"
    with Lock(gpu) if task.entrant.uses_gpu else nullcontext():
        return perform(task)
