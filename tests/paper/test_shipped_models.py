"""What the models in the package say of themselves is true."""

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import bench
from bench.data.built_in import read_reference_of
from bench.data.splits import split
from bench.reference import Transcript
from bench.sites.scanning import Scan

VIEWS = {
    "exons": lambda transcript: transcript,
    "mrna": lambda transcript: Transcript.bare(transcript.name, transcript.sequence),
    "none": lambda transcript: transcript.at_level("none"),
}


@pytest.fixture(scope="module")
def test_chromosomes():
    """Their candidates with the annotation's regions, and their transcripts."""
    dataset = bench.load_dataset("human-transcripts")
    table = dataset.subset(dataset.is_test).windows.drop(columns="sequence")
    table["region"] = "cds"
    table.loc[table["from_start_codon"] < 0, "region"] = "5utr"
    table.loc[table["from_stop_codon"] > 2, "region"] = "3utr"
    names = set(table["transcript"])
    return table, [one for one in read_reference_of(dataset.name).read() if one.name in names]


def scanned(model, test_chromosomes, level):
    known, transcripts = test_chromosomes
    sites = Scan(model).score([VIEWS[level](one) for one in transcripts])
    sites = sites.loc[sites["context"] == level, ["transcript", "position", "score", "call"]]
    found = known.merge(sites, on=["transcript", "position"])
    assert len(found) == len(sites) > 0.9 * len(known)
    return found


@pytest.mark.parametrize("level", VIEWS)
def test_the_human_statement_holds_on_the_test_chromosomes(test_chromosomes, level):
    model = bench.load_model(species="human")
    assert not set(model.provenance.genes) & set(test_chromosomes[0]["gene"])
    sites = scanned(model, test_chromosomes, level)
    false_calls = sites.query("label == 0").groupby("region")["call"].mean()
    assert len(false_calls) == 3 and false_calls.max() <= 0.12
    found = sites.query("label == 1")["call"].mean()
    assert found == pytest.approx(model.calibrations[level].sensitivity(0.9), abs=0.03)


def test_with_exons_the_calls_find_most_sites_and_avoid_junctions(test_chromosomes):
    sites = scanned(bench.load_model(species="human"), test_chromosomes, "exons")
    assert sites.query("label == 1")["call"].mean() >= 0.7
    to_junction = sites.query("call == 1")[["to_previous_junction", "to_next_junction"]].min(axis=1)
    assert (to_junction <= 100).mean() <= 0.2


def test_arabidopsis_cross_validated_by_gene():
    """Each fold is judged by a model that was fitted and calibrated without it."""
    dataset = bench.load_dataset("a101-transcripts")
    folds, parts = split(dataset, "cv", 5), []
    for fold in range(folds.count):
        model = bench.train(dataset.subset(folds.training_rows(fold)))
        tested = dataset.subset(folds.test_rows(fold)).windows
        parts.append(tested.join(bench.predict(model, tested)[["score", "call", "context"]]))
    sites = pd.concat(parts).query("context == 'mrna'")
    assert roc_auc_score(sites["label"], sites["score"]) >= 0.965
    assert sites.query("label == 1")["call"].mean() >= 0.4
    assert sites.query("from_start_codon < 0")["call"].mean() < 0.02
    assert sites.query("from_stop_codon > 2 and label == 0")["call"].mean() <= 0.12
