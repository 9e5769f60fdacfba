import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

from bench.data.demo import simulate
from predictors.classifiers import NAMES, Classifier
from predictors.imbalance import resample, sample_weights
from predictors.m6age import M6AGE
from predictors.threads import thread_budget

DATA = simulate(160, 21, signal=2.5)
X, Y, NEW = DATA.codes[~DATA.is_test], DATA.labels[~DATA.is_test], DATA.codes[DATA.is_test]


@pytest.mark.parametrize(("joins", "nodes"), [(True, 160), (False, 120)])
def test_unlabelled_windows_join_the_graph_or_are_placed(joins, nodes):
    model = M6AGE(["bpb"], transductive_graph=joins, iterations=30).fit(X, Y, unlabelled=NEW)
    assert model.details()["nodes"] == nodes
    assert roc_auc_score(DATA.labels[DATA.is_test], model.decision_function(NEW)) > 0.8


def test_selection_keeps_the_owners_of_the_top_features():
    # One position decides, so only encoders that see positions can matter.
    labels = (X[:, 3] < 2).astype(int)
    kept = M6AGE(graph=False, iterations=30, depth=1).fit(X, labels).details()["features"]
    assert kept and not {"ctd", "pseknc", "nps"} & set(kept)


@pytest.mark.parametrize("classifier", NAMES)
def test_each_classifier_learns_whatever_the_threads(classifier):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(900, 3))
    labels = (features[:, 0] > 0.6).astype(int)
    options = {"n_estimators": 20} if "boost" in classifier else None
    scores = []
    for threads in (1, 2):
        with thread_budget(threads):
            model = Classifier(classifier, options).fit(features[:700], labels[:700])
            scores.append(model.decision_function(features[700:]))
    assert np.mean((scores[0] > 0) == labels[700:]) > 0.85
    assert_array_equal(*scores)


@pytest.mark.parametrize(
    ("mode", "counts"), [("undersample", [10, 10]), ("smote", [30, 30]), ("none", [30, 10])]
)
def test_resampling(mode, counts):
    features, labels = resample(mode, np.arange(40.0)[:, None], np.repeat([0, 1], [30, 10]), seed=0)
    assert np.bincount(labels).tolist() == counts
    assert ((features[:, 0] >= 30) == labels).all()


def test_weights_start_above_a_ratio_of_one_and_a_half():
    assert (sample_weights("weights", np.repeat([0, 1], [15, 10])) == 1).all()
    labels = np.repeat([0, 1], [16, 10])
    assert_allclose(np.bincount(labels, sample_weights("weights", labels)), [13, 13])


@pytest.mark.parametrize("iterations", [0, 2.5, "many"])
def test_iterations_must_be_a_whole_number_from_one(iterations):
    with pytest.raises(ValueError, match="iterations is a whole number"):
        M6AGE(iterations=iterations).fit(X, Y)
