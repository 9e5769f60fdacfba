import numpy as np
import pandas as pd
import pytest

from bench.reproduction.quoted import Quote, verdicts
from bench.reproduction.runs import Measurements, Run
from bench.reproduction.tables import judge
from bench.running.store import Result

RUN = Run("S51", "ram-npps")
QUOTE = Quote(RUN, "RAM-NPPS", "acc", 0.8, 0.02, "a paper", "")


@pytest.mark.parametrize(
    ("ours", "whole_set", "control", "expected"),
    [
        (0.78, 0.9, 0.5, ("reproduced", "")),
        (0.81, None, 0.79, ("reproduced", "control-motif")),
        (0.77, 0.85, 0.5, ("reached only with whole-set fitting", "")),
        (0.77, 0.775, 0.9, ("not reproduced", "control-motif")),
        (0.83, 0.9, 0.5, ("not reproduced", "")),
        (None, None, 0.5, ("not run", "")),
    ],
)
def test_verdicts(ours, whole_set, control, expected):
    values = {RUN: ours, RUN.leaking: whole_set, Run("S51", "control-motif"): control}
    measured = Measurements({}, {run: {"acc": value} for run, value in values.items()}, [])
    assert tuple(verdicts([QUOTE], measured).loc[0, ["verdict", "control"]]) == expected


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        (40, "supported (ACC % 80.00 against 60.00 for rival)."),
        (21, "highest, but not distinguishable from rival"),
        (19, "not supported (ACC % 80.00 against 81.00 for rival, which is not distinguishable)."),
        (5, "not supported (ACC % 80.00 against 95.00 for rival)."),
    ],
)
def test_claims(errors, expected):
    rival = Run("S51", "rival")
    results = {
        run: Result({}, "", {}, pd.DataFrame({"label": 1, "call": 1 * (np.arange(100) >= wrong)}))
        for run, wrong in ((RUN, 20), (rival, errors))
    }
    measured = Measurements(results, dict.fromkeys(results), [])
    assert judge(measured, RUN, {"rival": rival}, "acc").startswith(expected)
