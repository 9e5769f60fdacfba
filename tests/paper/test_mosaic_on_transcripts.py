"""The figures of docs/mosaic.md on the human test chromosomes."""

import numpy as np
import pytest

import bench
from bench.data.built_in import read_reference_of
from bench.reference import Sites, Transcript
from bench.scoring.metrics import measure
from predictors import create
from predictors.context import InContext

# AUC, AUPRC and matched AUC. Another processor rounds differently, which acts like another seed.
STATED = {
    "exons": (0.933, 0.652, 0.867),
    "mrna": (0.892, 0.537, 0.795),
    "none": (0.863, 0.431, 0.731),
}
TOLERANCES = (0.003, 0.01, 0.006)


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


@pytest.mark.parametrize("level", STATED)
def test_mosaic_reaches_its_stated_figures(human_model, tested, level):
    measured = figures(human_model.estimator, tested, level)
    for value, stated, tolerance in zip(measured, STATED[level], TOLERANCES, strict=True):
        assert value == pytest.approx(stated, abs=tolerance)


def test_the_position_control_reaches_its_stated_figures(human, tested):
    training = InContext.of(human.codes, human.context)[~human.is_test]
    control = create("control-position").fit(training, human.labels[~human.is_test])
    assert figures(control, tested, "exons") == pytest.approx([0.781, 0.298, 0.777], abs=0.005)
