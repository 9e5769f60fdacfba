"""Worker processes. This file loads quickly, so that one can start before the rest of the suite."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker

import psutil
from joblib.externals.loky import ProcessPoolExecutor, process_executor

# glibc would hand a network's memory back after each batch, and spend a quarter of the fit on that.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**29)}

_started_early: list[ProcessPoolExecutor] = []


def new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(
        1, initializer=_become_worker, initargs=(os.getpid(),), env=KEEP_MEMORY
    )


def early_process() -> ProcessPoolExecutor | None:
    """The one of `head_start`, once. It cannot see what a user's code has added to `sys.path`."""
    return _started_early.pop() if _started_early else None


@contextmanager
def head_start() -> Iterator[None]:
    """The first worker loads its libraries while the block loads its own and reads the data."""
    process = new_process()
    _started_early.append(process)
    try:
        with holding_ctrl_c():
            process.submit(_load_what_every_fit_needs)
        yield
    finally:
        if unused := early_process():
            unused.shutdown(kill_workers=True)


@contextmanager
def holding_ctrl_c() -> Iterator[None]:
    """A worker that starts in the block is deaf to Ctrl-C even before `_become_worker`."""
    if sys.platform == "win32":  # which has no signal masks
        yield
        return
    resource_tracker.ensure_running()  # its own start would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _load_what_every_fit_needs() -> None:
    for module in ("bench.running.tasks", "predictors.base"):
        import_module(module)
    gc.freeze()  # or loky would search all that they made, before the first fit


def _become_worker(run: int) -> None:
    """Leave Ctrl-C to the run, and end when it ends, even if it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # standard output is for results, whatever a library prints
    gc.set_threshold(100_000)  # the libraries load faster without collections
    # loky replaces a process that has grown by 0.3 GB since its first task. One fit does that.
    process_executor._MAX_MEMORY_LEAK_SIZE = 10**9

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
