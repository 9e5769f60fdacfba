import numpy as np
import pandas as pd
import pytest

from bench.reproduction import evidence
from bench.reproduction.claims import read_claims
from bench.reproduction.runs import Measurements, Planner, Run
from bench.reproduction.tables import judge
from bench.reproduction.verdicts import Judgement, figure_rows
from bench.running.store import Result

RUN = Run("demo", "ram-npps")
LOW, QUOTED, HIGH = (0.70, 0.70), (0.80, 0.80), (0.90, 0.90)


@pytest.fixture(scope="module")
def claim(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "claims.toml"
    path.write_text(
        '[[quoted]]\ndataset = "demo"\npredictor = "ram-npps"\n'
        "figures = { acc = 0.80, spe = 0.80 }\ntolerance = { acc = 0.02, spe = 0.02 }"
    )
    return read_claims(path, Planner())[0]


def judged(claim, values):
    rows = {run: {"acc": pair[0], "spe": pair[1]} for run, pair in values.items() if pair}
    return Judgement(claim, Measurements({}, rows, []), ["targetm6a"])


@pytest.mark.parametrize(
    ("ours", "whole_set", "expected"),
    [
        ((0.78, 0.82), HIGH, "reproduced"),
        ((0.78, 0.83), None, "partly reproduced"),
        (LOW, HIGH, "reached only with whole-set fitting"),
        ((0.80, 0.77), QUOTED, "reached only with whole-set fitting"),
        ((0.80, 0.77), (0.7, 0.9), "partly reproduced"),
        (LOW, (0.9, 0.775), "not reproduced"),
        (HIGH, HIGH, "not reproduced"),
        (None, None, "not run"),
    ],
)
def test_a_claim_has_one_verdict(claim, ours, whole_set, expected):
    judgement = judged(claim, {RUN: ours, RUN.leaking: whole_set})
    assert figure_rows([judgement])["claim_verdict"].tolist() == [expected] * 2
    assert (f"By our reruns, 1 is {expected}." in evidence.tally([judgement])) == bool(
        judgement.ours
    )


def test_a_control_must_reach_every_figure(claim):
    motif, composition = Run("demo", "control-motif"), Run("demo", "control-composition")
    rows = figure_rows([judged(claim, {motif: (0.5, 1.0), composition: (0.79, 0.9)})])
    assert rows["control"].tolist() == ["control-composition", "control-motif, control-composition"]
    assert set(rows["claim_controls"]) == {"control-composition"}


@pytest.mark.parametrize(("fair", "expected"), [(LOW, ["targetm6a"]), (QUOTED, [])])
def test_whole_set_fitting_is_named_only_where_it_is_needed(claim, fair, expected):
    baseline = Run("demo", "targetm6a")
    judgement = judged(claim, {baseline: fair, baseline.leaking: HIGH})
    assert judgement.reached_only_by_whole_set == expected


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        (40, "supported (ACC % 80.00 against 60.00 for rival)."),
        (21, "highest, but not distinguishable from rival"),
        (19, "not supported (ACC % 80.00 against 81.00 for rival, which is not distinguishable)."),
        (5, "not supported (ACC % 80.00 against 95.00 for rival)."),
    ],
)
def test_conclusions(errors, expected):
    rival = Run("S51", "rival")
    results = {
        run: Result({}, "", {}, pd.DataFrame({"label": 1, "call": 1 * (np.arange(100) >= wrong)}))
        for run, wrong in ((RUN, 20), (rival, errors))
    }
    measured = Measurements(results, dict.fromkeys(results), [])
    assert judge(measured, RUN, {"rival": rival}, "acc").startswith(expected)
