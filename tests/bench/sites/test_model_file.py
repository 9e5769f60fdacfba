import io
import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import skops.io
from fastapi.testclient import TestClient
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import FunctionTransformer

import bench
from bench.data.demo import simulate
from bench.running.entrants import entrants
from bench.sites import model_file
from bench.sites.model import Calibration, Model
from bench.web.app import create_app
from predictors.classifiers import NAMES

DATA = simulate(80, 21, signal=3, test=0)


def fitted_model(name, settings):
    """With its training scores in place of held-out ones, which these tests do not look at."""
    (recipe,) = entrants(name, {f"{name}.{key}": value for key, value in settings.items()})
    estimator = recipe.build().fit(DATA.codes, DATA.labels)
    scores = {"score": estimator.predict_proba(DATA.codes)[:, 1], "motif": DATA.motifs, "fold": 0}
    return Model(recipe, DATA, estimator, Calibration.of(DATA.windows.assign(**scores)))


def rewritten(source, target, fitted=None, **changes):
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | changes))
        new.writestr("estimator.skops", fitted or old.read("estimator.skops"))
    return target


def test_a_site_gets_one_score_through_every_interface(name, quick, transcript, command):
    model = fitted_model(name, quick)
    model_file.save(model, Path("m.m6a"))
    Path("t.fa").write_text(f">t\n{transcript}\n")
    sites = bench.scan(model, "t.fa", force=True)
    padded = f"{'N' * 10}{transcript}{'N' * 10}"
    windows = [padded[position - 1 : position + 20] for position in sites["position"]]
    assert len(windows) > 10
    assert_allclose(sites["score"], model.estimator.predict_proba(windows)[:, 1], atol=5.1e-7)

    Path("w.txt").write_text("\n".join(windows))
    scanned = command("scan", "t.fa", "--model", "m.m6a", "--force")[1]
    predicted = command("predict", "w.txt", "--model", "m.m6a")[1]
    alone = pd.concat([bench.predict(model, [window]) for window in windows])
    for table in (
        alone,
        *(pd.read_csv(io.StringIO(text), sep="\t") for text in (scanned, predicted)),
    ):
        assert_array_equal(
            table[["score", "specificity", "call"]], sites[["score", "specificity", "call"]]
        )

    client = TestClient(create_app(model=Path("m.m6a")), "http://localhost")
    page = client.post(
        "/scan", data={"text": f">t\n{transcript}", "dataset": "model", "force": "on"}
    )
    while "Download TSV" not in page.raise_for_status().text:
        page = client.get(page.url)
    assert client.get(f"{page.url}/sites.tsv").text == scanned


@pytest.mark.parametrize("classifier", NAMES)
def test_every_classifier_survives_saving(classifier, tmp_path):
    model = fitted_model("m6age", {"classifier": classifier, "graph": False, "iterations": 5})
    model_file.save(model, tmp_path / "m")
    assert bench.predict(tmp_path / "m", ["ACG" * 7]).equals(bench.predict(model, ["ACG" * 7]))


def test_other_versions_get_a_refit_and_a_note(model_path, tmp_path, capsys):
    older = rewritten(
        model_path, tmp_path / "old.m6a", b"unreadable now", versions={"numpy": "1.0"}
    )
    windows = DATA.windows["sequence"]
    assert bench.predict(older, windows).equals(bench.predict(model_path, windows))
    assert "Using a refit" in capsys.readouterr().err


def test_truncated_and_foreign_files_are_refused(model_path, tmp_path):
    whole, path = model_path.read_bytes(), tmp_path / "bad.m6a"
    flipped = whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]
    for content in (
        b"",
        whole[: len(whole) // 2],
        whole[:-5],
        flipped,
        b">a\nACGU",
        skops.io.dumps([]),
    ):
        path.write_bytes(content)
        with pytest.raises(bench.InputError, match="truncated, damaged, or not an m6a-bench model"):
            bench.load_model(path)


def test_no_damage_to_the_zip_directory_gives_a_traceback(model_path, tmp_path):
    whole, refused = model_path.read_bytes(), 0
    for at in range(whole.rindex(b"model.json") - 46, len(whole), 2):
        (tmp_path / "m").write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            model_file.read(tmp_path / "m")  # dates and permissions do not matter
        except bench.InputError:
            refused += 1
    assert refused > 20


def test_a_model_of_format_1_opens():
    """The file was saved by release 0.1.0 from simulated windows, and must never be remade."""
    model = bench.load_model(Path(__file__).with_name("format-1.m6a"))
    assert (model.entrant.label, len(model.training)) == ("ram-npps (tune=False)", 80)
    expected = model.entrant.build().fit(model.training.codes, model.training.labels)
    scores = bench.predict(model, model.training.windows)["score"]
    assert_allclose(scores, expected.predict_proba(model.training.codes)[:, 1], atol=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "later m6a-bench"),
        ({"predictor": "os:getcwd"}, "later m6a-bench"),
        (
            {"fitted": skops.io.dumps(FunctionTransformer(print))},
            "no model of ours has: builtins.print",
        ),
        ({"fitted": skops.io.dumps(np.ones(3))}, "not an m6a-bench model"),
    ],
)
def test_nothing_outside_the_allow_list_is_loaded(model_path, tmp_path, changes, message):
    with pytest.raises(bench.InputError, match=message):
        bench.load_model(rewritten(model_path, tmp_path / "bad.m6a", **changes))
