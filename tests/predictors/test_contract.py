"""What every registered predictor must do."""

import doctest
import pickle
import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from bench.data.demo import simulate
from bench.data.splits import split
from bench.running.lineup import entrant
from bench.running.trials import Trial, evaluate_here
from predictors import REGISTRY, create
from predictors.registry import CONTROLS
from predictors.threads import thread_budget

DATA = simulate(200, 21, signal=2.5)
WINDOWS = DATA.windows["sequence"].to_numpy(object)
X, Y, NEW = WINDOWS[~DATA.is_test], DATA.labels[~DATA.is_test], WINDOWS[DATA.is_test]


@pytest.fixture(scope="module")
def model(name, quick):
    return create(name, **quick)


@pytest.fixture(scope="module")
def fitted(model):
    with thread_budget(1):
        return clone(model).fit(list(X), Y)


def held_out(dataset, recipe):
    return evaluate_here(Trial(split(dataset), recipe)).scores


def leak_in_standard_errors(recipe):
    dataset = simulate(400, 21, test=0.5, signal=2.5)
    permuted = np.random.default_rng(0).permutation(dataset.labels)
    scores = held_out(replace(dataset, windows=dataset.windows.assign(label=permuted)), recipe)
    negatives, positives = np.bincount(scores["label"])
    null_error = np.sqrt((positives + negatives + 1) / (12 * positives * negatives))
    return abs(roc_auc_score(scores["label"], scores["score"]) - 0.5) / null_error


def test_permuted_labels_give_chance(name, quick):
    assert leak_in_standard_errors(replace(entrant(name), chosen=quick)) < 3.5


def test_a_leaky_predictor_fails_the_leak_test():
    assert leak_in_standard_errors(replace(entrant("ram-npps"), whole_set=True)) > 3.5


def test_flipping_the_test_labels_changes_no_score(name, quick):
    flipped = replace(DATA, windows=DATA.windows.assign(label=DATA.labels ^ DATA.is_test))
    before, after = (held_out(d, replace(entrant(name), chosen=quick)) for d in (DATA, flipped))
    assert (before["label"] != after["label"]).all()
    assert before[["score", "call"]].equals(after[["score", "call"]])


def test_only_the_controls_miss_the_planted_signal(name, fitted):
    auc = roc_auc_score(DATA.labels[DATA.is_test], fitted.decision_function(NEW))
    assert auc < 0.75 if name in CONTROLS else auc > 0.75


def test_the_outputs_agree(fitted):
    probabilities, margins = fitted.predict_proba(NEW), fitted.decision_function(NEW)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert (np.diff(probabilities[np.argsort(margins), 1]) >= 0).all()
    scores, calls = fitted.score_and_call(NEW)
    assert_array_equal(scores, probabilities[:, 1])
    assert_array_equal(calls, fitted.predict(NEW))


def test_a_score_does_not_depend_on_the_batch(fitted):
    together = fitted.decision_function(NEW)
    assert_allclose(
        [fitted.decision_function([one])[0] for one in NEW[:8]], together[:8], atol=1e-9
    )
    assert_allclose(fitted.decision_function(NEW[::-1])[::-1], together, atol=1e-9)


def test_threads_containers_and_class_names_change_nothing(model, fitted):
    as_dna = pd.Series(X, index=range(7, 7 + len(X))).str.replace("U", "T").str.lower()
    with thread_budget(2):
        again = clone(model).fit(as_dna, 2 * Y - 1)
        assert_array_equal(again.decision_function(NEW), fitted.decision_function(NEW))
    assert_array_equal(again.predict(NEW), 2 * fitted.predict(NEW) - 1)


def test_it_pickles(fitted):
    assert_array_equal(
        pickle.loads(pickle.dumps(fitted)).predict_proba(NEW), fitted.predict_proba(NEW)
    )


def test_scikit_learn_can_drive_it(model):
    pipeline = make_pipeline(model)
    search = GridSearchCV(pipeline, {}, cv=2, scoring="roc_auc", refit=False, error_score="raise")
    expected = cross_val_score(model, X[:16], Y[:16], cv=2, scoring="roc_auc", error_score="raise")
    assert search.fit(X[:16], Y[:16]).best_score_ == pytest.approx(expected.mean())


@pytest.mark.parametrize("length", [11, 1001])
def test_unknown_bases_at_the_shortest_and_longest_length(model, length):
    tiny = simulate(8, length)
    windows = ["N-R" + sequence[3:] for sequence in tiny.windows["sequence"]]
    fitted = clone(model).fit(windows, tiny.labels)
    assert np.isfinite(fitted.decision_function([*windows, "N" * length, "A" * length])).all()


def test_unequal_classes_get_weights(model):
    unequal = simulate(40, 11, positives=0.25)
    applied = getattr(clone(model).fit(unequal.codes, unequal.labels), "imbalance_", None)
    assert applied == ("weights" if model.imbalance_modes else None)


def test_misuse_is_refused(model, fitted):
    with pytest.raises(NotFittedError):
        clone(model).predict(NEW)
    with pytest.raises(ValueError, match="two classes"):
        clone(model).fit(X, np.ones(len(X)))
    with pytest.raises(ValueError, match="21 nt, got 11"):
        fitted.predict(["A" * 11])


def test_its_documented_example_runs(model):
    outcome = doctest.testmod(import_module(type(model).__module__))
    assert outcome.attempted and not outcome.failed


def test_predictors_never_import_the_harness():
    modules = ", ".join(e.target.partition(":")[0] for e in REGISTRY.values() if not e.needs)
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'bench' not in sys.modules"],
        check=True,
    )
