"""What a fit is shown, and where it runs."""

from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.pipeline import make_pipeline

from bench.data.demo import simulate
from bench.data.splits import split
from bench.running import provenance, workers
from bench.running.estimator import Estimator
from bench.running.lineup import entrants
from bench.running.tasks import FitError
from bench.running.trials import Trial, evaluate_here
from predictors import create
from predictors.context import CONTEXT_COLUMNS
from predictors.threads import thread_count

DATA = simulate(60, 11)


class ByExonLength:
    uses_context = True

    def fit(self, table, labels):
        assert list(table) == ["sequence", *CONTEXT_COLUMNS]
        assert table.index.tolist() == list(range(len(table)))

    def decision_function(self, table):
        return table["exon_length"].fillna(0)


def test_an_estimator_that_asks_gets_context_and_nothing_else():
    windows = DATA.windows.assign(exon_length=np.arange(60), level=DATA.labels, gene=DATA.ids)
    result = evaluate_here(
        Trial(split(replace(DATA, windows=windows)), Estimator.of(ByExonLength()))
    )
    assert result.scores["score"].tolist() == np.flatnonzero(DATA.is_test).tolist()
    assert result.run["uses_context"]
    assert not evaluate_here(Trial(split(DATA), Estimator.of(ByExonLength()))).run["uses_context"]


def test_a_worker_with_other_libraries_refuses(monkeypatch):
    trial = Trial(split(DATA), entrants("control-motif")[0])
    assert trial.key
    monkeypatch.setattr(provenance, "_version", lambda name: "0")
    with pytest.raises(FitError, match="another version of numpy"):
        evaluate_here(trial)


def test_a_library_has_one_name_and_version_on_every_platform(monkeypatch):
    def versions(installed):
        def version(name):
            if name not in installed:
                raise provenance.metadata.PackageNotFoundError(name)
            return installed[name]

        monkeypatch.setattr(provenance.metadata, "version", version)
        return [provenance._version.__wrapped__(name) for name in ("xgboost", "torch")]

    linux = versions({"xgboost-cpu": "3.2.0", "torch": "2.13.0+cpu"})
    assert linux == versions({"xgboost": "3.2.0", "torch": "2.13.0"}) == ["3.2.0", "2.13.0"]


def test_fits_take_turns_on_the_gpu(monkeypatch):
    on_gpu, on_cpu = entrants(["m6age", "ram-npps"], device="cuda")
    fit = Future()
    monkeypatch.setattr(workers.ProcessPoolExecutor, "submit", lambda *arguments: fit)
    local = workers.LocalWorkers(4)
    local.submit(Trial(split(DATA), on_gpu).task(0, 1))
    assert local.can_start(on_cpu) and not local.can_start(on_gpu)
    fit.set_result({})
    assert local.can_start(on_gpu)
    local.close()


def test_a_cluster_needs_no_gpu_on_the_sender(monkeypatch):
    monkeypatch.setenv("PATH", "")  # no nvidia-smi
    monkeypatch.setattr(workers, "DaskWorkers", lambda address: address)
    assert workers.start_workers(None, "a cluster", needs_gpu=True) == "a cluster"
    with pytest.raises(FitError, match="needs an NVIDIA GPU"):
        evaluate_here(Trial(split(DATA), entrants("m6age", device="cuda")[0]))


@pytest.mark.deep
def test_a_torch_without_cuda_is_refused_beside_a_gpu(monkeypatch):
    monkeypatch.setattr("predictors.device._has_gpu", lambda: True)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(ValueError, match="install a CUDA build"):
        create("deepm6aseq", device="cuda").fit(DATA.codes, DATA.labels)


def test_omp_num_threads_may_be_a_list(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4,2")
    assert thread_count() == 4


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"random_state": None}, "whole number"), ({"imbalance": "smote"}, "SMOTE needs two")],
)
def test_a_fit_that_cannot_be_done_says_why(settings, message):
    with pytest.raises(ValueError, match=message):
        create("svm-pseknc", tune=False, **settings).fit(DATA.codes, np.arange(60) == 0)


COUNTER = """
import threading
from counter_sign import SIGN

LOCK = threading.Lock()

class Free:
    def fit(self, sequences, labels): ...
    def decision_function(self, sequences):
        return [SIGN] * len(sequences)

class Locking(Free):
    def fit(self, sequences, labels):
        with LOCK: ...
"""


@pytest.mark.parametrize("name", ["counter:Free", "counter:Locking"])
def test_a_named_estimator_is_read_as_its_files_are_now(tmp_path, monkeypatch, name):
    monkeypatch.syspath_prepend(tmp_path)  # so that sys.path is put back
    for place, sign in (("a", 1), ("a", -1), ("b", 2), ("a", 300)):
        (folder := tmp_path / place).mkdir(exist_ok=True)
        (folder / "counter.py").write_text(COUNTER)
        (folder / "counter_sign.py").write_text(f"SIGN = {sign}")
        monkeypatch.chdir(folder)
        result = evaluate_here(Trial(split(DATA), entrants(name)[0]))
        assert set(result.scores["score"]) == {sign}


@pytest.mark.filterwarnings("ignore:Warm-start")
def test_a_warm_start_brings_no_labels_into_a_fold():
    def scores(model):
        return evaluate_here(Trial(split(DATA), Estimator.of(model))).scores["score"].tolist()

    forest = RandomForestClassifier(5, warm_start=True, random_state=0)
    model = make_pipeline(HashingVectorizer(analyzer="char", n_features=64), forest)
    fresh = scores(model)
    assert scores(model.fit(DATA.sequences(np.arange(len(DATA))), DATA.labels)) == fresh


def test_a_class_stands_for_its_estimator():
    (entrant,) = entrants(ByExonLength)
    assert evaluate_here(Trial(split(DATA), entrant)).predictor == "ByExonLength"
