"""Where tasks run: in local processes, or on a Dask cluster."""

import os
import signal
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Protocol

import psutil
from joblib.externals.loky import ProcessPoolExecutor, cpu_count
from joblib.externals.loky.process_executor import BrokenProcessPool

from bench.console import note
from bench.errors import InputError
from bench.running.tasks import Outcome, Task, perform


class Workers(Protocol):
    shares_cores: bool  # whether one task can use the cores that others leave idle

    @property
    def cores(self) -> int: ...

    def submit(self, task: Task) -> Future[Outcome]: ...

    def close(self) -> None: ...


def start_workers(jobs: int | None, scheduler: str | None) -> Workers:
    return DaskWorkers(scheduler) if scheduler else LocalWorkers(jobs or cpu_count())


class LocalWorkers:
    """One executor for each process, so that a crash fails one task and not its neighbours."""

    shares_cores = True

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self._latest: dict[ProcessPoolExecutor, tuple[str, Future[Outcome]]] = {}

    def submit(self, task: Task) -> Future[Outcome]:
        # torch beside LightGBM or XGBoost can crash, and a user's code can import anything.
        apart = "torch" in task.entrant.versions or not task.entrant.ours
        kind = task.entrant.name if apart else ""
        idle = [process for process, (_, last) in self._latest.items() if last.done()]
        for process in idle:
            if self._latest[process][0] == kind:
                try:
                    return self._give(process, kind, task)
                except BrokenProcessPool:
                    pass
        if idle:
            self._stop(idle[0])
        process = ProcessPoolExecutor(1, initializer=_die_with, initargs=(os.getpid(),))
        return self._give(process, kind, task)

    def close(self) -> None:
        for process in list(self._latest):
            self._stop(process)

    def _stop(self, process: ProcessPoolExecutor) -> None:
        # Asking would wait for a task in hand, or for a pool that a user's estimator left idle.
        del self._latest[process]
        process.shutdown(kill_workers=True)

    def _give(self, process: ProcessPoolExecutor, kind: str, task: Task) -> Future[Outcome]:
        future = process.submit(perform, task)
        self._latest[process] = kind, future
        return future


def _die_with(run: int) -> None:
    """Leave Ctrl-C to the run, and end when it ends, even if it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # standard output is for results, whatever a library prints

    def watch() -> None:
        try:
            parent = psutil.Process(run)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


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
        self._executor = self._client.get_executor(pure=False)
        if not self._client.nthreads():
            note(f"Waiting for workers to join {address}.")

    @property
    def cores(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def submit(self, task: Task) -> Future[Outcome]:
        return self._executor.submit(perform, task)

    def close(self) -> None:
        self._client.close()
