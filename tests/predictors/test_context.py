"""Input with context, and what Mosaic and the position control make of it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from predictors.context import CODON_COLUMNS, CONTEXT_COLUMNS, EXON_COLUMNS, LEVELS, InContext
from predictors.mosaic import Mosaic
from predictors.position_control import PositionControl
from predictors.sequences import decode
from predictors.threads import thread_budget


def simulated(count, seed):
    """Sites lie near the 3' end, in long exons, and before a run of U."""
    random = np.random.default_rng(seed)
    labels = (random.random(count) < 0.15).astype(int)
    codes = random.integers(0, 4, (count, 21), np.uint8)
    codes[(labels == 1) & (random.random(count) < 0.5), 16:] = 3
    table = pd.DataFrame({name: random.integers(0, 900, count) for name in CONTEXT_COLUMNS})
    table["to_3prime_end"] = random.lognormal(6.5 - 1.2 * labels).round()
    table["exon_length"] = random.lognormal(5 + 2 * labels).round()
    table[["is_first_exon", "is_last_exon"]] %= 2
    return table.assign(sequence=decode(codes)), labels


TABLE, LABELS = simulated(1200, 0)
NEW, TRUTH = simulated(2500, 1)


@pytest.fixture(scope="module", params=[Mosaic, PositionControl])
def fitted(request):
    with thread_budget(1):
        return request.param().fit(TABLE, LABELS)


def auc_at(level, model):
    return roc_auc_score(TRUTH, model.decision_function(InContext.of(NEW).at_level(level)))


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 2), min_size=1, max_size=9))
def test_hiding_leaves_exactly_the_columns_of_each_level(levels):
    hidden = InContext.of(TABLE[: len(levels)]).at_level(np.array(levels))
    assert hidden.levels().tolist() == levels
    for row, level in zip(hidden.context, levels, strict=True):
        assert tuple(np.array(CONTEXT_COLUMNS)[~np.isnan(row)]) == list(LEVELS.values())[level]


def test_context_that_cannot_be_right_is_refused():
    with pytest.raises(ValueError, match="infinite value"):
        InContext.of(TABLE.assign(exon_length=np.inf))
    with pytest.raises(ValueError, match="2 windows, but 3 rows of context"):
        InContext.of(TABLE["sequence"][:2], TABLE[:3])


def test_each_level_adds_what_it_knows(fitted):
    assert fitted.levels_ == tuple(LEVELS)
    assert fitted.details() == {"context": "exons"}
    none, mrna, exons = (auc_at(level, fitted) for level in LEVELS)
    assert none > 0.7 if isinstance(fitted, Mosaic) else none == 0.5
    assert none + 0.05 < mrna < exons - 0.04


def test_every_form_of_input_scores_alike(fitted):
    expected = fitted.decision_function(NEW)
    reordered = NEW[NEW.columns[::-1]].convert_dtypes().set_axis(NEW.index[::-1])
    assert_array_equal(fitted.decision_function(reordered), expected)
    codes = InContext.of(NEW).codes
    assert_array_equal(fitted.decision_function(InContext.of(codes, NEW)), expected)
    unknown = NEW.assign(**dict.fromkeys(CONTEXT_COLUMNS, np.nan))
    for bare in (codes, NEW["sequence"], NEW[["sequence"]]):
        assert_array_equal(fitted.decision_function(bare), fitted.decision_function(unknown))


def test_a_score_does_not_depend_on_the_batch(fitted):
    mixed = InContext.of(NEW).at_level(np.arange(len(NEW)) % 3)
    together = fitted.decision_function(mixed)
    assert_array_equal([fitted.decision_function(mixed[[i]])[0] for i in range(9)], together[:9])
    assert_array_equal(fitted.decision_function(mixed[::-1])[::-1], together)
    assert fitted.decision_function(mixed[:0]).shape == (0,)


def test_threads_and_outcome_columns_change_nothing(fitted):
    with thread_budget(2):
        again = clone(fitted).fit(TABLE.assign(level=LABELS, label=LABELS), LABELS)
        assert_array_equal(again.decision_function(NEW), fitted.decision_function(NEW))


def test_context_richer_than_the_training_data_is_ignored(fitted):
    model = clone(fitted).fit(TABLE.drop(columns=list(EXON_COLUMNS)), LABELS)
    assert model.levels_ == ("none", "mrna")
    without = NEW.drop(columns=list(EXON_COLUMNS))
    assert_array_equal(model.decision_function(NEW), model.decision_function(without))


def test_a_transcript_without_codons_is_still_ranked(fitted):
    scores = fitted.decision_function(NEW.drop(columns=list(CODON_COLUMNS)))
    assert roc_auc_score(TRUTH, scores) > auc_at("exons", fitted) - 0.02


def test_weights_make_the_odds_even_and_without_them_they_are_the_datas(fitted):
    unweighted = clone(fitted).set_params(imbalance="none").fit(TABLE, LABELS)
    assert_allclose(unweighted.predict_proba(NEW)[:, 1].mean(), TRUTH.mean(), atol=0.03)
    assert fitted.predict(NEW).mean() > unweighted.predict(NEW).mean() + 0.03


def test_mosaic_without_context_is_mosaic_on_bare_sequences():
    ignoring = Mosaic(iterations=5, context=False).fit(TABLE[:60], LABELS[:60])
    bare = Mosaic(iterations=5).fit(TABLE["sequence"][:60], LABELS[:60])
    assert ignoring.levels_ == bare.levels_ == ("none",)
    assert ignoring.details() == {}
    assert_array_equal(ignoring.decision_function(NEW), bare.decision_function(NEW["sequence"]))


def test_the_position_control_sees_no_sequence():
    model = PositionControl().fit(TABLE, LABELS)
    blank = NEW.assign(sequence="N" * 21)
    assert_array_equal(model.decision_function(blank), model.decision_function(NEW))
    assert not PositionControl().fit(TABLE["sequence"], LABELS).decision_function(NEW).any()


def test_importing_mosaic_loads_neither_numba_nor_catboost():
    check = "import sys, predictors.mosaic; assert not {'numba', 'catboost'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
