"""The datasets built from real site lists, against counts that another program made."""

import pandas as pd
import pytest

import bench
from bench.data.building.placing import place
from bench.data.building.site_lists import Thresholds
from bench.data.built_in import read_reference, read_sites_of
from bench.data.cards import GROUPS, read_card
from bench.data.fetch import fetch

DRACH_SITES = {"sacseq": 54_800, "glori": 18_700, "nanopore-hepg2": 18_900, "m6ace": 8_000}
PLACE = ["transcript", "position"]


def about(count):
    return pytest.approx(count, rel=0.03)


@pytest.fixture(scope="module")
def candidates():
    return bench.load_dataset("human-transcripts").windows.drop(columns="sequence")


def test_counts_before_matching():
    lists = [read_sites_of(name, Thresholds()) for name in DRACH_SITES]
    placed = place(lists, read_reference("human-refseq"))
    assert len(placed[0].sites.transcripts) == about(13_916)
    assert [len(one.sites) for one in placed] == about(list(DRACH_SITES.values()))


def test_counts_of_all_candidates(candidates):
    expected = {"train": [556_947, 58_565, 7_060], "test": [115_884, 12_653, 1_485]}
    for part, rows in candidates.groupby("part"):
        assert [len(rows), rows["label"].sum(), rows["gene"].nunique()] == about(expected[part])
    assert set(candidates.query("part == 'test'")["chromosome"]) == {"chr1", "chr8", "chr9"}
    assert candidates.groupby("gene")["part"].nunique().max() == 1

    plant = bench.load_dataset("a101-transcripts")
    assert [len(plant), plant.labels.sum(), len(set(plant.genes))] == about([8_672, 326, 318])
    assert pd.Series(plant.motifs).str.fullmatch("[AG][AG]AC[ACU]").all()


@pytest.mark.parametrize("name", GROUPS["single-base"])
def test_matched_pairs(name, candidates):
    dataset = bench.load_dataset(name)
    windows = dataset.windows.assign(motif=dataset.motifs)
    assert (windows.groupby(["transcript", "motif"])["label"].mean() == 0.5).all()
    # A negative is in none of the four lists, and a gene is on one side in every human dataset.
    both = windows.merge(candidates, on=[*PLACE, "label", "part"])
    assert len(both) == len(windows)
    assert bench.audit(dataset).set_index("check")["value"]["central-motif"] == 0.5


@pytest.mark.parametrize(
    ("shift", "cause"), [(1, "1 is taken from"), (-1, "1 is added to"), (137, "another assembly")]
)
def test_a_moved_bed_is_refused_with_the_cause(shift, cause, tmp_path):
    name = "nanopore-hepg2"
    bed = pd.read_csv(fetch(name, read_card(name).files[0]), sep="\t", header=None)
    bed[[1, 2]] += shift
    bed.to_csv(tmp_path / "moved.bed", sep="\t", header=False, index=False)
    with pytest.raises(bench.InputError, match=cause):
        bench.build(tmp_path / "moved.bed", transcripts="human-refseq")
