"""`run`, `leaderboard` and `export`, as a user meets them."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import bench
from bench.data.demo import simulate
from bench.data.splits import split
from bench.running import provenance, runner
from bench.running.entrants import entrants, parse_settings
from bench.running.trials import Course, Trial
from predictors import REGISTRY, create
from predictors.features.propensity import BPB

KEYS = "dataset predictor protocol n tp tn fp fn acc mcc sen spe f1 auc auprc"
KEYS += " fit_seconds predict_seconds"
OWN_MODEL = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from own_settings import K

WORD = "GA"

def model():
    return make_pipeline(CountVectorizer(analyzer="char", ngram_range=(K, K)), LogisticRegression())

def count(sequences):
    return [[sequence.count(WORD)] for sequence in sequences]

class ByPlace:
    def fit(self, sequences, labels): ...
    def decision_function(self, sequences):
        return [-place for place in range(len(sequences))]

class Broken:
    def fit(self, sequences, labels):
        print("about to fail")
        raise RuntimeError("no luck")
    def predict_proba(self, sequences): ...
"""


@pytest.fixture
def own_module(tmp_path):
    (tmp_path / "own.py").write_text(OWN_MODEL)
    (tmp_path / "own_settings.py").write_text("K = 2")
    yield
    for module in ("own", "own_settings"):
        sys.modules.pop(module, None)


def word_model():
    return make_pipeline(CountVectorizer(analyzer="char", ngram_range=(2, 2)), LogisticRegression())


def stored_scores(folder, predictor):
    (file,) = Path(folder).glob(f"scores/*/{predictor}.csv")
    return pd.read_csv(file)


def test_a_run_prints_stores_and_is_reused(command, monkeypatch):
    status, out, _ = command("run", "--predictor", "RAM-NPPS", "--json", "--jobs", 1)
    (row,) = json.loads(out)
    assert status == 0 and set(KEYS.split()) <= set(row)
    scores = stored_scores("results", "ram-npps")
    assert list(scores)[:5] == ["id", "fold", "label", "score", "call"]
    assert row["auc"] == pytest.approx(roc_auc_score(scores["label"], scores["score"]))

    monkeypatch.delattr(runner, "start_workers")
    assert json.loads(command("run", "--predictor", "ram-npps", "--json")[1]) == [row]
    table = command("run", "--predictor", "ram-npps")[1]
    assert "simulated" in table and f"{row['auc']:.3f}" in table and "control-motif" in table
    assert command("leaderboard")[1] == Path("results/leaderboard.md").read_text()


def test_the_key_changes_with_all_that_can_change_a_result(monkeypatch):
    demo = simulate()

    def key(dataset=demo, protocol=None, **options):
        return Trial(Course(dataset, split(dataset, protocol)), entrants("m6age", **options)[0]).key

    keys = [key(), key(simulate(seed=1)), key(protocol="cv"), key(seed=1), key(imbalance="smote")]
    keys += [key(settings={"m6age.depth": 3}), key(replace(demo, settings={"m6age": {"depth": 4}}))]
    assert key() == keys[0]
    monkeypatch.setattr(provenance, "_version", lambda name: "0")
    keys.append(key())
    monkeypatch.setattr(provenance, "code_digest", lambda *modules: "edited")
    assert len({*keys, key()}) == len(keys) + 1


def test_a_predictors_code_is_all_that_it_imports():
    sources, libraries = provenance.imports("predictors.m6age")
    assert {"predictors.graph.flnsa", "predictors.boosters"} <= set(sources)
    assert "predictors.ram_esvm" not in sources and {"gensim", "catboost"} <= libraries


def test_editing_what_a_users_module_imports_changes_its_key(command, own_module):
    before = entrants("own:model")[0].fingerprint
    assert entrants("own:model")[0].fingerprint == before
    Path("own_settings.py").write_text("K = 3")
    assert entrants("own:model")[0].fingerprint != before


def test_a_users_function_inside_a_pipeline_is_part_of_its_key(command, own_module):
    entrants("own:model")
    own = sys.modules["own"]

    def key():
        return entrants(make_pipeline(FunctionTransformer(own.count), LogisticRegression()))[
            0
        ].fingerprint

    keys = [key()]
    assert key() == keys[0]
    own.WORD = "CC"
    keys.append(key())
    Path("own_settings.py").write_text("K = 3")
    assert len({*keys, key()}) == 3


def test_a_users_class_has_one_key_in_every_process(command, own_module):
    code = "import bench.running.entrants as e; print(e.entrant('own:ByPlace').fingerprint)"
    assert len({subprocess.check_output([sys.executable, "-c", code]) for _ in range(2)}) == 1


def test_the_order_of_the_test_windows_says_nothing(command, own_module):
    data = simulate(600, 11)
    in_turn = replace(data, windows=data.windows.sort_values("label", ignore_index=True))
    assert bench.run(in_turn, "own:ByPlace", jobs=1)["auc"].item() == pytest.approx(0.5, abs=0.15)


def test_an_estimators_own_pool_ends_with_its_worker(tmp_path):
    search = GridSearchCV(word_model(), {"logisticregression__C": [1, 2]}, cv=2, n_jobs=2)
    assert bench.run("demo", search, out=tmp_path, jobs=1)["auc"].item() > 0.7
    left = [child.cmdline() for child in psutil.Process().children(recursive=True)]
    assert not [words for words in left if "--process-name" in words]


def test_a_failing_predictor_is_reported_and_the_others_finish(command, own_module):
    status, out, err = command(
        "run", "--predictor", "own:Broken", "--predictor", "own.py:model", "--json"
    )
    assert status == 1 and "demo own:Broken failed: RuntimeError: no luck" in err
    (row,) = json.loads(out)
    assert row["predictor"] == "own.py:model" and row["auc"] > 0.7
    assert "own:Broken" not in Path("results/leaderboard.md").read_text()


def test_cross_validation_matches_scikit_learn_whatever_the_jobs(tmp_path):
    data = simulate(120, 21)
    model = word_model()
    for jobs in (1, 2):
        both = {"mine": model, "ours": "ram-npps"}
        rows = bench.run(data, both, protocol="cv", folds=3, jobs=jobs, out=tmp_path / str(jobs))
    assert set(rows["predictor"]) == {"mine", "ram-npps"}
    assert stored_scores(tmp_path / "1", "ram-npps").equals(
        stored_scores(tmp_path / "2", "ram-npps")
    )
    scores = stored_scores(tmp_path / "2", "mine")
    folds = [
        (np.flatnonzero(scores["fold"] != k), np.flatnonzero(scores["fold"] == k)) for k in range(3)
    ]
    windows = data.windows["sequence"].tolist()
    expected = cross_val_predict(model, windows, data.labels, cv=folds, method="decision_function")
    assert_allclose(scores["score"], expected)


def test_the_motif_control_has_a_matched_auc_of_one_half(tmp_path):
    for protocol in ("holdout", "cv"):
        rows = bench.run("demo", "control-motif", protocol=protocol, out=tmp_path, jobs=1)
        assert rows["matched_auc"].tolist() == [0.5]


def test_the_jackknife_by_both_routes(tmp_path):
    data = simulate(24, 21, signal=2)
    rows = bench.run(data, ["targetm6a", "svm-pseknc"], protocol="jackknife", out=tmp_path, jobs=1)
    assert (
        rows["untuned"].all() and "matched_auc" not in rows and rows["mcc"].is_monotonic_decreasing
    )
    for name in ("targetm6a", "svm-pseknc"):
        model = create(name, tune=False)
        literal = cross_val_predict(
            model, data.codes, data.labels, cv=LeaveOneOut(), method="predict_proba"
        )
        assert_allclose(stored_scores(tmp_path, name)["score"], literal[:, 1], atol=0.0025)
    page = (tmp_path / "leaderboard.md").read_text()
    assert "AUC (pooled)" in page and "tuning off" in page


def test_a_long_jackknife_needs_force(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "JACKKNIFE_LIMIT", 0)
    options = {"protocol": "jackknife", "out": tmp_path, "jobs": 1}
    with pytest.raises(bench.InputError, match="--force"):
        bench.run(simulate(12, 11), word_model(), **options)
    assert bench.run(simulate(12, 11), word_model(), force=True, **options)["n"].tolist() == [12]


def test_the_imbalance_mode_that_was_applied_is_recorded(tmp_path, capsys):
    unequal = simulate(80, 11, positives=0.2)
    rows = bench.run(
        unequal, ["ram-npps", "control-composition"], imbalance="smote", out=tmp_path, jobs=1
    )
    applied = dict(zip(rows["predictor"], rows["imbalance"], strict=True))
    assert applied == {"ram-npps (imbalance=smote)": "smote", "control-composition": "weights"}
    assert "control-composition does not support" in capsys.readouterr().err


def test_a_missing_extra_is_left_out_with_one_line(monkeypatch, capsys):
    from bench.running.entrants import default_predictors

    monkeypatch.setitem(
        REGISTRY, "deepm6aseq", replace(REGISTRY["deepm6aseq"], needs=("absent", "deep"))
    )
    assert "deepm6aseq" not in default_predictors()
    (line,) = capsys.readouterr().err.splitlines()
    assert ".[deep]" in line


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--predictor m6aeg", "Did you mean m6age?"),
        ("--dataset A11", "Did you mean A101?"),
        ("--protocol jacknife", "Did you mean jackknife?"),
        ("--predictor m6age --set m6age.iteration=5", "Did you mean iterations?"),
        ("--predictor m6age --set m6age.graph=no", "true or false"),
        ("--predictor m6age --set mosaic.depth=5", "does not start with a predictor of this run"),
        ("--predictor m6age --device cuda", "needs an NVIDIA GPU"),
        ("--predictor nowhere:model", "cannot load nowhere:model"),
        ("--predictor json:JSONDecoder", "is not a predictor"),
        ("--scores m6age=scores.csv", "cannot name your entry"),
    ],
)
def test_bad_input_gets_one_message(command, monkeypatch, arguments, message):
    monkeypatch.setenv("PATH", "")  # no nvidia-smi
    status, out, err = command("run", *arguments.split())
    assert (status, out) == (2, "") and message in err and len(err.splitlines()) == 1


def test_setting_values():
    given = ["a=1", "b=1e-3", "c=false", "d=None", "e=nps,ctd", "f=[nps]", "g=random-forest"]
    assert list(parse_settings(given).values()) == [
        1,
        0.001,
        False,
        None,
        ["nps", "ctd"],
        ["nps"],
        "random-forest",
    ]


def test_exported_features_are_fitted_on_the_training_part(tmp_path):
    files = bench.export("demo", protocol="cv", folds=2, features=["bpb"], out=tmp_path)
    train, test = map(pd.read_csv, files["file"][2:])
    assert "label" not in test and not set(train["id"]) & set(test["id"])
    encoder = BPB().fit(train["sequence"], train["label"])
    assert_allclose(
        test[encoder.get_feature_names_out()], encoder.transform(test["sequence"]), atol=1e-8
    )
