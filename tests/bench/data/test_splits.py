from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.data.demo import simulate
from bench.data.load import load_dataset
from bench.data.protocols import PROTOCOLS
from bench.data.splits import split
from bench.errors import InputError


def test_the_default_is_the_datasets_own_split_else_ten_folds():
    demo = simulate()
    own = split(demo)
    assert (own.protocol.name, own.count) == ("holdout", 1)
    assert own.fold_of.tolist() == [0 if part == "test" else -1 for part in demo.windows["part"]]
    default = split(simulate(test=0))
    assert (default.protocol.name, default.count) == ("cv", 10)


def test_holdout_without_a_test_part_takes_a_fifth_of_each_class():
    dataset = simulate(500, positives=0.2, test=0)
    tested = split(dataset, "HoldOut").fold_of == 0
    assert np.bincount(dataset.labels[tested]).tolist() == [80, 20]


def test_the_jackknife_tests_each_window_alone():
    assert split(simulate(12), "jackknife").fold_of.tolist() == list(range(12))


@given(
    st.integers(50, 120), st.integers(2, 10), st.integers(0, 9), st.sampled_from(["cv", "grouped"])
)
def test_folds_are_stratified(windows, folds, seed, protocol):
    dataset = simulate(windows, positives=0.3)
    counts = pd.crosstab(split(dataset, protocol, folds, seed).fold_of, dataset.labels)
    assert counts.index.tolist() == list(range(folds))
    assert (counts.max() - counts.min()).max() <= 1


@pytest.mark.parametrize("protocol", ["holdout", "cv", "grouped"])
def test_the_seed_decides_the_folds(protocol):
    first, again, other = (split(simulate(test=0), protocol, seed=s).fold_of for s in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_shifted_copies_stay_in_one_fold():
    long = simulate(60, 61).windows
    shifted = [long.assign(sequence=long["sequence"].str[s : s + 41]) for s in (0, 7, 20)]
    dataset = replace(simulate(), windows=pd.concat(shifted).assign(id=range(180)))
    assert not np.ptp(split(dataset, "grouped").fold_of.reshape(3, 60), axis=0).any()
    assert np.ptp(split(dataset, "cv").fold_of.reshape(3, 60), axis=0).any()


def test_refusals():
    small = simulate(8, test=0)
    with pytest.raises(InputError, match=r"too few windows for 10 folds.*4 positive"):
        split(small)
    with pytest.raises(InputError, match="80/20"):
        split(small, "holdout")
    with pytest.raises(InputError, match="Did you mean grouped"):
        split(small, "groupd")
    parts = np.where(small.labels == 1, "test", "train")
    with pytest.raises(InputError, match="training part: 0 positive"):
        split(replace(small, windows=small.windows.assign(part=parts)))
    alike = small.windows["sequence"].where(small.labels == 0, "ACGU" * 10 + "A")
    with pytest.raises(InputError, match="positives lie in 1 and its negatives in 4"):
        split(replace(small, windows=small.windows.assign(sequence=alike)), "grouped", 2)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_copies_and_genes_stay_on_one_side(protocol):
    windows = simulate(80, 21, test=0).windows
    copies = pd.concat([windows] * 3).assign(id=range(240))
    genes = windows.assign(gene=[f"g{row // 2}" for row in range(80)])
    for table, column in ((copies, "sequence"), (genes, "gene")):
        fold_of = split(load_dataset(table), protocol, 3).fold_of
        assert table.assign(fold=fold_of).groupby(column)["fold"].nunique().max() == 1


def test_a_credit_does_not_make_a_dataset_built_in():
    demo = load_dataset("demo")
    twice = pd.concat([demo.windows] * 2).assign(id=range(1200), part="train")
    edited = replace(demo, windows=twice, credit="Someone 2020")
    assert demo.built_in and not edited.built_in
    assert split(edited).description["tested_also_in_training"] == 0


@pytest.mark.parametrize("protocol", ["cv", "grouped", "jackknife"])
def test_a_separate_test_set_is_never_pooled(protocol):
    dataset = load_dataset(simulate(seed=1), test=simulate(seed=2))
    assert split(dataset).is_tested.sum() == 600
    with pytest.raises(InputError, match="separate test set"):
        split(dataset, protocol)


def test_the_tested_genes_leave_the_training_data():
    def with_genes(seed, first):
        genes = [f"g{first + row // 10}" for row in range(100)]
        return simulate(100, 21, seed, test=0).windows.assign(gene=genes)

    dataset = load_dataset(with_genes(1, 0), test=with_genes(2, 7))
    assert set(dataset.genes[~dataset.is_test]) == {f"g{number}" for number in range(7)}
    assert dataset.is_test.sum() == 100


@pytest.mark.parametrize("lacking", [0, 1])
def test_a_tested_transcript_leaves_training_if_only_one_side_names_genes(lacking):
    def table(seed, first):
        numbers = pd.Series(first + np.arange(40) // 4).astype(str)
        windows = simulate(40, 21, seed, test=0).windows
        return windows.assign(transcript="t" + numbers, gene="g" + numbers)

    sides = [table(1, 0), table(2, 7)]
    del sides[lacking]["gene"]
    windows = load_dataset(sides[0], test=sides[1]).windows
    assert set(windows.query("part == 'train'")["transcript"]) == {f"t{n}" for n in range(7)}


def test_a_test_set_without_genes_is_not_said_to_share_none():
    training = simulate(40, 21, test=0).windows.assign(gene=lambda table: table["id"])
    (said,) = split(load_dataset(training, test=simulate(30, 21, 1, test=0))).description["notes"]
    assert said.startswith("No gene is known for 30 windows")


def test_a_transcript_stays_together_if_only_its_sites_name_the_gene():
    windows = simulate(80, 21, test=0).windows
    windows["transcript"] = "t" + (windows.index // 4).astype(str)
    windows["gene"] = ("g" + windows["transcript"]).where(windows["label"] == 1, "")
    folds = pd.Series(split(load_dataset(windows), folds=4).fold_of)
    assert folds.groupby(windows["transcript"]).nunique().max() == 1


@pytest.mark.parametrize("heading", ["gene_id", "Gene name", "transcript_id"])
def test_genes_stay_together_under_other_programs_headings(heading):
    windows = simulate(80, 21, test=0).windows[["sequence", "label"]]
    names = ("g" + (windows.index // 4).astype(str)).where(windows.index < 60, ".")
    folds = pd.Series(split(load_dataset(windows.assign(**{heading: names})), folds=4).fold_of)
    assert folds[:60].groupby(names[:60]).nunique().max() == 1
    assert folds[60:].nunique() > 1
