import io
import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bench
from bench.data.demo import simulate
from bench.sites import model_file
from predictors import REGISTRY
from predictors.classifiers import NAMES

# Trained on simulated windows by the release that brought each format. Never remake them.
SAVED = Path(__file__).with_name("saved")
FORMATS = ("format-1", "format-2")
STORED = {form: json.loads((SAVED / form / "scores.json").read_text()) for form in FORMATS}


def each_saved_model():
    return [
        pytest.param(form, name, marks=[pytest.mark.deep] * (name == "deepm6aseq"))
        for form in FORMATS
        for name in STORED[form]["models"]
    ]


def rewritten(source, target, change):
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for member in old.namelist():
            content = old.read(member)
            new.writestr(member, change(content.decode()) if member == "model.json" else content)
    return target


@pytest.mark.parametrize(("form", "saved"), each_saved_model())
def test_a_saved_model_gives_its_stored_figures_and_survives_saving_again(form, saved, tmp_path):
    expected, windows = STORED[form]["models"][saved], pd.DataFrame(STORED[form]["windows"])
    model = bench.load_model(SAVED / form / f"{saved}.m6a")
    table = bench.predict(model, windows, all_motifs=True)
    assert_allclose(table["score"], expected["score"], atol=2e-6)
    assert table["specificity"].tolist() == expected["specificity"]
    assert model.calibrations["none"].sensitivity(0.9) == expected["sensitivity"]

    model_file.save(model, tmp_path / "again.m6a")
    assert bench.predict(tmp_path / "again.m6a", windows, all_motifs=True).equals(table)


def test_every_predictor_and_classifier_has_a_saved_model():
    assert {*REGISTRY, *(f"m6age-{name}" for name in NAMES)} <= set(STORED[FORMATS[-1]]["models"])


def test_format_1_keeps_the_chosen_settings_and_the_size_of_its_training_set():
    provenance = bench.load_model(SAVED / "format-1.m6a").provenance
    assert (provenance.label, provenance.windows) == ("ram-npps (tune=False)", 80)


def test_a_site_gets_one_score_through_every_interface(model_path, transcript, command):
    model = bench.load_model(model_path)
    Path("t.fa").write_text(f">t\n{transcript}\n")
    sites = bench.scan(model, "t.fa")
    padded = f"{'N' * 10}{transcript}{'N' * 10}"
    windows = [padded[position - 1 : position + 20] for position in sites["position"]]
    assert len(windows) > 10
    assert_allclose(sites["score"], model.estimator.predict_proba(windows)[:, 1], atol=5.1e-7)

    Path("w.txt").write_text("\n".join(windows))
    scanned = command("scan", "t.fa", "--model", model_path)[1]
    predicted = command("predict", "w.txt", "--model", model_path)[1]
    tables = [pd.read_csv(io.StringIO(text), sep="\t") for text in (scanned, predicted)]
    alone = pd.concat([bench.predict(model, [window]) for window in windows])
    for table in (alone, *tables):
        columns = ["score", "specificity", "call"]
        assert_array_equal(table[columns], sites[columns])


@pytest.mark.parametrize(
    ("predictor", "settings", "keeps"),
    [("mosaic", {"mosaic.iterations": 2}, False), ("gkm-svm", {}, True)],
)
def test_a_file_holds_training_windows_only_if_it_says_so(predictor, settings, keeps, tmp_path):
    training = simulate(40, 11, signal=3, test=0)
    bench.train(training, predictor, settings=settings, jobs=1, output=tmp_path / "m")
    with ZipFile(tmp_path / "m") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
        said = json.loads(archive.read("model.json"))["keeps_training_windows"]
    forms = [*map(bytes, training.codes), *map(str.encode, training.windows["sequence"])]
    assert any(form in content for form in forms) == said == keeps


def test_a_library_that_changes_the_scores_is_noticed(model_path, monkeypatch):
    from sklearn.preprocessing import StandardScaler

    transform = StandardScaler.transform
    monkeypatch.setattr(StandardScaler, "transform", lambda self, X: transform(self, X) * 1.01)
    with pytest.raises(bench.InputError, match=r"does not give the scores .*scikit-learn \d"):
        bench.load_model(model_path)


def test_other_versions_alone_change_nothing(model_path, tmp_path, transcript):
    older = rewritten(
        model_path, tmp_path / "m", lambda text: text.replace(np.__version__, "1.0.0")
    )
    assert bench.load_model(older).provenance.versions["numpy"] == "1.0.0"
    windows = [transcript[:21]]
    assert bench.predict(older, windows).equals(bench.predict(model_path, windows))


def test_truncated_and_foreign_files_are_refused(model_path, tmp_path):
    whole, path = model_path.read_bytes(), tmp_path / "bad.m6a"
    flipped = whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]
    np.savez(other := io.BytesIO(), np.ones(3))
    for content in (b"", whole[: len(whole) // 2], whole[:-5], flipped, b">a", other.getvalue()):
        path.write_bytes(content)
        with pytest.raises(bench.InputError, match="truncated, damaged, or not an m6a-bench model"):
            bench.load_model(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 2', '"format": 3', "later m6a-bench"),
        ('"predictor": "ram-npps"', '"predictor": "os:getcwd"', "later m6a-bench"),
        ('"StandardScaler"', '"FunctionTransformer"', "cannot hold .* FunctionTransformer"),
        ('"StandardScaler"', '"os:getcwd"', "cannot hold .* os:getcwd"),
    ],
)
def test_only_a_predictors_own_types_are_rebuilt(model_path, tmp_path, old, new, message):
    with pytest.raises(bench.InputError, match=message):
        bench.load_model(rewritten(model_path, tmp_path / "m", lambda text: text.replace(old, new)))


def test_using_a_saved_model_imports_nothing_that_runs_benchmarks(tmp_path):
    program = """
import sys, bench
from bench.cli import app
model, fasta = sys.argv[1:]
bench.predict(model, ["AAAGGACUAAA"])
for command in (["scan", fasta, "--force"], ["predict", fasta]):
    app([*command, "--model", model], standalone_mode=False)
sys.exit(" ".join(name for name in sys.modules if name.startswith("bench.running")) or 0)
"""
    (tmp_path / "t.fa").write_text(">t\nAAAGGACUAAA\n")
    arguments = SAVED / "format-1/control-motif.m6a", tmp_path / "t.fa"
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
