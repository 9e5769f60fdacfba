from dataclasses import replace

import pandas as pd
import pytest

import bench
from bench.data.demo import simulate
from bench.data.splits import split
from bench.report.comparison import row
from bench.running.score_file import ScoreFile
from bench.running.trials import Trial, evaluate_here

DATA = simulate(40, 11)
SPLIT = split(DATA, "cv", 2)
GOOD = SPLIT.tested()[["id", "fold"]].assign(score=SPLIT.tested()["label"] * 0.5 + 0.25)


def entered(folder, table, threshold=None, division=SPLIT, **writing):
    table.to_csv(folder / "scores.csv", index=False, **writing)
    entrant = ScoreFile(name="mine", path=folder / "scores.csv", threshold=threshold)
    return row(evaluate_here(Trial(division, entrant)))


def exported(dataset, folder):
    return pd.read_csv(bench.export(dataset, out=folder)["file"][1])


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


def test_ids_that_our_tables_guard_come_back(tmp_path):
    odd = split(replace(DATA, windows=DATA.windows.assign(id="=" + DATA.windows["id"])), "cv", 2)
    assert entered(tmp_path, GOOD.assign(id="'=" + GOOD["id"]), division=odd)["auc"] == 1


def test_exported_ids_say_nothing_and_fit_one_dataset(tmp_path):
    windows = DATA.windows.assign(id=lambda t: t["id"] + "|" + t["label"].astype(str))
    dataset = replace(DATA, windows=windows)
    test = exported(dataset, tmp_path)
    assert test["id"].str.fullmatch("w[0-9a-f]{16}").all() and test["id"].is_monotonic_increasing
    truth = test["sequence"].map(windows.set_index("sequence")["label"])
    assert entered(tmp_path, test.assign(score=truth), division=split(dataset))["auc"] == 1

    other = replace(DATA, windows=windows.assign(sequence=windows["sequence"].str[::-1]))
    with pytest.raises(bench.InputError, match="exported from other data"):
        entered(tmp_path, test.assign(score=truth), division=split(other))


@pytest.mark.parametrize("header", ["", "+sample"])
def test_ids_that_reading_made_up_identify_nothing(tmp_path, header):
    dataset = bench.load_dataset(DATA.windows.assign(id=header))
    own = split(dataset).tested()[["id"]].assign(score=1)
    with pytest.raises(bench.InputError, match="no ids of their own"):
        entered(tmp_path, own, division=split(dataset))
    test = exported(dataset, tmp_path).assign(score=1)
    assert entered(tmp_path, test, division=split(dataset))["auc"] == 0.5


def test_made_up_ids_identify_nothing_when_two_files_are_joined(tmp_path):
    for label, own in DATA.windows.groupby("label"):
        (tmp_path / f"{label}.txt").write_text("\n".join(own["sequence"]))
    by_class = bench.load_dataset(pos=tmp_path / "1.txt", neg=tmp_path / "0.txt")
    tested_on = bench.load_dataset(DATA, test=DATA.windows[["sequence", "label"]])
    for division in map(split, (by_class, tested_on)):
        with pytest.raises(bench.InputError, match="no ids of their own"):
            entered(tmp_path, division.tested()[["id"]].assign(score=1), division=division)
