"""The papers' figures at the default seed. Missing data fails these tests."""

import pytest
from pytest import approx

from bench.reproduction.quoted import quotes
from bench.reproduction.runs import Run, measure

MEMBER = "predictors.m6apred_el:Member"
HELD = {
    ("A101", "m6age"): ("auc", "mcc"),
    ("H41", "m6age"): ("mcc",),
    ("A25", "m6age"): ("auc", "mcc"),
    ("S21", "m6age"): ("auc", "mcc"),
    ("A25", "m6apred-el"): ("acc",),
    ("H41", "targetm6a"): ("acc",),
    ("H41", "ram-npps"): ("acc",),
    ("A25", "ram-npps"): ("auc",),
    ("A101", "deepm6aseq"): ("auc",),
    ("S51", MEMBER): ("acc",),
}
QUOTES = [q for q in quotes() if q.metric in HELD.get((q.run.dataset, q.run.predictor), ())]

# The 5-mer control passes some quoted figures, so the SVM methods are also held to AUCs of our
# own, from independent trial implementations.
OWN_AUC = {
    "m6a-hpcs": {"A101": 0.943, "S21": 0.785},
    "targetm6a": {"A101": 0.915, "S21": 0.806},
    "ram-npps": {"A101": 0.911, "S21": 0.812},
    "m6apred-el": {"A101": 0.933, "S21": 0.819},
}
FLOORS = {Run(d, name): auc - 0.015 for name, aucs in OWN_AUC.items() for d, auc in aucs.items()}
SHORTCUT = {Run("A25", "control-motif"): 87.34, Run("H41", "control-motif"): 90.49}
JOINED = Run("A101", "m6age")
PLACED = JOINED.using(transductive_graph=False)
VOTE = Run("S51", "ram-esvm", "jackknife")


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    runs = [*(quote.run for quote in QUOTES), *FLOORS, *SHORTCUT, PLACED, VOTE, VOTE.leaking]
    done = measure(runs, tmp_path_factory.mktemp("results"))
    assert not done.failures
    return done


def test_every_figure_that_we_hold_is_quoted():
    assert len(QUOTES) == sum(map(len, HELD.values())) + 2  # the member stands for three


@pytest.mark.parametrize("quote", QUOTES, ids=lambda q: f"{q.run.dataset} {q.method} {q.metric}")
def test_quoted_figure(measured, quote):
    assert measured.rows[quote.run][quote.metric] == approx(quote.value, abs=quote.tolerance)


@pytest.mark.parametrize("run", FLOORS, ids=lambda run: f"{run.dataset} {run.predictor}")
def test_our_own_auc(measured, run):
    assert measured.rows[run]["auc"] >= FLOORS[run]


@pytest.mark.parametrize("run", SHORTCUT, ids=lambda run: run.dataset)
def test_the_motif_control_gives_the_published_baselines_accuracy(measured, run):
    assert round(100 * measured.rows[run]["acc"], 2) == SHORTCUT[run]


def test_placing_the_test_windows_costs_little(measured):
    assert [measured.results[run].run["details"]["nodes"] for run in (JOINED, PLACED)] == [
        4862,
        3889,
    ]
    assert measured.rows[PLACED]["auc"] == approx(measured.rows[JOINED]["auc"], abs=0.01)


def test_ram_esvm_reaches_its_figure_only_with_whole_set_motifs(measured):
    assert 0.66 <= measured.rows[VOTE]["acc"] <= 0.74
    assert measured.rows[VOTE.leaking]["acc"] >= 0.76
