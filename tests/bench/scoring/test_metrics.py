from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn import metrics as sk

from bench.scoring.metrics import curves, matched_auc, mcc, measure
from bench.scoring.statistics import auc, gap, wilson

seeds = st.integers(0, 9999)


def table(seed, folds=1, size=60):
    rng = np.random.default_rng(seed)
    labels = np.arange(size) % 2
    scores = (labels + rng.normal(size=size)).round(1)
    columns = {"fold": np.arange(size) // 2 % folds, "label": labels, "score": scores}
    return pd.DataFrame(
        columns | {"call": (scores > 0.5) * 1, "motif": rng.choice(list("abc"), size)}
    )


def wins(labels, scores):
    """(positives, negatives): 1 where the pair is in order, a half for a tie."""
    return (np.sign(np.subtract.outer(scores[labels == 1], scores[labels == 0])) + 1) / 2


@given(seeds, st.integers(1, 4))
def test_metrics_match_scikit_learn(seed, folds):
    t = table(seed, folds)
    ours, y, call = measure(t), t["label"], t["call"]
    parts = [(part["label"], part["score"]) for _, part in t.groupby("fold")]
    expected = {
        "acc": sk.accuracy_score(y, call),
        "mcc": sk.matthews_corrcoef(y, call),
        "sen": sk.recall_score(y, call),
        "spe": sk.recall_score(y, call, pos_label=0),
        "f1": sk.f1_score(y, call),
        "precision": sk.precision_score(y, call, sample_weight=np.where(y, 1, 10)),
        "auc": np.mean([sk.roc_auc_score(*part) for part in parts]),
        "auprc": np.mean([sk.average_precision_score(*part) for part in parts]),
    }
    assert {name: ours[name] for name in expected} == approx(expected)
    assert all(ours[f"{name}_low"] <= ours[name] <= ours[f"{name}_high"] for name in expected)
    assert [ours[n] for n in ("tn", "fp", "fn", "tp")] == sk.confusion_matrix(
        y, call
    ).ravel().tolist()


@given(seeds)
def test_matched_auc_counts_pairs_within_a_motif(seed):
    t = table(seed, folds=2)

    def within(part):
        pairs = product(*(part[part["label"] == c].itertuples() for c in (1, 0)))
        return np.mean(
            [(np.sign(p.score - n.score) + 1) / 2 for p, n in pairs if p.motif == n.motif]
        )

    assert measure(t)["matched_auc"] == approx(np.mean([within(p) for _, p in t.groupby("fold")]))


@given(seeds)
def test_errors_are_delongs(seed):
    labels = table(seed)["label"].to_numpy()
    first, second = table(seed)["score"].to_numpy(), table(seed + 1)["score"].to_numpy()

    def error(pairs):
        return np.sqrt(sum(pairs.mean(axis).var(ddof=1) / pairs.shape[1 - axis] for axis in (0, 1)))

    assert auc(labels, first).error == approx(error(wins(labels, first)))
    difference, _, high = gap(auc(labels, first), auc(labels, second), comparisons=10)
    margin = stats.norm.ppf(1 - 0.0025) * error(wins(labels, first) - wins(labels, second))
    assert high - difference == approx(margin)


@given(st.integers(1, 500), st.floats(0, 1))
def test_wilson_matches_scipy(trials, share):
    expected = stats.binomtest(round(share * trials), trials).proportion_ci(method="wilson")
    assert wilson(round(share * trials), trials) == approx(tuple(expected), abs=1e-9)


def test_mcc_error_matches_the_bootstrap():
    t = table(0, size=600)
    y, call = t["label"].to_numpy(), t["call"].to_numpy()
    samples = np.random.default_rng(0).integers(600, size=(2000, 600))
    spread = np.std([np.corrcoef(y[rows], call[rows])[0, 1] for rows in samples])
    assert mcc(y, call).error == approx(spread, rel=0.05)


@pytest.mark.parametrize(("size", "folds", "shift"), [(160, 1, 1.7), (900, 1, 2.3), (500, 5, 1.0)])
def test_intervals_cover_between_92_and_98_percent(size, folds, shift):
    rng = np.random.default_rng(0)
    labels, fold = np.arange(size) % 2, np.arange(size) // 2 % folds
    strong, weak = stats.norm.cdf(np.array([shift, shift - 0.3]) / np.sqrt(2))
    covered = []
    for _ in range(1000):
        noise = rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], size)
        first = auc(labels, shift * labels + noise[:, 0], fold)
        _, low, high = gap(first, auc(labels, (shift - 0.3) * labels + noise[:, 1], fold))
        covered.append([first.interval[0] < strong < first.interval[1], low < strong - weak < high])
    assert np.mean(covered, axis=0) == approx([0.95, 0.95], abs=0.03)


@pytest.mark.parametrize(("positives", "negatives"), [(10, 10), (10, 200), (15, 150)])
def test_folds_with_one_positive_do_not_make_chance_look_like_skill(positives, negatives):
    rng, labels = np.random.default_rng(0), np.repeat([1, 0], [positives, negatives])
    folds = np.arange(len(labels)) % 10
    intervals = [auc(labels, rng.random(len(labels)), folds).interval for _ in range(400)]
    assert np.mean([low < 0.5 < high for low, high in intervals]) > 0.92


def test_a_perfect_score_on_few_windows_is_not_certain():
    perfect = measure(
        table(0, size=20).assign(score=lambda t: t["label"], call=lambda t: t["label"])
    )
    assert perfect["auc"] == perfect["mcc"] == 1
    assert perfect["auc_low"] < 0.8 and perfect["mcc_low"] < 0.8


def test_without_calls_there_are_only_ranking_metrics():
    assert {"auc", "auprc"} <= set(found := measure(table(0).drop(columns="call")))
    assert not {"acc", "mcc", "tp", "precision"} & set(found)


def test_the_drawn_curve_encloses_the_auc():
    t = table(0, folds=3, size=600)
    assert np.trapezoid(curves(t)["roc"], dx=0.01) == approx(measure(t)["auc"], abs=0.005)


def clustered_scores(seed, genes=150, size=12):
    """The windows of a gene share much of their label and of their error."""
    random = np.random.default_rng(seed)
    group = np.arange(genes).repeat(size)
    label = 1 * (random.normal(size=genes)[group] + random.normal(size=len(group)) > 0)
    score = label + random.normal(size=genes)[group] + 0.3 * random.normal(size=len(group))
    columns = {"fold": 0, "label": label, "motif": "GGACU", "group": group, "score": score}
    return pd.DataFrame(columns | {"call": 1 * (score > 0.5)})


@pytest.mark.parametrize("name", ["auc", "acc", "sen", "spe", "mcc"])
def test_intervals_that_respect_genes_match_the_spread_between_samples(name):
    found = pd.DataFrame(measure(clustered_scores(seed)) for seed in range(100))
    width = (found[f"{name}_high"] - found[f"{name}_low"]).mean()
    assert width == approx(2 * 1.96 * found[name].std(), rel=0.2)
    naive = measure(clustered_scores(0).drop(columns="group"))
    assert naive[f"{name}_high"] - naive[f"{name}_low"] < 0.6 * width


def test_the_auprc_interval_widens_by_the_genes_jackknifed_effect():
    scores = clustered_scores(1, genes=60, size=8)

    def jackknife_variance(units):
        rest = (scores[units != unit] for unit in np.unique(units))
        values = [sk.average_precision_score(one["label"], one["score"]) for one in rest]
        return (len(values) - 1) * np.var(values)

    effect = jackknife_variance(scores["group"]) / jackknife_variance(scores.index)
    found, positives = measure(scores), scores["label"].sum() / effect
    low, high = wilson(found["auprc"] * positives, positives)
    assert effect > 2 and found["auprc_high"] - found["auprc_low"] == approx(high - low, rel=0.05)


def test_the_matched_auc_pairs_within_a_transcript():
    scores = clustered_scores(2, genes=20).assign(transcript=lambda t: t["group"].astype(str))
    pairs = scores[scores["label"] == 1].merge(scores[scores["label"] == 0], on="transcript")
    assert measure(scores)["matched_auc"] == approx((pairs["score_x"] > pairs["score_y"]).mean())


@pytest.mark.parametrize("size", [2, 12])
def test_the_matched_interval_matches_the_spread_between_samples(size):
    def measured(seed):
        scores = clustered_scores(seed, 400, size)
        noise = np.random.default_rng([seed, 1]).normal(size=len(scores))
        return matched_auc(scores.assign(score=scores["score"] + noise, transcript=scores["group"]))

    found = [measured(seed) for seed in range(100)]
    spread = np.std([one.value for one in found])
    assert np.mean([one.error for one in found]) == approx(spread, rel=0.2)
