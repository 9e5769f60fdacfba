"""What every registered predictor must do. That it leaks no label is held in test_leaks.py."""

import doctest
import pickle
import subprocess
import sys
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
from predictors import REGISTRY, create
from predictors.context import CONTEXT_COLUMNS
from predictors.registry import CONTROLS
from predictors.sequences import decode, encode
from predictors.threads import thread_budget

DATA = simulate(200, 21, signal=2.5)
TRAINING, Y = decode(DATA.codes[~DATA.is_test]), DATA.labels[~DATA.is_test]


def bare(sequences):
    return pd.Series(sequences, index=range(7, 7 + len(sequences)))


def in_context(sequences):
    """With random context, so that all the signal stays in the sequences."""
    random = np.random.default_rng(0)
    context = {
        column: random.integers(*(0, 2) if column.startswith("is_") else (1, 900), len(sequences))
        for column in CONTEXT_COLUMNS
    }
    return bare(sequences).to_frame("sequence").assign(**context)


CASES = [
    *((name, bare) for name, entry in REGISTRY.items() if not entry.needs_context),
    *((name, in_context) for name, entry in REGISTRY.items() if entry.uses_context),
]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(
            (name, given),
            id=f"{name}-{given.__name__}",
            marks=[pytest.mark.deep] * bool(REGISTRY[name].needs),
        )
        for name, given in CASES
    ],
)
def case(request):
    """Each predictor, with each form of input that it learns from."""
    return request.param


@pytest.fixture(scope="module")
def name(case):
    return case[0]


@pytest.fixture(scope="module")
def given(case):
    return case[1]


@pytest.fixture(scope="module")
def model(name, quick):
    return create(name, **quick)


@pytest.fixture(scope="module")
def fitted(model, given):
    with thread_budget(1):
        return clone(model).fit(given(TRAINING), Y)


@pytest.fixture(scope="module")
def new(given):
    return given(decode(DATA.codes[DATA.is_test]))


def test_only_the_controls_miss_the_planted_signal(name, fitted, new):
    auc = roc_auc_score(DATA.labels[DATA.is_test], fitted.decision_function(new))
    assert auc < 0.75 if name in CONTROLS else auc > 0.75


def test_the_outputs_agree(fitted, new):
    probabilities, margins = fitted.predict_proba(new), fitted.decision_function(new)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert (np.diff(probabilities[np.argsort(margins), 1]) >= 0).all()
    scores, calls = fitted.score_and_call(new)
    assert_array_equal(scores, probabilities[:, 1])
    assert_array_equal(calls, fitted.predict(new))


def test_a_score_does_not_depend_on_the_batch(fitted, new):
    together = fitted.decision_function(new)
    alone = [fitted.decision_function(new.iloc[[row]])[0] for row in range(8)]
    assert_allclose(alone, together[:8], atol=1e-9)
    assert_allclose(fitted.decision_function(new.iloc[::-1])[::-1], together, atol=1e-9)


def test_threads_letters_and_class_names_change_nothing(model, given, fitted, new):
    as_dna = given([window.replace("U", "T").lower() for window in TRAINING])
    with thread_budget(2):
        again = clone(model).fit(as_dna, 2 * Y - 1)
        assert_array_equal(again.decision_function(new), fitted.decision_function(new))
    assert_array_equal(again.predict(new), 2 * fitted.predict(new) - 1)


def test_it_scores_bare_sequences_in_any_container(fitted):
    windows = TRAINING[:8]
    expected = fitted.decision_function(windows)
    assert np.isfinite(expected).all()
    for container in (np.array, bare, encode):
        assert_array_equal(fitted.decision_function(container(windows)), expected)


def test_it_uses_context_as_its_entry_says(name, model):
    assert getattr(model, "uses_context", False) == REGISTRY[name].uses_context


def test_it_pickles(fitted, new):
    assert_array_equal(
        pickle.loads(pickle.dumps(fitted)).predict_proba(new), fitted.predict_proba(new)
    )


def test_scikit_learn_can_drive_it(model, given):
    X, y = given(TRAINING[:16]), Y[:16]
    pipeline = make_pipeline(model)
    search = GridSearchCV(pipeline, {}, cv=2, scoring="roc_auc", refit=False, error_score="raise")
    expected = cross_val_score(model, X, y, cv=2, scoring="roc_auc", error_score="raise")
    assert search.fit(X, y).best_score_ == pytest.approx(expected.mean())


@pytest.mark.parametrize("length", [11, 1001])
def test_unknown_bases_at_the_shortest_and_longest_length(model, given, length):
    tiny = simulate(8, length)
    windows = ["N-R" + sequence[3:] for sequence in tiny.windows["sequence"]]
    fitted = clone(model).fit(given(windows), tiny.labels)
    scores = fitted.decision_function(given([*windows, "N" * length, "A" * length]))
    assert np.isfinite(scores).all()


def test_class_weights_raise_the_rare_class(name, model, given):
    if name == "control-motif":
        pytest.skip("it compares shares of the classes, so it needs no weights")
    size = 200
    if name == "deepm6aseq":  # one batch would leave the network almost as it started
        size, model = 2000, clone(model).set_params(epochs=1)
    unequal = simulate(size, 11, positives=0.2, test=0.5)
    X, is_test = given(decode(unequal.codes)), unequal.is_test
    weighted, plain = (
        clone(model).set_params(**settings).fit(X[~is_test], unequal.labels[~is_test])
        for settings in ({}, {"imbalance": "none"})
    )
    assert (weighted.imbalance_, plain.imbalance_) == ("weights", "none")
    gain = weighted.decision_function(X[is_test]) - plain.decision_function(X[is_test])
    assert gain.mean() > 0


def test_misuse_is_refused(model, given, fitted, new):
    with pytest.raises(NotFittedError):
        clone(model).predict(new)
    with pytest.raises(ValueError, match="two classes"):
        clone(model).fit(given(TRAINING), np.ones(len(Y)))
    with pytest.raises(ValueError, match="21 nt, got 11"):
        fitted.predict(given(["A" * 11]))


def test_its_documented_example_runs(model):
    outcome = doctest.testmod(import_module(type(model).__module__))
    assert outcome.attempted and not outcome.failed


def test_predictors_never_import_the_harness():
    modules = ", ".join(e.target.partition(":")[0] for e in REGISTRY.values() if not e.needs)
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'bench' not in sys.modules"],
        check=True,
    )
