import os
import subprocess
import sys

import psutil
import pytest

from bench.running.processes import early_process, head_start, new_process

# A lock cannot travel, so its worker must find this file itself.
LOCKING = """
import threading
LOCK = threading.Lock()

class Model:
    def fit(self, sequences, labels):
        with LOCK: ...

    def decision_function(self, sequences):
        return [s.count("GA") for s in sequences]
"""

# The first worker of a fresh interpreter also starts the trackers of its semaphores.
INTERRUPTING = """
import signal, time, psutil
from contextlib import closing, nullcontext
from bench.data.demo import simulate
from bench.data.splits import split
from bench.running.built_in import BuiltIn
from bench.running.processes import head_start
from bench.running.trials import Trial
from bench.running.workers import LocalWorkers

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
task = Trial(split(simulate(40, 11)), BuiltIn.named("control-motif")).task(0, 1)
with {start}, closing(LocalWorkers(1)) as workers:
    future = workers.submit(task)
    while not future.done():
        for child in psutil.Process().children():
            child.send_signal(signal.SIGINT)
        time.sleep(0.02)
    future.result()
"""


@pytest.mark.parametrize("start", ["head_start()", "nullcontext()"])
def test_a_worker_leaves_ctrl_c_to_the_run_from_its_first_moment(start):
    script = INTERRUPTING.format(start=start)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_head_start_gives_one_process_that_has_its_libraries():
    with head_start():
        process = early_process()
        assert early_process() is None
    try:
        assert process.submit(lambda: "sklearn" in __import__("sys").modules).result()
    finally:
        process.shutdown(kill_workers=True)


def test_an_unused_head_start_leaves_no_worker_behind():
    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt), head_start():
        started = set(psutil.Process().children()) - before
        (worker,) = [one for one in started if "resource_tracker" not in " ".join(one.cmdline())]
        raise KeyboardInterrupt
    assert not worker.is_running() and early_process() is None


def test_a_worker_outlives_a_fit_that_makes_it_grow():
    def grow():
        import time

        os.kept = b"x" * 400_000_000
        time.sleep(1.1)  # loky looks at the memory once a second

    with new_process() as process:
        first = process.submit(os.getpid).result()
        process.submit(grow).result()
        assert process.submit(os.getpid).result() == first


def test_code_from_another_folder_is_found_despite_the_head_start(command, tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / "locking_model.py").write_text(LOCKING)
    status, printed, _ = command("run", "--predictor", "elsewhere/locking_model.py:Model")
    assert status == 0 and "locking_model" in printed
