import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from scipy.stats import norm
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

import predictors
from bench.audit.auditing import audit
from bench.audit.logo import frequencies, information
from bench.cli import app
from bench.data.demo import simulate
from bench.errors import InputError
from bench.scoring.statistics import auc, gap
from predictors.sequences import encode


@pytest.fixture(autouse=True)
def no_mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("M6A_BENCH_DATA", str(tmp_path / "empty"))


def problems(dataset, **options):
    return audit(dataset, **options).query("problem").set_index("check")["value"].to_dict()


def edited(edit, label):
    dataset = simulate()
    sequences = dataset.windows["sequence"]
    sequences = sequences.where(dataset.labels != label, sequences.map(edit))
    return replace(dataset, windows=dataset.windows.assign(sequence=sequences))


def with_copies(edit=str, **columns):
    """The demo, and again five of its training positives."""
    dataset = simulate()
    copies = dataset.windows.query("part == 'train' and label == 1").head(5)
    copies = copies.assign(id=copies["id"] + "b", sequence=copies["sequence"].map(edit), **columns)
    return replace(dataset, windows=pd.concat([dataset.windows, copies], ignore_index=True))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shape", [(600, 41, 0.25), (14, 21, 0), (2000, 101, 0.25)])
def test_a_clean_simulation_raises_nothing(shape, seed):
    windows, length, test = shape
    assert problems(simulate(windows, length, seed, test=test)) == {}


def test_each_planted_fault_is_found_and_counted():
    assert problems(simulate(positives=0.2)) == {"balance": 4}
    assert problems(with_copies()) == {"duplicates": 5}
    assert problems(with_copies(label=0)) == {"conflicts": 10}
    assert problems(with_copies(part="test")) == dict.fromkeys(
        ["duplicates", "exact-overlap", "near-overlap"], 5
    )
    shifted = with_copies(lambda s: s[9:] + "ACGUUGCAU", part="test")
    assert problems(shifted) == {"near-overlap": 5}
    assert problems(shifted, protocol="grouped") == {}
    assert problems(edited(lambda s: s.replace("GGACU", "GGACA"), 1)) == {"motif-coverage": 0}


@pytest.mark.parametrize(
    ("check", "control", "edit"),
    [
        ("central-motif", "control-motif", lambda s: s[:22] + "U" + s[23:]),
        ("composition", "control-composition", lambda s: "UUUUU" + s[5:]),
    ],
)
def test_a_shortcut_is_named_with_the_controls_auc(check, control, edit):
    dataset = edited(edit, 0)
    X, y, test = dataset.codes, dataset.labels, dataset.is_test
    scores = predictors.create(control).fit(X[~test], y[~test]).decision_function(X[test])
    assert problems(dataset) == {check: pytest.approx(roc_auc_score(y[test], scores))}


def test_the_detectable_gap_is_detected_about_four_times_in_five():
    dataset = simulate(1600)
    size = audit(dataset).set_index("check")["value"]["detectable-gap"]
    labels, random = dataset.labels[dataset.is_test], np.random.default_rng(0)
    means = np.sqrt(2) * norm.ppf([0.85 + size / 2, 0.85 - size / 2])
    found = []
    for _ in range(400):
        # Scores that correlate 0.55 give AUC estimates that correlate about 0.5.
        noise = random.multivariate_normal([0, 0], [[1, 0.55], [0.55, 1]], len(labels))
        better, worse = (auc(labels, scores) for scores in noise.T + means[:, None] * labels)
        found.append(gap(better, worse)[1] > 0)
    assert 0.72 < np.mean(found) < 0.88


def test_the_jackknife_is_refused():
    with pytest.raises(InputError, match="jackknife"):
        audit(protocol="jackknife")


def test_letter_heights():
    heights = information(frequencies(encode(["AAAN", "AACN", "ACGN", "NCUN"])))
    assert heights == pytest.approx(np.array([[2, 0, 0, 0], [0.5, 0.5, 0, 0], [0] * 4, [0] * 4]))


def test_the_logo_stays_inside_out_whatever_the_name(tmp_path):
    audit(replace(simulate(40, 11), name="../../$\\x$"), out=tmp_path / "out")
    [logo] = tmp_path.rglob("*.png")
    assert logo.parent == tmp_path / "out/audit"
    assert imread(logo).std() > 0.05


def test_the_command_prints_text_or_json(tmp_path):
    path = tmp_path / "mine.csv"
    with_copies().windows.to_csv(path, index=False)
    arguments = ["audit", "--dataset", str(path), "--out", str(tmp_path)]
    text = CliRunner().invoke(app, [*arguments, "--dataset", "demo"]).stdout
    assert "mine: 605 windows of 41 nt, split by --protocol holdout\nProblems: duplicates." in text
    assert (
        "demo (simulated): 600 windows of 41 nt, split by --protocol holdout\nNo problems found."
        in text
    )
    rows = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert [(row["check"], row["value"]) for row in rows if row["problem"]] == [("duplicates", 5)]
