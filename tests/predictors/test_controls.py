import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bench.data.demo import simulate
from predictors.controls import CompositionControl, MotifControl


def test_motif_scores_of_a_small_case():
    positives, negatives = ["GGACU", "GGACU", "AAACA", "UUACA"], ["GGACU", "CCACC"]
    model = MotifControl().fit(positives + negatives, [1, 1, 1, 1, 0, 0])
    unseen = (2 / 4) / (2 / 4 + 1 / 2)  # three 5-mers were seen once, two of them in positives
    scores = model.predict_proba(["GGACU", "AAACA", "CCACC", "GGGGG"])[:, 1]
    assert_allclose(scores, [0.5, 1, 0, unseen])
    assert model.predict(["GGACU", "AAACA"]).tolist() == [0, 1]


@pytest.mark.parametrize(("extra", "expected"), [([], 0.5), (["UUACA"], 1)])
def test_an_unseen_motif_is_judged_by_those_seen_once(extra, expected):
    model = MotifControl().fit(["GGACU", "GGACU", *extra], [0, 1] + [1] * len(extra))
    assert model.predict_proba(["GGGGG"])[0, 1] == expected


def test_composition_is_logistic_regression_on_frequencies():
    data = simulate(100, 21)
    table = [[s.count(base) / 21 for base in "ACGU"] for s in data.windows["sequence"]]
    plain = make_pipeline(StandardScaler(), LogisticRegression()).fit(table, data.labels)
    ours = CompositionControl().fit(data.codes, data.labels)
    assert_allclose(ours.predict_proba(data.codes), plain.predict_proba(table), atol=1e-8)
