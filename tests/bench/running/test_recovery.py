"""Real processes, really interrupted: finished work survives, and no worker does."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

pytestmark = pytest.mark.slow

FOLDS = 4
PATIENCE = 300  # seconds, so that a run that hangs fails its test and not the whole suite
# It logs each finished fit. While the file `hold` exists, the third fit reports itself and waits.
MODEL = """
import os, pathlib, time
HERE = pathlib.Path(__file__).parent

class Gated:
    def fit(self, sequences, labels):
        log = HERE / "fits"
        while (HERE / "hold").exists() and len(log.read_text()) >= 2:
            (HERE / f"waiting-{os.getpid()}").touch()
            time.sleep(0.05)
        self.offset = sum(s.count("GA") for s in sequences)
        with log.open("a") as file:
            file.write("x")

    def decision_function(self, sequences):
        return [s.count("CG") + self.offset for s in sequences]
"""


class Bench:
    def __init__(self, folder):
        self.folder, self.started = folder, []
        (folder / "gated.py").write_text(MODEL)
        (folder / "fits").touch()

    def spawn(self, *arguments, cwd=None):
        process = psutil.Popen(
            [sys.executable, "-m", *arguments],
            cwd=cwd or self.folder,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if cwd else subprocess.PIPE,
            start_new_session=True,
            # A shell's background jobs ignore Ctrl-C, and their children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.started.append(process)
        return process

    def start(self, *more):
        options = f"--predictor gated:Gated --protocol cv --folds {FOLDS}"
        options += " --jobs 1" * ("--jobs" not in more)
        return self.spawn("bench", "run", *options.split(), *more)

    def held(self, *more):
        """A run that has stored two fits, and the worker that is in the middle of another."""
        (self.folder / "hold").touch()
        run = self.start(*more)
        until(lambda: any(self.folder.glob("waiting-*")) and len(self.tasks()) >= 2)
        return run, psutil.Process(int(next(self.folder.glob("waiting-*")).name[8:]))

    def finish(self, *more):
        (self.folder / "hold").unlink(missing_ok=True)
        run = self.start(*more)
        _, err = run.communicate(timeout=PATIENCE)
        assert run.returncode == 0, err
        return self.scores()

    def scores(self):
        return {file.name: file.read_text() for file in self.folder.glob("results/scores/*/*.csv")}

    def tasks(self):
        return sorted(
            self.folder.glob("results/tasks/*/*.json"), key=lambda f: f.stat().st_mtime_ns
        )

    def fits(self):
        return len((self.folder / "fits").read_text())


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def suite(tmp_path):
    made = Bench(tmp_path)
    yield made
    for process in made.started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    scores = Bench(tmp_path_factory.mktemp("undisturbed")).finish("--predictor", "control-motif")
    assert len(scores) == 3
    return scores


@pytest.mark.parametrize("blow", ["ctrl-c", "kill the run", "kill the worker"])
def test_an_interrupted_run_resumes(suite, undisturbed, blow):
    run, worker = suite.held()
    family = run.children(recursive=True)
    if blow == "ctrl-c":
        os.killpg(run.pid, signal.SIGINT)
    else:
        (run if blow == "kill the run" else worker).kill()
    _, err = run.communicate(timeout=PATIENCE)
    assert run.returncode != 0 and "Traceback" not in err
    assert ("crashed or was killed" in err) == (blow == "kill the worker")
    until(lambda: all(map(is_gone, family)))
    assert suite.finish("--resume") == undisturbed
    assert suite.fits() == FOLDS


def test_a_failed_write_loses_only_its_own_fit(suite, undisturbed):
    run, _ = suite.held()
    obstacle = suite.tasks()[0].with_name("2.json")
    obstacle.mkdir()
    (suite.folder / "hold").unlink()
    _, err = run.communicate(timeout=PATIENCE)
    assert run.returncode == 2 and "2.json" in err and "Traceback" not in err
    assert not list(suite.folder.glob("results/**/*.part"))
    obstacle.rmdir()
    assert suite.finish("--resume") == undisturbed
    assert suite.fits() == FOLDS + 1


def test_damaged_files_are_made_again(suite, undisturbed):
    suite.finish()
    cut, altered = suite.tasks()[:2]
    cut.write_text(cut.read_text()[:100])
    task = json.loads(altered.read_text())
    task["content"]["outcome"]["score"][0] += 1
    altered.write_text(json.dumps(task))
    for file in [
        *suite.folder.glob("results/scores/*/gated*"),
        suite.folder / "results/summary.json",
    ]:
        file.write_bytes(b"\xff\0")
    assert suite.finish("--resume") == undisturbed
    assert suite.fits() == FOLDS + 2
    assert "gated:Gated" in (suite.folder / "results/leaderboard.md").read_text()


def test_two_runs_share_one_folder(suite, undisturbed):
    runs = [suite.start(), suite.start("--predictor", "svm-pseknc")]
    assert [run.wait(PATIENCE) for run in runs] == [0, 0]
    assert undisturbed.items() < suite.scores().items()
    assert "svm-pseknc" in (suite.folder / "results/leaderboard.md").read_text()


def test_dask_gives_the_same_scores_and_survives_a_killed_worker(
    suite, undisturbed, tmp_path_factory
):
    elsewhere = tmp_path_factory.mktemp("cluster")  # which holds neither the model nor the results
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    quiet = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    suite.spawn("dask", *f"scheduler --port {port} {quiet}".split(), cwd=elsewhere)
    for _ in range(2):
        suite.spawn(
            "dask", *f"worker {address} --nthreads 1 --no-nanny {quiet}".split(), cwd=elsewhere
        )

    run, worker = suite.held("--scheduler", address)
    assert worker.pid in [process.pid for process in suite.started[1:3]]
    worker.kill()
    (suite.folder / "hold").unlink()
    assert run.wait(PATIENCE) == 0
    assert suite.scores() == undisturbed

    built_in = "--predictor", "ram-npps"
    on_the_cluster = suite.finish(*built_in, "--scheduler", address)
    (suite.folder / "results").rename(suite.folder / "from-the-cluster")
    assert suite.finish(*built_in, "--jobs", "2") == on_the_cluster

    for file in suite.folder.glob("waiting-*"):
        file.unlink()
    (suite.folder / "fits").write_text("")
    run, _ = suite.held("--scheduler", address)
    suite.started[0].kill()
    _, err = run.communicate(timeout=PATIENCE)
    assert run.returncode == 2 and "no longer answers" in err and "Traceback" not in err
