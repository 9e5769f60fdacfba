from dataclasses import replace

import pandas as pd
import pytest

import bench
from bench.data.demo import simulate
from bench.data.splits import split
from bench.report.comparison import row
from bench.running.outside import read_scores
from bench.running.trials import Course

DATA = simulate(40, 11)
COURSE = Course(DATA, split(DATA, "cv", 2))
GOOD = COURSE.tested[["id", "fold"]].assign(score=COURSE.tested["label"] * 0.5 + 0.25)


def entered(folder, table, threshold=None, course=COURSE, **writing):
    table.to_csv(folder / "scores.csv", index=False, **writing)
    return row(read_scores(course, "mine", folder / "scores.csv", threshold))


def test_rows_are_matched_by_id_and_calls_are_optional(tmp_path):
    found = entered(tmp_path, GOOD[::-1], sep=";", decimal=",")
    assert (found["auc"], found["acc"]) == (1, None)
    assert entered(tmp_path, GOOD, threshold=0.75)["acc"] == 1
    assert entered(tmp_path, GOOD.assign(call=GOOD["score"] < 0.5))["acc"] == 0


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (GOOD.drop(index=2), "missing ids: sim3$"),
        (pd.concat([GOOD, GOOD[2:3]]), "repeated ids: sim3$"),
        (GOOD.replace("sim3", "other"), "unknown ids.*: other$"),
        (GOOD.assign(score=GOOD["score"].mask(GOOD.index == 2)), "not finite.*: sim3$"),
        (
            GOOD.assign(score=GOOD["score"].mask(GOOD.index == 2, float("inf"))),
            "not finite.*: sim3$",
        ),
        (GOOD.assign(fold=1 - GOOD["fold"]), "other folds.* and 35 more"),
        (GOOD.assign(call="maybe"), "calls that are not 1 or 0"),
    ],
)
def test_faults_are_refused_by_name(tmp_path, table, message):
    with pytest.raises(bench.InputError, match=message):
        entered(tmp_path, table)


def test_ids_that_export_guards_come_back(tmp_path):
    odd = replace(DATA, windows=DATA.windows.assign(id="=" + DATA.windows["id"]))
    exported = pd.read_csv(bench.export(odd, out=tmp_path)["file"][1])
    assert exported["id"].str.startswith("'=").all()
    assert entered(tmp_path, exported.assign(score=1), course=Course(odd, split(odd)))["auc"] == 0.5
