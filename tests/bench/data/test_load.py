import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from bench.data.cards import CORE, card_names, read_card
from bench.data.demo import simulate
from bench.data.load import load_dataset, load_datasets
from bench.data.source import resolve
from bench.errors import InputError


def fasta(windows):
    return "".join(f">{w.id}|{w.label}\n{w.sequence}\n" for w in windows.itertuples())


def saved(path, windows):
    path.parent.mkdir(exist_ok=True)
    path.write_text(fasta(windows))
    return path


def test_every_card_is_well_formed():
    for card in map(read_card, card_names()):
        assert {"train"} <= set(card.counts) <= {"train", "test"}
        assert card.recipe or set(card.counts) == {file.part for file in card.files}
        for file in card.files:
            assert re.fullmatch("[0-9a-f]{64}", file.sha256)
            assert all(re.fullmatch("https://.*/[0-9a-f]{40}/.*", url) for url in file.urls)


def test_names_expand_and_repeats_go():
    assert resolve(["h41", "CORE", "Demo"]) == ["H41", *(n for n in CORE if n != "H41"), "demo"]
    with pytest.raises(InputError, match="Did you mean A101"):
        load_dataset("A110")
    with pytest.raises(InputError, match=r"cannot read absent\.fa"):
        load_dataset("absent.fa")


def test_demo_is_the_default_and_a_dataset_passes_through():
    demo = load_dataset()
    assert (demo.name, demo.simulated, demo.checksum) == ("demo", True, simulate().checksum)
    assert load_dataset(demo) is demo


def test_a_simulation_has_the_shape_that_was_asked_for():
    dataset = simulate(200, 11, 3, positives=0.2, test=0.1)
    assert dataset.codes.shape == (200, 11)
    assert (dataset.labels.sum(), dataset.is_test.sum()) == (40, 20)
    assert dataset.labels[dataset.is_test].sum() == 4
    assert all(re.fullmatch("[AGU][AG]AC[ACU]", motif) for motif in dataset.motifs)
    assert not simulate(test=0).is_test.any()


@pytest.mark.parametrize(("signal", "low", "high"), [(1, 0.8, 0.95), (0, 0.45, 0.55)])
def test_the_planted_signal_can_be_learnt(signal, low, high):
    dataset = simulate(4000, signal=signal, test=0.5)
    X, y, test = np.eye(4)[dataset.codes].reshape(4000, -1), dataset.labels, dataset.is_test
    scores = LogisticRegression().fit(X[~test], y[~test]).decision_function(X[test])
    assert low < roc_auc_score(y[test], scores) < high


def test_a_card_decides_the_split_and_repeated_headers_become_distinct(add_card):
    text = ">a|1|testing\nAAAGGACUAAA\n>a|0|training\nCCCGGACUCCC\n"
    add_card("toy", {"train": text, "test": text})
    dataset = load_dataset("toy")
    assert dataset.is_test.tolist() == [False, False, True, True]
    assert dataset.windows["id"].tolist()[::2] == ["a|1|testing", "a|1|testing_2"]
    assert (dataset.defects, dataset.settings) == (("Lopsided.",), {"m6age": {"neighbours": 5}})


def test_files_get_distinct_names_and_never_a_built_in_one(tmp_path):
    windows = simulate(10).windows
    paths = [saved(tmp_path / name, windows) for name in ("a/x.fa", "b/x.fa", "a/h41.fa")]
    loaded = load_datasets([*paths, str(tmp_path / "a/../a/x.fa")])
    assert [dataset.name for dataset in loaded] == ["x", "x_2", "h41-file"]
    with pytest.raises(InputError, match="one dataset"):
        load_dataset(paths)


def test_a_file_for_each_class(tmp_path):
    (tmp_path / "p.txt").write_text("UAAAGGACUAAAU\n")
    (tmp_path / "n.txt").write_text("CCCGGACUCCC\nGGGGGACUGGG\n")
    dataset = load_dataset(pos=tmp_path / "p.txt", neg=tmp_path / "n.txt")
    assert (dataset.name, dataset.labels.tolist()) == ("p+n", [1, 0, 0])
    assert dataset.windows["sequence"][0] == "AAAGGACUAAA"
    assert dataset.windows["id"].is_unique
    assert dataset.notes == ("p was centre-cropped from 13 to 11 nt.",)
    with pytest.raises(InputError, match="go together"):
        load_dataset(pos=tmp_path / "p.txt")


def test_one_class_and_swapped_files_are_refused(tmp_path):
    windows = simulate(10).windows
    pos, neg = (saved(tmp_path / f"{c}.fa", windows[windows["label"] == c]) for c in (1, 0))
    with pytest.raises(InputError, match="one class only: all 5 windows are positive"):
        load_dataset(pos)
    assert load_dataset(pos=pos, neg=neg).notes == ()
    with pytest.raises(InputError, match="swapped"):
        load_dataset(pos=neg, neg=pos)


def test_a_test_file_is_cropped_and_keeps_its_overlap(tmp_path):
    windows = simulate(10, 21).windows
    longer = windows.assign(sequence="GG" + windows["sequence"] + "CC")
    dataset = load_dataset(saved(tmp_path / "a.fa", windows), test=saved(tmp_path / "b.fa", longer))
    assert dataset.name == "a-tested-on-b"
    assert dataset.is_test.tolist() == [False] * 10 + [True] * 10
    assert dataset.windows["sequence"].tolist() == windows["sequence"].tolist() * 2
    assert dataset.notes == ("b was centre-cropped from 25 to 21 nt.",)


def test_a_published_test_part_is_not_trained_on_beside_a_test_file(tmp_path):
    demo = simulate()
    dataset = load_dataset("demo", test=saved(tmp_path / "t.fa", demo.windows[demo.is_test]))
    assert dataset.simulated
    assert dataset.windows["sequence"].is_unique


def test_overlap_with_a_built_in_test_set_is_removed_or_refused(add_card, tmp_path):
    windows = simulate(20, 21).windows.sort_values("label")
    add_card("toy", {"train": fasta(windows)})
    some = saved(tmp_path / "some.fa", windows.iloc[8:13])
    dataset = load_dataset(some, test="toy")
    assert (len(dataset), dataset.is_test.sum()) == (20, 15)
    assert "3 of 10 positives and 2 of 10 negatives" in dataset.notes[-1]
    with pytest.raises(InputError, match="10 of 10 positives and 2 of 10 negatives"):
        load_dataset(saved(tmp_path / "most.fa", windows.iloc[8:]), test="toy")


def test_loading_and_splitting_import_nothing_heavy():
    code = (
        "import sys; from bench.data import load, splits; splits.split(load.load_dataset(), 'cv');"
        "print({'sklearn', 'scipy', 'numba', 'matplotlib', 'requests'} & set(sys.modules))"
    )
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"
