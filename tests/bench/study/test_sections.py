import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import bench
from bench.data.demo import simulate
from bench.data.splits import split
from bench.study.learning_curve import restricted

OURS = '[predictors.Ours]\nuse = "study_method:model"\n'
DATA = simulate(300, 11, positives=0.4)


def fitted(windows):
    model = make_pipeline(CountVectorizer(analyzer="char", ngram_range=(2, 2)), MultinomialNB())
    model.fit(windows["sequence"], windows["label"])
    return lambda sequences: model.predict_proba(sequences)[:, 1]


def test_transfer_fits_each_row_once_without_any_tested_window_or_gene(study, folder):
    a, b = (pd.read_csv(folder / f"{name}.csv") for name in "ab")
    a["gene"], b["gene"] = "a" + a["id"], "b" + b["id"]
    b["sequence"] = b["sequence"].str[2:-2]
    trained, tested = a.index[a["part"] == "train"], b.index[b["part"] == "test"]
    b.loc[tested[:7], "sequence"] = a.loc[trained[:7], "sequence"].str[2:-2].to_numpy()
    b.loc[tested[7:10], "gene"] = a.loc[trained[7:10], "gene"].to_numpy()
    a.to_csv(folder / "a.csv", index=False)
    b.to_csv(folder / "b.csv", index=False)
    study(f'datasets = ["a.csv"]\n{OURS}[transfer]\ndatasets = ["a.csv", "b.csv"]')

    a["sequence"] = a["sequence"].str[2:-2]
    models = {"a": fitted(a.loc[trained[10:]]), "b": fitted(b[b["part"] == "train"])}
    tests = {"a": a[a["part"] == "test"], "b": b.loc[tested]}
    cells = pd.read_csv(folder / "out/transfer.csv")
    assert cells["removed"].tolist() == [10, 10, 0, 0]
    for cell in cells.itertuples():
        test = tests[cell.tested_on]
        expected = roc_auc_score(test["label"], models[cell.trained_on](test["sequence"]))
        assert cell.auc == pytest.approx(expected, abs=1e-6)


def test_an_entrys_own_datasets_hold_in_every_section(study, folder):
    text = f'datasets = ["a.csv", "b.csv"]\n{OURS}datasets = ["b.csv"]\n'
    study(f"{text}[transfer]")
    assert pd.read_csv(folder / "out/transfer.csv")["trained_on"].tolist() == ["b", "b"]
    with pytest.raises(bench.InputError, match="Ours is limited to datasets"):
        study(f'{text}[learning_curve]\ndatasets = ["a.csv"]')


def test_the_learning_curve_ends_at_the_main_result_without_fitting_it_again(study, fits, folder):
    rows = study(f'datasets = ["a.csv"]\n{OURS}[learning_curve]\nshares = [1, 0.25]')
    curve = pd.read_csv(folder / "out/learning-curve.csv")
    assert sorted(len(task.split.training_rows(0)) for task in fits) == [20, 80]
    assert curve[["trained", "n"]].to_numpy().tolist() == [[20, 80], [80, 80]]
    assert curve["auc"][1] == pytest.approx(rows["auc"][0], abs=1e-6)


@given(st.sampled_from(["cv", "holdout"]), st.integers(0, 99), st.floats(0.2, 0.9))
def test_shares_are_nested_and_keep_the_classes_and_the_test_windows(protocol, seed, share):
    whole = split(DATA, protocol, 3, seed)
    small, large = restricted(whole, share / 2), restricted(whole, share)
    for fold in range(whole.count):
        rows = [one.training_rows(fold) for one in (small, large, whole)]
        assert set(rows[0]) < set(rows[1]) < set(rows[2])
        counts = [np.bincount(DATA.labels[one]) for one in rows]
        assert counts[1] == pytest.approx(share * counts[2], abs=1)
        assert (small.test_rows(fold) == whole.test_rows(fold)).all()


def test_the_substitution_map_is_the_mean_change_over_the_test_sites(study, folder):
    study(f'datasets = ["a.csv"]\nseeds = [0, 1]\n{OURS}[substitutions]')
    found = pd.read_csv(folder / "out/substitutions.csv").set_index("position")
    windows = pd.read_csv(folder / "a.csv")
    score = fitted(windows[windows["part"] == "train"])
    sites = windows.query("part == 'test' and label == 1")["sequence"]
    for position, base in ((-10, "A"), (0, "A"), (4, "G")):
        changed = sites.str.slice_replace(10 + position, 11 + position, base)
        expected = np.mean(score(changed) - score(sites))
        assert found.loc[position, base] == pytest.approx(expected, abs=1e-6)
