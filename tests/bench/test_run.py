"""`run`, `leaderboard` and `export`, as a user meets them."""

import json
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

import bench
from bench.data.demo import simulate
from bench.data.splits import split
from bench.running import provenance, runner
from bench.running.lineup import default_predictors, entrants, practical
from bench.running.settings import parse_settings
from bench.running.trials import Trial
from predictors import REGISTRY, create
from predictors.features.propensity import BPB
from predictors.svm.kernels import MAX_WINDOWS

KEYS = "dataset predictor protocol n tp tn fp fn acc mcc sen spe f1 auc auprc"
KEYS += " fit_seconds predict_seconds"
OWN_MODEL = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from own_settings import K

def model():
    return make_pipeline(CountVectorizer(analyzer="char", ngram_range=(K, K)), LogisticRegression())

class ReadsFile:
    def fit(self, sequences, labels):
        self.sign = int(open("sign.txt").read())
    def decision_function(self, sequences):
        return [self.sign * sequence.count("GA") for sequence in sequences]

class ByPlace:
    def fit(self, sequences, labels): ...
    def decision_function(self, sequences):
        return [-place for place in range(len(sequences))]

class Broken:
    def fit(self, sequences, labels):
        class Unsendable(Exception):
            def __init__(self, two, words):
                super().__init__(f"{two} {words}")
        print("about to fail")
        raise Unsendable("no", "luck")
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
        return Trial(split(dataset, protocol), entrants("m6age", **options)[0]).key

    keys = [key(), key(simulate(seed=1)), key(protocol="cv"), key(seed=1), key(imbalance="smote")]
    keys += [key(settings={"m6age.depth": 3}), key(replace(demo, settings={"m6age": {"depth": 4}}))]
    assert key() == keys[0]
    monkeypatch.setattr(provenance, "_version", lambda name: "0")
    keys.append(key())
    monkeypatch.setattr(provenance, "code_digest", lambda *modules: "edited")
    assert len({*keys, key()}) == len(keys) + 1


def test_a_predictors_code_is_all_that_it_imports():
    sources = provenance.sources("predictors.m6age")
    assert {"predictors.graph.flnsa", "predictors.boosters"} <= set(sources)
    assert "predictors.ram_esvm" not in sources


def test_an_estimator_is_refitted_unless_resumed(command, own_module):
    def auc(sign, *more):
        Path("sign.txt").write_text(sign)
        out = command("run", "--predictor", "own:ReadsFile", "--json", "--jobs", 1, *more)[1]
        return json.loads(out)[0]["auc"]

    first = auc("1")
    assert first > 0.6 and auc("-1", "--resume") == first
    assert auc("-1") == pytest.approx(1 - first)

    # It fails now, so its row must not stay in the ranking as if nothing had happened.
    Path("sign.txt").unlink()
    status, out, _ = command("run", "--predictor", "own:ReadsFile", "--jobs", 1)
    assert status == 1 and "own:ReadsFile [failed since]" in out
    assert bench.leaderboard().set_index("predictor")["rank"].isna()["own:ReadsFile"]


def test_an_estimator_without_predict_takes_a_threshold(command, own_module):
    Path("sign.txt").write_text("1")
    (row,) = bench.run("demo", "own:ReadsFile", threshold=3, jobs=1).to_dict("records")
    tested = simulate().windows.query("part == 'test'")
    assert row["acc"] == np.mean((tested["sequence"].str.count("GA") >= 3) == tested["label"])


def test_a_table_a_training_part_and_names(tmp_path):
    table = simulate(80, 11).windows
    named = {"a": "control-composition", "b": "control-composition"}
    rows = bench.run(table, named, part="train", folds=2, out=tmp_path, jobs=1)
    assert rows["predictor"].tolist() == ["a", "b"] and rows["auc"].nunique() == 1
    assert set(stored_scores(tmp_path, "a")["id"]) == set(table.query("part == 'train'")["id"])


def test_an_input_among_the_results_is_not_overwritten(command):
    assert command("run", "--predictor", "control-motif", "--out", "D", "--jobs", 1)[0] == 0
    simulate(40, 11).windows.to_csv("D/leaderboard.csv")
    before = Path("D/leaderboard.csv").read_text()
    status, _, err = command("run", "--dataset", "D/leaderboard.csv", "--out", "D")
    assert status == 2 and "overwrite" in err and Path("D/leaderboard.csv").read_text() == before


def test_a_misspelt_setting_on_a_card_is_refused(tmp_path):
    with pytest.raises(bench.InputError, match="Did you mean m6age"):
        replace(simulate(), settings={"m6aeg": {}})
    carded = replace(simulate(40, 11), settings={"control-composition": {"imbalanse": "none"}})
    with pytest.raises(bench.InputError, match="Did you mean imbalance"):
        bench.run(carded, "control-composition", out=tmp_path, jobs=1)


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
    assert status == 1 and "demo own:Broken failed: Unsendable: no luck" in err
    (row,) = json.loads(out)
    assert row["predictor"] == "own.py:model" and row["auc"] > 0.7
    assert "own:Broken" not in Path("results/leaderboard.md").read_text()


def test_cross_validation_matches_scikit_learn_whatever_the_jobs(tmp_path):
    data = simulate(120, 21)
    model = word_model()
    for jobs in (1, 2):
        both = {"mine": model, "ram-npps": "ram-npps"}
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
    monkeypatch.setattr(runner, "REFITS_LIMIT", 0)
    options = {"protocol": "jackknife", "out": tmp_path, "jobs": 1}
    with pytest.raises(bench.InputError, match="--force"):
        bench.run(simulate(60, 11), word_model(), **options)
    assert bench.run(simulate(60, 11), word_model(), force=True, **options)["n"].tolist() == [60]


def test_the_imbalance_mode_that_was_applied_is_recorded(tmp_path, capsys):
    unequal = simulate(80, 11, positives=0.2)
    rows = bench.run(
        unequal, ["ram-npps", "control-composition"], imbalance="smote", out=tmp_path, jobs=1
    )
    applied = dict(zip(rows["predictor"], rows["imbalance"], strict=True))
    assert applied == {"ram-npps (imbalance=smote)": "smote", "control-composition": "weights"}
    assert "control-composition does not support" in capsys.readouterr().err


def test_a_default_run_leaves_out_what_the_size_rules_out(tmp_path, monkeypatch, capsys):
    assert {entry.most_windows for entry in REGISTRY.values()} == {None, MAX_WINDOWS}
    for name, entry in REGISTRY.items():
        if not entry.control:
            limit = {"most_windows": 29} if entry.most_windows else {"cost": 1e9}
            monkeypatch.setitem(REGISTRY, name, replace(entry, **limit))
    rows = bench.run(simulate(40, 11), out=tmp_path, jobs=1)
    assert set(rows["predictor"]) == {"control-motif", "control-composition"}
    slow, large = (line for line in capsys.readouterr().err.splitlines() if " on demo" in line)
    assert "m6age" in slow and "mosaic" in slow and "--predictor" in slow
    assert "ram-npps" in large and "30 training windows are over the limit of 29" in large
    assert practical(entrants("ram-npps"), split(simulate(30, 11)))


def test_a_tilde_is_the_home_folder(command, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    bench.run(simulate(40, 11), "control-motif", out="~/runs", jobs=1)
    bench.export("demo", out="~/runs")
    assert command("leaderboard", "--out=~/runs")[0] == 0
    assert (tmp_path / "home/runs/export").is_dir() and not Path("~").exists()


def test_a_missing_extra_is_left_out_with_one_line(monkeypatch, capsys):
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
        ("--scores a=1.csv --scores A=2.csv", "two entries are called A"),
        ("--predictor control-motif --set control-motif.k=1", "has no settings"),
        ("--seed 1 --SEED=2", "--seed is given 2 times"),
        ("--test demo --test demo", "--test is given 2 times"),
        ("--set mosaic.iterations=1 --set mosaic.iterations=2", "set twice"),
        ("--predictor mosaic --set mosaic.iterations=1 --set Mosaic.Iterations=2", "set twice"),
        ("--predictor mosaic --set mosaic.random_state=None", "a whole number"),
        ("--predictor mosaic --threshold 1", "has no predict"),
        ("--predictor control-position", "place on its transcript"),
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
    files = bench.export("demo", protocol="cv", folds=2, features="bpb", out=tmp_path)
    train, test = map(pd.read_csv, files["file"][2:])
    assert "label" not in test and not set(train["id"]) & set(test["id"])
    encoder = BPB().fit(train["sequence"], train["label"])
    assert_allclose(
        test[encoder.get_feature_names_out()], encoder.transform(test["sequence"]), atol=1e-8
    )


def test_numbers_as_python_users_give_them(tmp_path):
    seed, fit_seed, state = np.arange(1, 4)
    settings = {"ram-npps.random_state": state, "ram-npps.tune": np.False_}
    options = {"seed": seed, "fit_seed": fit_seed, "settings": settings, "jobs": -1}
    rows = bench.run(simulate(40, 11), "ram-npps", out=tmp_path, **options)
    assert rows["predictor"].tolist() == ["ram-npps seed 2 (random_state=3, tune=False)"]
    assert (rows["seed"].item(), rows["fit_seed"].item()) == (1, 2)
    for wrong in (None, -1, 0.5):
        with pytest.raises(bench.InputError, match="seeds are whole numbers"):
            bench.run("demo", "control-motif", seed=wrong, out=tmp_path)


def test_export_says_when_folds_do_not_apply(command):
    assert "--folds does not apply to demo" in command("export", "--folds", 3)[2]


def test_a_fit_seed_makes_no_second_row_of_a_saved_model(tmp_path, model_path):
    rows = bench.run(simulate(40, 21), model_path, fit_seed=1, out=tmp_path, jobs=1)
    assert rows["predictor"].tolist() == ["saved.m6a"]
