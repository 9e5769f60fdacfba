"""The papers' figures at the default seed. Missing data fails these tests."""

import pytest
from pytest import approx

from bench.reproduction.claims import PUBLISHED, read_claims
from bench.reproduction.runs import Planner, Run

MEMBER = "predictors.m6apred_el:Member"
# How far ours may drift from a quoted figure before a test fails. The report's verdicts do not
# use these, but tolerances that follow from the size of each test set.
HELD = {
    ("A101", "m6age"): {"auc": 0.01, "mcc": 0.02},
    ("H41", "m6age"): {"mcc": 0.02},
    ("A25", "m6age"): {"auc": 0.02, "mcc": 0.05},
    ("S21", "m6age"): {"auc": 0.02, "mcc": 0.05},
    ("A25", "m6apred-el"): {"acc": 0.02},
    ("H41", "targetm6a"): {"acc": 0.015},
    ("H41", "ram-npps"): {"acc": 0.015},
    ("A25", "ram-npps"): {"auc": 0.025},
    ("A101", "deepm6aseq"): {"auc": 0.012},
    ("S51", MEMBER): {"acc": 0.02},
}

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
def claims():
    return read_claims(PUBLISHED, Planner())


@pytest.fixture(scope="module")
def measured(claims, tmp_path_factory):
    held = [claim.run for claim in claims if (claim.run.dataset, claim.run.predictor) in HELD]
    runs = [*held, *FLOORS, *SHORTCUT, PLACED, VOTE, VOTE.leaking]
    done = Planner(out=tmp_path_factory.mktemp("results")).measure(runs)
    assert not done.failures
    return done


@pytest.mark.parametrize("held", HELD, ids=" ".join)
def test_quoted_figures(claims, measured, held):
    chosen = [claim for claim in claims if (claim.run.dataset, claim.run.predictor) == held]
    assert chosen
    for claim in chosen:
        for metric, drift in HELD[held].items():
            ours = measured.rows[claim.run][metric]
            assert ours == approx(claim.figures[metric].value, abs=drift)


def test_the_arithmetic_of_the_m6age_paper_is_possible_on_our_test_sets(claims):
    checked = [claim for claim in claims if claim.arithmetic.verdict != "not checked"]
    assert [claim.arithmetic.verdict for claim in checked] == ["possible"] * 8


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
