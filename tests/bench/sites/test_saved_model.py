import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import bench
from bench.data.dataset import Dataset
from bench.data.demo import simulate
from bench.data.splits import split
from bench.sites.saved_model import SavedModel, any_entrant


def remark(model, table):
    return SavedModel.of(model).facts(split(Dataset("other", table), "cv", 2))["remark"]


def test_a_saved_model_enters_unrefitted_and_its_overlap_is_counted(command, model_path):
    trained_on = simulate(400, 21, signal=2).windows.query("part == 'train'")
    table = simulate(100, 25, seed=4, signal=2, test=0.5).windows
    copied = table.index[table["part"] == "test"][:7]
    table.loc[copied, "sequence"] = ("CC" + trained_on["sequence"][:7] + "GG").to_numpy()
    table.to_csv("other.csv", index=False)
    run = "run", "--dataset", "other.csv", "--predictor", model_path, "--jobs", 1
    status, out, err = command(*run)
    assert status == 0, err
    assert "Of the 50 test windows, 7 are among its training windows" in " ".join(out.split())

    tested = table.query("part == 'test'")
    expected = roc_auc_score(tested["label"], bench.predict(model_path, tested)["score"])
    board = bench.leaderboard().set_index("predictor")
    assert board.loc["saved.m6a", "auc"] == pytest.approx(expected, abs=1e-4)


def test_overlap_is_counted_by_gene_where_both_sides_name_genes():
    def with_genes(seed, genes):
        return simulate(80, 11, seed, test=0).windows.assign(gene=np.resize(genes, 80).astype(str))

    model = bench.train(Dataset("mine", with_genes(0, range(10))), "control-motif")
    assert "80 test windows, 16 lie in genes" in remark(model, with_genes(1, range(8, 18)))
    assert "80 test windows, 0 are among" in remark(model, simulate(80, 11, 1, test=0).windows)
    model.provenance.window_hashes.clear()  # as in a model of a large dataset
    assert "could not be counted" in remark(model, simulate(80, 11, 1, test=0).windows)


def test_windows_that_are_too_short_are_refused_before_any_work(model_path, tmp_path):
    with pytest.raises(bench.InputError, match="needs windows of 21 nt"):
        bench.run(simulate(80, 11), bench.load_model(model_path), out=tmp_path)


def test_a_python_file_is_not_taken_for_a_damaged_model():
    with pytest.raises(bench.InputError, match="as in my_method:model"):
        any_entrant("my_method.py")
