import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

import bench
from bench.data.demo import simulate

OURS = '[predictors.Ours]\nuse = "study_method:model"\n'
TUNED = OURS + "tune = { countvectorizer__ngram_range = [[1, 1], [2, 2]] }\n"
CONTROL = "[predictors.control-composition]\n"


def test_a_seed_gives_the_fits_and_the_figures_of_run(study, fits, folder):
    ran = bench.run(folder / "c.csv", "control-composition", folds=3, seed=4, out=folder / "out")
    fits.clear()
    rows = study(
        'datasets = ["c.csv"]\nseeds = [4]\nfolds = 3\n[predictors.X]\nuse = "control-composition"'
    )
    assert not fits
    columns = ["auc", "auc_low", "mcc", "seed"]
    pd.testing.assert_frame_equal(rows[columns], ran[columns])


def test_a_new_seed_trains_that_seed_and_own_estimators_are_refitted_unless_resumed(study, fits):
    def trained(seeds, **options):
        fits.clear()
        study(f'datasets = ["a.csv"]\nseeds = {seeds}\n{OURS}{CONTROL}', **options)
        return sorted((task.entrant.name, task.entrant.seed) for task in fits)

    assert trained([0]) == [("Ours", 0), ("control-composition", 0)]
    assert trained([0, 1]) == [("Ours", 0), ("Ours", 1), ("control-composition", 1)]
    assert trained([0, 1], resume=True) == []


def test_resuming_follows_the_stored_fits_and_the_file(study, fits, folder):
    text = f'datasets = ["a.csv"]\n{OURS}{CONTROL}'
    first = study(text)
    pd.testing.assert_frame_equal(study(text, resume=True), first)
    turned = study(f'reference = "control-composition"\n{text}', resume=True)
    assert turned["reference_gap"][0] == -first["reference_gap"][1]
    for file in (folder / "out").glob("tasks/*/0.json"):
        file.unlink()
    fits.clear()
    study(f'reference = "control-composition"\n{text}', resume=True)
    assert len(fits) == 2


def test_the_page_gives_means_deviations_gaps_and_what_varied(study, folder):
    rows = study(
        f'datasets = ["a.csv", "c.csv"]\nseeds = [0, 1, 2]\nfolds = 2\n{OURS}{CONTROL}'
        "[predictors.control-motif]\nseeds = [1]"
    )
    assert len(pd.read_csv(folder / "out/results.csv")) == len(rows) == 2 * (3 + 3 + 1)
    aucs = rows.pivot(index=["dataset", "seed"], columns="predictor", values="auc").loc["c"]
    page = (folder / "out/study.md").read_text()
    on_a, on_c = page.split("\n## a\n")[1].split("\n## c\n")
    assert "change only the fit" in on_a and "changes both the split and the fit" in on_c
    cells = {row[0][2:]: row[1:] for line in on_c.splitlines()[::-1] if (row := line.split(" | "))}
    assert cells["Ours"][0].startswith(f"**{np.mean(aucs['Ours']):.3f} (")
    assert cells["Ours"][1:4] == ["3", f"{np.std(aucs['Ours'], ddof=1):.3f}", "reference"]
    gap = aucs["control-motif"][1] - aucs["Ours"][1]
    assert cells["control-motif"][1:3] == ["1", "–"]
    assert cells["control-motif"][3].startswith(f"{gap:+.3f} (")
    assert "too few datasets (2)" in page and "separate evidence" not in page
    assert f"m6a-bench {bench.__version__}" in page and f"numpy {np.__version__}" in page


def test_tuning_never_sees_the_test_labels(study, folder):
    def scores(windows):
        windows.to_csv(folder / "x.csv", index=False)
        return study(f'datasets = ["x.csv"]\n{TUNED}').iloc[0]

    windows = simulate(1200, 21, test=0.5, signal=2).windows
    straight = scores(windows)
    flipped = scores(windows.assign(label=windows["label"] ^ (windows["part"] == "test")))
    assert straight["tuned"] == flipped["tuned"] == '[{"countvectorizer__ngram_range": [2, 2]}]'
    first, second = (
        pd.read_json(file)["content"]["outcome"]["score"]
        for file in (folder / "out").glob("tasks/*/0.json")
    )
    assert first == second and straight["auc"] > 0.7
    permuted = scores(windows.assign(label=np.random.default_rng(0).permutation(windows["label"])))
    assert permuted["auc_low"] < 0.5 < permuted["auc_high"]


def test_score_files_and_saved_models_enter_once_and_where_they_belong(study, folder, model_path):
    for name in "ab":
        tested = pd.read_csv(folder / f"{name}.csv").query("part == 'test'")
        tested.assign(score=tested["label"]).to_csv(folder / f"scores-{name}.csv", index=False)
    shutil.copy(model_path, folder / "saved.m6a")
    rows = study(
        f'datasets = ["a.csv", "b.csv"]\nseeds = [3, 4]\n{CONTROL}'
        '[predictors.Theirs]\nscores = "scores-{dataset}.csv"\nthreshold = 0.5\n'
        '[predictors.Saved]\nuse = "saved.m6a"\ndatasets = ["b.csv"]\nseeds = [3, 4]'
    ).query("kind != 'built-in'")
    assert rows[["dataset", "predictor", "seed"]].to_numpy().tolist() == [
        ["a", "Theirs", 3],
        ["b", "Theirs", 3],
        ["b", "Saved", 3],
    ]
    assert rows["mcc"].tolist()[:2] == pytest.approx([1, 1])


def test_datasets_that_share_windows_are_pointed_out(study, folder):
    cropped = pd.read_csv(folder / "a.csv")[:100]
    cropped.assign(sequence=cropped["sequence"].str[1:-1]).to_csv(folder / "x.csv", index=False)
    study(f'datasets = ["a.csv", "b.csv", "x.csv"]\n{CONTROL}')
    page = (folder / "out/study.md").read_text()
    assert page.count("separate evidence") == 1 and "a and x share 100 windows of 19 nt" in page


def test_copies_across_a_given_split_are_counted(study, folder):
    windows = pd.read_csv(folder / "a.csv")
    copies = windows.query("part == 'train'")[:13].assign(part="test")
    pd.concat([windows, copies]).to_csv(folder / "x.csv", index=False)
    rows = study(f'datasets = ["x.csv"]\n{OURS}[learning_curve]\nshares = [1]')
    fair = rows["auc_without_copies"].item()
    for file in ("study.md", "study.tex"):
        page = (folder / "out" / file).read_text()
        assert f"\nOurs has an AUC of {fair:.3f} without the 13 of 93 test windows" in page
        assert "On x, some test windows also occur in training" in page
        assert "Up to 13 test windows also occur in training" in page
    for file in ("results.csv", "learning-curve.csv"):
        assert pd.read_csv(folder / "out" / file)["tested_also_in_training"].tolist() == [13]


def test_seeds_that_test_no_copy_count_in_the_auc_without_copies(study, folder, add_card):
    windows = simulate(100, 11, test=0).windows
    windows = pd.concat([windows, windows[:2]], ignore_index=True)
    fasta = [
        f">{'pos' if w.label else 'neg'}{w.Index}\n{w.sequence}\n" for w in windows.itertuples()
    ]
    add_card("twins", {"train": "".join(fasta)})
    rows = study(f'datasets = ["twins"]\nprotocol = "holdout"\nseeds = [0, 1, 2, 3, 4]\n{CONTROL}')
    assert 0 < rows["auc_without_copies"].count() < 5
    fair = rows["auc_without_copies"].fillna(rows["auc"]).mean()
    assert f"has an AUC of {fair:.3f} without the 0 to" in (folder / "out/study.md").read_text()


def test_a_study_says_when_its_intervals_rest_on_too_few_windows(study, folder):
    pd.read_csv(folder / "a.csv").groupby(["part", "label"]).head(5).to_csv(folder / "x.csv")
    study(f'datasets = ["x.csv"]\n{CONTROL}')
    assert "With only 5 non-sites tested" in (folder / "out/study.md").read_text()


def test_names_that_differ_in_case_alone_are_refused(study):
    with pytest.raises(bench.InputError, match="two entries are called OURS"):
        study(f'datasets = ["a.csv"]\n{OURS}{OURS.replace("Ours", "OURS")}')


@pytest.fixture
def long_run(monkeypatch):
    monkeypatch.setattr("bench.running.runner.LONG_RUN", 0)


@pytest.mark.usefixtures("long_run")
@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (CONTROL + 'set = { imbalance = "smoet" }', "not 'smoet'"),
        (CONTROL + 'tune = { imbalance = ["none", "weights", "smoet"] }', "not 'smoet'"),
        (OURS + 'set = { countvectorizer__analyzer = "cahr" }', "Got 'cahr'"),
    ],
)
def test_a_bad_value_is_refused_before_any_other_entry_is_fitted(study, fits, entry, message):
    with pytest.raises(bench.InputError, match=f"cannot be fitted on a: .*{message}"):
        study(f'datasets = ["a.csv"]\n[predictors.mosaic]\n{entry}')
    assert "mosaic" not in {task.entrant.name for task in fits}
    assert [len(task.split.dataset) for task in fits][-2:] == [42, 160]


@pytest.mark.usefixtures("long_run")
def test_a_value_that_only_needs_many_windows_is_not_refused(study):
    rows = study(f'datasets = ["a.csv"]\n{OURS}set = {{ countvectorizer__min_df = 50 }}')
    assert rows["auc"].item() > 0.5


def test_a_failure_is_named_and_the_others_finish(study, folder):
    with (folder / "study_method.py").open("a") as file:
        file.write("model.set_params(multinomialnb__alpha=-1)")
    with pytest.raises(bench.PredictorError, match="Ours"):
        study(
            f'datasets = ["a.csv", "b.csv"]\n{OURS}{CONTROL}'
            "[transfer]\n[learning_curve]\nshares = [0.5]"
        )
    assert set(pd.read_csv(folder / "out/results.csv")["predictor"]) == {"control-composition"}
    assert "This study is incomplete" in (folder / "out/study.md").read_text()


def test_a_dropped_section_leaves_nothing_and_a_users_file_is_never_replaced(study, folder):
    study(f'datasets = ["a.csv", "b.csv"]\n{CONTROL}[transfer]')
    assert (folder / "out/transfer.csv").exists()
    study(f'datasets = ["a.csv", "b.csv"]\n{CONTROL}')
    assert not (folder / "out/transfer.csv").exists()
    shutil.copy(folder / "a.csv", folder / "results.csv")
    with pytest.raises(bench.InputError, match="would overwrite an input"):
        study(f'datasets = ["results.csv"]\n{CONTROL}', out=folder)
    with pytest.raises(bench.InputError, match="not written by a study"):
        study(f'datasets = ["a.csv"]\n{CONTROL}', out=folder)


def test_a_cluster_and_another_folder_give_the_same_files_which_compile(command, folder):
    (folder / "study.toml").write_text(
        'datasets = ["a.csv"]\ntitle = "α & β_1"\n[predictors."Müller 5% $"]\n'  # noqa: RUF001
        'use = "control-composition"\n[learning_curve]\nshares = [0.5, 1]\n[substitutions]',
        encoding="utf-8",
    )
    assert command("study", folder / "study.toml", "--out", "here", "--jobs", 1)[0] == 0
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, dashboard_address=None
    ) as cluster:
        status, page, _ = command(
            *("study", folder / "study.toml", "--pages", "there"),
            *("--scheduler", cluster.scheduler_address),
        )
    here, there = (
        {f.name: f.read_bytes() for f in (folder.parent / place).glob("study*/*")}
        for place in ("here", "there")
    )
    assert len(here) == 4 * 3 and here == there
    assert (status, page) == (0, (folder.parent / "here/study.md").read_text("utf-8"))
    if shutil.which("pdflatex"):
        subprocess.run(["pdflatex", "-halt-on-error", "study.tex"], cwd="there", check=True)
