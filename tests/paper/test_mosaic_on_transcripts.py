"""The figures of docs/mosaic.md, from the shipped models and from training them again."""

from functools import cache

import numpy as np
import pytest

import bench
from bench.data.built_in import read_reference_of
from bench.reference import Sites, Transcript
from bench.scoring.metrics import measure
from predictors import create
from predictors.context import InContext

# AUC, AUPRC and matched AUC on the human test chromosomes.
SHIPPED = {
    "exons": (0.933, 0.652, 0.867),
    "mrna": (0.892, 0.537, 0.795),
    "none": (0.863, 0.431, 0.731),
}
# Another processor rounds differently, which acts like another seed.
MEAN_OF_SIX_SEEDS = {
    "exons": (0.933, 0.654, 0.866),
    "mrna": (0.891, 0.538, 0.792),
    "none": (0.864, 0.432, 0.733),
}
TOLERANCES = (0.003, 0.01, 0.006)


@cache
def retrained(species):
    return bench.train(species=species)


@pytest.fixture(scope="module")
def human():
    return bench.load_dataset("human-transcripts")


@pytest.fixture(scope="module")
def tested(human):
    return human.subset(human.is_test)


def as_bare_sequences(dataset):
    """The context that a scan without annotation gives: the codons of the longest ORF."""
    names, index = np.unique(dataset.column("transcript"), return_inverse=True)
    letters = {one.name: one.sequence for one in read_reference_of("human-transcripts").read()}
    bare = [Transcript.bare(name, letters[name]) for name in names]
    return Sites(bare, index, np.asarray(dataset.column("position"), int) - 1).context()


def figures(estimator, dataset, level):
    context = as_bare_sequences(dataset) if level == "mrna" else dataset.context
    scores = estimator.decision_function(InContext.of(dataset.codes, context).at_level(level))
    table = dataset.windows[["label", "transcript"]]
    measured = measure(table.assign(fold=0, motif=dataset.motifs, score=scores))
    return [measured[name] for name in ("auc", "auprc", "matched_auc")]


@pytest.mark.parametrize("level", SHIPPED)
def test_the_shipped_fit_has_its_stated_figures(tested, level):
    measured = figures(bench.load_model(species="human").estimator, tested, level)
    assert measured == pytest.approx(SHIPPED[level], abs=0.001)


@pytest.mark.parametrize("level", MEAN_OF_SIX_SEEDS)
def test_a_new_fit_comes_near_the_stated_means(tested, level):
    measured = figures(retrained("human").estimator, tested, level)
    for value, mean, tolerance in zip(measured, MEAN_OF_SIX_SEEDS[level], TOLERANCES, strict=True):
        assert value == pytest.approx(mean, abs=tolerance)


@pytest.mark.parametrize("species", ["human", "arabidopsis"])
def test_retraining_gives_the_shipped_calibration(species):
    shipped, again = bench.load_model(species=species), retrained(species)
    assert (again.motifs, again.levels) == (shipped.motifs, shipped.levels)
    assert again.provenance.genes == shipped.provenance.genes
    for level, stated in shipped.calibrations.items():
        measured = again.calibrations[level]
        assert measured.auc == pytest.approx(stated.auc, abs=0.005)
        assert measured.sensitivity(0.9) == pytest.approx(stated.sensitivity(0.9), abs=0.02)


def test_the_position_control_reaches_its_stated_figures(human, tested):
    training = InContext.of(human.codes, human.context)[~human.is_test]
    control = create("control-position").fit(training, human.labels[~human.is_test])
    assert figures(control, tested, "exons") == pytest.approx([0.781, 0.298, 0.777], abs=0.005)
