import re
from dataclasses import replace

import pandas as pd
import pytest
from pytest import approx

import bench
from bench.data.demo import simulate
from bench.report.figures import Drawing
from bench.reproduction import runs
from bench.running.built_in import BuiltIn
from bench.running.runner import Evaluation
from bench.running.trials import Trial, evaluate_here

ENTRY = '[[quoted]]\ndataset = "demo"\nfigures = { acc = 0.8 }\n'


@pytest.fixture
def trained(monkeypatch):
    """The trials that were run, in this process to save starting workers."""
    seen = []

    def evaluate(trials, *options):
        seen.extend(trials)
        return Evaluation({trial: evaluate_here(trial) for trial in trials}, [])

    monkeypatch.setattr(runs, "evaluate", evaluate)
    return seen


@pytest.fixture
def paper(tmp_path):
    """Writes claims beside 200 windows with nothing to learn, of which 50 a class are tested."""
    folder = tmp_path / "paper"
    folder.mkdir()
    windows = simulate(200, test=0.5, signal=0).windows
    windows.to_csv(folder / "noise.csv", index=False)
    windows.drop(columns="part").to_csv(folder / "unsplit.csv", index=False)

    def write(text):
        (folder / "theirs.toml").write_text(text, encoding="utf-8")
        return folder / "theirs.toml"

    return write


def test_claims_are_judged_printed_and_saved(command, paper, trained, tmp_path):
    claims = paper("""
        [[quoted]]
        dataset = "noise.csv"
        method = "=<b>Leaky</b>"
        figures = { auc = 0.900 }
        [[quoted]]
        dataset = "noise.csv"
        method = "Misprinted"
        figures = { sen = 40.0, spe = "40.0%", acc = 0.400, mcc = -0.250 }
    """)
    status, page, _ = command("reproduce", "--claims", claims, "--predictor", "ram-npps")
    assert status == 0
    assert page == (tmp_path / "results/claims-theirs.md").read_text(encoding="utf-8")
    assert "<b>" not in page
    assert "One gives all but the MCC" in page
    assert not (tmp_path / "leaderboards").exists()
    saved = pd.read_csv(tmp_path / "results/claims-theirs.csv", na_filter=False)
    leaky, misprinted = saved.iloc[0], saved.iloc[-1]
    assert leaky["method"].startswith("'=")
    assert leaky[["claim_controls", "claim_baselines", "claim_whole_set"]].tolist() == [
        "",
        "",
        "ram-npps",
    ]
    assert misprinted["arithmetic"] == "impossible"
    assert "control-" in misprinted["claim_controls"]


def test_what_run_measures_is_reproduced_from_the_same_store(paper, tmp_path):
    options = {"out": tmp_path / "results", "jobs": 1}
    ran = bench.run("demo", "control-composition", **options).set_index("predictor")
    own = ran.loc["control-composition"]
    figures = ", ".join(f"{m} = {own[m]:.4f}" for m in ("acc", "sen", "spe", "mcc", "f1", "auc"))
    entry = ENTRY.replace("acc = 0.8", figures) + 'predictor = "Control-Composition"'
    judged = bench.reproduce(claims=paper(entry), predictors=[], **options)
    assert judged["ours"].tolist() == approx(judged["quoted"].tolist(), abs=5e-5)
    assert set(judged["claim_verdict"]) == {"reproduced"}
    assert set(judged["arithmetic"]) == {"possible"}


@pytest.mark.parametrize(
    ("keys", "expected", "tested"),
    [
        ('dataset = "noise.csv"', "impossible", 100),
        ('dataset = "demo"\ntest = "unsplit.csv"', "impossible", 200),
        ('dataset = "unsplit.csv"\nprotocol = "jackknife"', "impossible", 200),
        ('dataset = "unsplit.csv"', "not checked", 200),
        ('dataset = "unsplit.csv"\nprotocol = "holdout"', "not checked", 40),
        ('dataset = "noise.csv"\nprotocol = "cv"\nfolds = 3\npart = "train"', "not checked", 100),
    ],
)
def test_arithmetic_needs_one_known_test_set(paper, trained, tmp_path, keys, expected, tested):
    claims = paper(f"[[quoted]]\n{keys}\nfigures = {{ sen = 0.8030 }}")
    judged = bench.reproduce(claims=claims, predictors=[], out=tmp_path)
    assert judged["arithmetic"].tolist() == [expected]
    assert {trial.split.is_tested.sum() for trial in trained} == {tested}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (ENTRY + 'metod = "x"', "entry 2: unknown key 'metod'. Did you mean method"),
        (ENTRY.replace("acc", "Sn"), "Did you mean sen"),
        (ENTRY.replace("0.8", "800"), "entry 2: acc cannot be 800"),
        (ENTRY.replace("0.8", "true"), "acc must be"),
        (ENTRY.replace("acc = 0.8", ""), "at least one of"),
        (ENTRY.replace("demo", "dmeo"), "Did you mean demo"),
        (ENTRY.replace("demo", "core"), "a group of datasets"),
        (ENTRY.replace("demo", "gone.csv"), r"paper.gone\.csv"),
        (ENTRY + 'predictor = "mosiac"', "Did you mean mosaic"),
        (ENTRY + 'predictor = "json:loads"', "unknown predictor"),
        (ENTRY + 'predictor = "control-position"', "entry 2: .*needs each site's place"),
        (ENTRY + 'predictor = "ram-npps"\nsettings = { tuned = false }', "Did you mean tune"),
        (ENTRY + "settings = { tune = false }", "needs a predictor"),
        (ENTRY + 'protocol = "jacknife"', "Did you mean jackknife"),
        (ENTRY + "folds = 5", "folds needs"),
        (ENTRY + "tolerance = { acc = 2 }", "a fraction"),
        (ENTRY + "tolerance = { acc = nan }", "a fraction"),
        ("[[qouted]]", "Did you mean quoted"),
        ('[[quoted]]\ndataset = "demo"', "figures is missing"),
    ],
)
def test_the_whole_file_is_checked_before_anything_trains(paper, trained, tmp_path, entry, cause):
    with pytest.raises(bench.InputError, match=cause):
        bench.reproduce(claims=paper(ENTRY + entry), predictors=[], out=tmp_path)
    assert not trained


def test_no_input_is_overwritten(paper, trained):
    claims = paper(ENTRY.replace("demo", "claims-theirs.csv"))
    data = claims.with_name("noise.csv").rename(claims.with_name("claims-theirs.csv"))
    before = data.read_bytes()
    with pytest.raises(bench.InputError, match="overwrite an input"):
        bench.reproduce(claims=claims, predictors=[], out=claims.parent)
    assert data.read_bytes() == before


def test_the_papers_report_counts_each_method_on_each_dataset_once(monkeypatch, tmp_path):
    """Simulated windows stand in for the papers' data, and the 5-mer control for their methods."""
    windows, control = simulate(40, 11), BuiltIn.named("control-motif")
    top = {"details": {"top_features": [{"name": "A", "importance": 1.0, "graph": True}]}}

    def load(name, **options):
        return replace(windows.without_parts() if name == "S51" else windows, name=name)

    def evaluate(trials, *options):
        fits = {one: evaluate_here(Trial(one, control)) for one in {t.split for t in trials}}
        return Evaluation(
            {t: replace(fits[t.split], run=fits[t.split].run | top) for t in trials}, []
        )

    monkeypatch.setattr(runs, "load_dataset", load)
    monkeypatch.setattr(runs, "evaluate", evaluate)
    monkeypatch.setattr(Drawing, "save", lambda *_: None)
    judged = bench.reproduce(pages=tmp_path, out=tmp_path)
    page = (tmp_path / "reproduction.md").read_text(encoding="utf-8")
    assert (len(judged), judged.groupby(["dataset", "method"]).ngroups) == (44, 18)
    counts = re.search(r"18 claims\. By our reruns, (.*?)\.", page)[1]
    assert sum(map(int, re.findall(r"\d+", counts))) == 18
    assert "m6AGE on A101: No confusion matrix on 5 positives and 5 negatives" in page
    assert "(quoted 0.9500)" in page
