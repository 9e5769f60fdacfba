from concurrent.futures import Future

import pytest

import bench
from bench.data.demo import simulate
from bench.files import write_text
from bench.report.figures import Drawing
from bench.running import runner
from bench.running.tasks import perform

OWN_METHOD = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

model = make_pipeline(CountVectorizer(analyzer="char", ngram_range=(2, 2)), MultinomialNB())
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Holds a.csv and b.csv with test parts, c.csv without, and study_method.py."""
    monkeypatch.syspath_prepend(tmp_path / "nowhere")  # so that sys.path is put back
    folder = tmp_path / "paper"
    folder.mkdir()
    for seed, (name, test) in enumerate({"a": 0.5, "b": 0.5, "c": 0}.items()):
        simulate(160, 21, seed, test=test, signal=2).windows.to_csv(
            folder / f"{name}.csv", index=False
        )
    (folder / "study_method.py").write_text(OWN_METHOD)
    return folder


@pytest.fixture
def fits(monkeypatch):
    """The tasks that were performed. They run in this process, and figures stay empty."""
    performed = []

    class Here:
        cores, shares_cores = 1, False

        def can_start(self, entrant):
            return True

        def submit(self, task):
            performed.append(task)
            future = Future()
            try:
                future.set_result(perform(task))
            except RuntimeError as error:
                future.set_exception(error)
            return future

        def close(self):
            pass

    monkeypatch.setattr(runner, "start_workers", lambda *_: Here())
    monkeypatch.setattr(Drawing, "save", lambda d, to, **_: write_text(to / d.file, "empty"))
    return performed


@pytest.fixture
def study(folder, fits):
    """Runs the study in the text given, and returns its results."""

    def run(text, **options):
        (folder / "study.toml").write_text(text)
        return bench.study(folder / "study.toml", **{"out": folder / "out", **options})

    return run
