"""Each SVM method against the same steps in scikit-learn, and what the methods share."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_selection import f_classif
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from predictors import create
from predictors.features.chemical import NCPND
from predictors.features.motifs import Motifs
from predictors.m6apred_el import M6APredEL, Member
from predictors.ram_esvm_tables import FeatureClassifier, FeatureSVM
from predictors.svm.search import Search
from predictors.targetm6a import BestByFScore

METHODS = ["m6a-hpcs", "targetm6a", "ram-npps", "m6apred-el", "ram-esvm"]


@pytest.mark.parametrize("name", METHODS)
def test_without_tuning_nothing_is_searched(planted, monkeypatch, name):
    monkeypatch.delattr(Search, "_values")
    codes, labels = planted(40, 40)
    assert create(name, tune=False).fit(codes, labels).score(codes, labels) > 0.7
    with pytest.raises(AttributeError):
        create(name).fit(codes, labels)


@pytest.mark.parametrize("name", METHODS)
def test_too_many_windows_are_refused_with_the_estimate(name):
    with pytest.raises(ValueError, match=r"10\.0 GB; the limit is 25,000 windows"):
        create(name).fit(np.zeros((50_000, 11), np.uint8), np.arange(50_000) % 2)


def test_the_limit_counts_rows_after_resampling(planted):
    with pytest.raises(ValueError, match="26,000 training windows"):
        create("ram-npps", imbalance="smote").fit(*planted(50, 13_000))
    model = create("ram-npps", tune=False, imbalance="undersample").fit(*planted(50, 26_000))
    assert model.details()["support_vectors"] <= 100


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (create("ram-npps", C=0), "C is a number above 0"),
        (create("ram-npps", gamma="auto"), "gamma"),
        (create("ram-npps", gaps=3), "gaps is a list"),
        (create("m6a-hpcs", properties=["Twist"]), "properties is a list"),
        (create("svm-motif", min_windows=0), "min_windows"),
        (create("gkm-svm", imbalance="smote"), "imbalance is one of"),
        (Member("pseknc"), "features is one of"),
        (FeatureSVM("kmers"), "features is one of"),
        (FeatureClassifier("motifs", "naive-bayes", min_windows=50), "the same in all"),
    ],
)
def test_bad_settings_are_named(planted, model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*planted(10, 10))


def test_m6a_hpcs_picks_the_property_that_carries_the_signal():
    # A and G alternate in positives only, which purine content cannot see.
    generator = np.random.default_rng(0)
    labels = np.arange(300) % 2
    purines = generator.integers(0, 2, (300, 41))
    phase = (np.arange(41) // 2 + purines[:, :1]) % 2
    periodic = generator.random((300, 41)) < 0.7 * labels[:, None]
    codes = (2 * np.where(periodic, phase, purines)).astype(np.uint8)
    model = create("m6a-hpcs", properties=["Purine(AG)_content", "Adenine_content"])
    assert model.fit(codes, labels).details()["properties"] == ["Adenine_content"]


def test_f_scores_of_equal_classes_rank_like_anova():
    labels = np.arange(60) % 2
    table = np.random.default_rng(0).normal(size=(60, 20)) * np.arange(1, 21)
    expected = np.sort(np.argsort(-f_classif(table, labels)[0])[:5])
    np.testing.assert_array_equal(BestByFScore(1 / 4).fit(table, labels).columns_, expected)


def test_targetm6a_drops_features_that_are_noise():
    labels = np.arange(200) % 2
    codes = np.random.default_rng(0).integers(0, 4, (200, 101), dtype=np.uint8)
    codes[::2, 50] = 0
    assert create("targetm6a").fit(codes, labels).details()["features"] < 205 / 4


def test_the_ncp_nd_member_is_libsvm_on_the_unscaled_flanks(planted):
    codes, labels = planted(40, 40)
    features = NCPND().fit_transform(np.hstack([codes[:, :9], codes[:, 12:]]))
    for gamma, expected in [(None, 0.0374), ("scale", "scale")]:
        plain = SVC(C=0.513, gamma=expected).fit(features, labels).decision_function(features)
        member = Member("ncp-nd", tune=False, gamma=gamma).fit(codes, labels)
        np.testing.assert_allclose(member.decision_function(codes), plain, atol=0.005)


def test_m6apred_el_calls_by_majority_and_ranks_by_mean_probability(planted):
    training, (new, truth) = planted(150, 150), planted(300, 300, seed=1)
    vote = M6APredEL().fit(*training)
    members = [Member(features).fit(*training) for features in ("psnp", "dacc", "ncp-nd")]
    np.testing.assert_array_equal(vote.predict(new), sum(m.predict(new) for m in members) >= 2)

    probabilities = [
        1 / (1 + np.exp(-np.polyval(m.sigmoid_, m.decision_function(new)))) for m in members
    ]
    np.testing.assert_allclose(vote.predict_proba(new)[:, 1], np.mean(probabilities, axis=0))
    confident = probabilities[0] > 0.7
    assert truth[confident].mean() == pytest.approx(probabilities[0][confident].mean(), abs=0.06)


def test_ram_esvm_calls_the_majority_of_its_members(planted):
    training, new = planted(60, 60), planted(60, 60, seed=1)[0]
    names = ["svm-pseknc", "svm-motif", "gkm-svm"]
    votes = sum(create(name).fit(*training).predict(new) for name in names)
    assert {1, 2} <= set(votes)
    np.testing.assert_array_equal(create("ram-esvm").fit(*training).predict(new), votes >= 2)


@pytest.mark.parametrize(("features", "name"), [("psednc", "svm-pseknc"), ("motifs", "svm-motif")])
def test_table_rows_are_the_members(planted, features, name):
    codes, labels = planted(40, 40)
    row, member = FeatureSVM(features, tune=False), create(name, tune=False)
    np.testing.assert_array_equal(*(m.leave_one_out(codes, labels) for m in (row, member)))


def test_other_classifiers_get_the_same_motifs(planted):
    codes, labels = planted(60, 60)
    table = Motifs().fit_transform(codes, labels).toarray()
    tree = DecisionTreeClassifier(random_state=0).fit(table, labels)
    row = FeatureClassifier("motifs", "decision-tree").fit(codes, labels)
    np.testing.assert_array_equal(row.predict(codes), tree.predict(table))


@pytest.mark.parametrize(
    "model",
    [
        create("ram-npps", tune=False),
        create("targetm6a", tune=False),
        create("svm-motif", tune=False, min_windows=2),
        create("ram-esvm", tune=False, min_windows=2, motif_C=1),
    ],
)
def test_fixed_encoders_leak_labels_and_survive_cloning_and_pickling(model):
    codes = np.random.default_rng(0).integers(0, 4, (200, 41), dtype=np.uint8)
    labels = np.arange(200) % 2
    leaky = pickle.loads(pickle.dumps(clone(model.with_fixed_encoders(codes, labels))))
    assert leaky.get_params() == model.get_params()
    honest, lifted = (cross_val_score(m, codes, labels).mean() for m in (model, leaky))
    assert honest < 0.6
    assert lifted > honest + 0.15
