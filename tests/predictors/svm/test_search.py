import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from predictors.features.propensity import NPPS
from predictors.ram_npps import RAMNPPS
from predictors.svm.search import inner_folds
from predictors.threads import thread_budget


@pytest.mark.parametrize("negatives", [120, 240])
def test_chooses_as_well_as_grid_search_and_scores_like_libsvm(planted, negatives):
    codes, labels = planted(120, negatives)
    ours = RAMNPPS(gaps=[0, 1]).fit(codes, labels)

    svc = SVC(class_weight="balanced")
    pipeline = make_pipeline(NPPS([0, 1]), StandardScaler(), svc)
    grid = {"svc__C": [0.125, 0.5, 2, 8], "svc__gamma": [w / 39 for w in (0.03, 0.1, 0.3, 1)]}
    folds = inner_folds(labels, 0)
    plain = GridSearchCV(pipeline, grid, scoring="balanced_accuracy", cv=folds, refit=False)
    results = plain.fit(codes, labels).cv_results_

    chosen = {"svc__C": ours.details()["C"], "svc__gamma": pytest.approx(ours.details()["gamma"])}
    index = results["params"].index(chosen)
    assert results["mean_test_score"][index] == pytest.approx(plain.best_score_)
    assert np.ptp(results["mean_test_score"]) > 0.01

    new = planted(30, 30, seed=1)[0]
    pipeline.set_params(**results["params"][index]).fit(codes, labels)
    np.testing.assert_allclose(
        ours.decision_function(new), pipeline.decision_function(new), atol=0.005
    )


@pytest.mark.parametrize(
    ("mode", "sampler"),
    [
        ("none", None),
        ("undersample", RandomUnderSampler(random_state=0)),
        ("smote", SMOTE(random_state=0)),
    ],
)
def test_resampling_follows_encoding_and_scaling(planted, mode, sampler):
    codes, labels = planted(30, 90)
    ours = RAMNPPS(gaps=[0], tune=False, gamma=0.03, imbalance=mode).fit(codes, labels)
    plain = make_pipeline(NPPS([0]), StandardScaler(), sampler, SVC(gamma=0.03)).fit(codes, labels)
    assert ours.imbalance_ == mode
    np.testing.assert_allclose(
        ours.decision_function(codes), plain.decision_function(codes), atol=0.005
    )


def test_inner_folds_part_a_stratified_sample_of_4000():
    labels = np.repeat([1, 0], [2000, 8000])
    folds = inner_folds(labels, 0)
    sample = np.concatenate([test for _, test in folds])
    assert len(set(sample)) == 4000
    for train, test in folds:
        assert np.bincount(labels[test]).tolist() == [640, 160]
        assert set(train) == set(sample) - set(test)


def test_a_class_of_four_is_not_tuned(planted):
    details = RAMNPPS(C=3, gamma=0.5).fit(*planted(4, 20)).details()
    assert (details["tuned"], details["C"], details["gamma"]) == (False, 3, 0.5)


def test_threads_change_nothing(planted):
    codes, labels = planted(300, 300)
    scores = []
    for threads in (1, 3):
        with thread_budget(threads):
            scores.append(RAMNPPS().fit(codes, labels).decision_function(codes))
    np.testing.assert_array_equal(*scores)
