from dataclasses import replace

import numpy as np
import pytest

import bench
from bench.data.dataset import Dataset
from bench.data.demo import simulate

WINDOWS = simulate(20, 11).windows


def test_a_dataset_cannot_change():
    given = WINDOWS.copy()
    dataset = Dataset("mine", given)
    checksum, handed_out = dataset.checksum, dataset.windows
    for table in (given, handed_out):
        table.loc[:, "label"] = 1 - table["label"]
    assert dataset.windows.equals(WINDOWS) and dataset.checksum == checksum
    assert dataset.labels.tolist() == WINDOWS["label"].tolist()
    for array in (dataset.labels, dataset.codes, dataset.is_test):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0

    edited = bench.load_dataset(handed_out)
    assert (edited.labels == 1 - dataset.labels).all() and edited.checksum != checksum


def test_every_column_is_hashed():
    table = WINDOWS.assign(gene="g", exon_length=100.0, level=0.5)
    edits = {"id": "x", "sequence": "A" * 11, "gene": "h", "exon_length": np.nan, "level": 0.6}
    edits |= {
        "label": 1 - table["label"][0],
        "part": ({"train", "test"} - {table["part"][0]}).pop(),
    }
    checksums = {Dataset("a", table).checksum, Dataset("b", table.copy()).checksum}
    assert len(checksums) == 1
    for column, value in edits.items():
        edited = table.copy()
        edited.loc[0, column] = value
        checksums.add(Dataset("a", edited).checksum)
    assert len(checksums) == 1 + len(edits)


def test_plain_windows_keep_the_checksum_of_release_0_1():
    assert simulate().checksum == "aa91dc91f255b7788720"


def test_outcomes_and_genes_are_not_context():
    dataset = Dataset("mine", WINDOWS.assign(gene="g", level=0.5, coverage=9, exon_length=100))
    assert not {"gene", "level", "coverage"} & set(dataset.context)
    assert dataset.context["exon_length"].eq(100).all()
    assert Dataset("mine", WINDOWS.assign(level=0.5)).context is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "same"}, "ids must differ"),
        ({"label": 2}, "label is 1 or 0"),
        ({"part": "val"}, "part is train or test"),
        ({"sequence": "ACGUACGUACGU"}, "no central base"),
        ({"sequence": "ACGUACGUAC!"}, "not a base"),
    ],
)
def test_a_faulty_table_is_refused(change, message):
    with pytest.raises(bench.InputError, match=message):
        replace(simulate(20, 11), windows=WINDOWS.assign(**change))
