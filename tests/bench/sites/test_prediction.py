from pathlib import Path

import pandas as pd
import pytest

import bench
from bench.data.demo import simulate


@pytest.fixture(scope="module")
def model(model_path):
    return bench.load_model(model_path)


def test_what_a_scan_would_pass_over_keeps_its_score_and_gets_no_call(model):
    planted = simulate(1, 21, positives=1, signal=4).windows["sequence"][0]
    centres = ["GGACU", "GGGCU", "UUAUU", "GNACU"]
    windows = [planted[:8] + centre + planted[13:] for centre in centres]
    careful, every = (bench.predict(model, windows, all_motifs=flag) for flag in (False, True))
    assert every["call"].tolist() == [1, 1, 1, 1]
    assert careful["call"].tolist() == [1, 0, 0, 0]
    assert careful["specificity"].isna().tolist() == [False, True, True, True]
    assert careful["score"].equals(every["score"])
    assert careful["note"].tolist() == [
        "",
        "the central base is G and not A",
        "the training data lack the central 5-mer UUAUU in one class or both",
        "the central 5-mer GNACU has an unknown base",
    ]


def test_the_command_calls_other_motifs_only_when_asked(command, model_path):
    Path("w.txt").write_text("U" * 21)
    predict = "predict", "w.txt", "--model", model_path, "--specificity", 0
    rows = [command(*predict, *more)[1].splitlines()[1] for more in ([], ["--all-motifs"])]
    assert [row.split("\t")[2] for row in rows] == ["0", "1"]
    assert command(*predict, "--output", "w.txt")[0] == 2


def test_longer_windows_are_cropped_and_shorter_ones_refused(model, transcript):
    assert bench.predict(model, [transcript[:41]]).equals(bench.predict(model, [transcript[10:31]]))
    with pytest.raises(bench.InputError, match="have 11 nt, and this model needs 21"):
        bench.predict(model, [transcript[:11]])


def test_a_table_keeps_its_ids_and_order_whatever_its_index(model):
    table = simulate(6, 21).windows.iloc[[4, 1, 3]]
    predicted = bench.predict(model, table)
    assert predicted["id"].tolist() == table["id"].tolist()
    assert predicted["score"].equals(bench.predict(model, table["sequence"])["score"])


@pytest.mark.parametrize(
    "windows", [[], ["A" * 21, "A" * 23], ["E" * 21], [None], pd.DataFrame({"seq": ["A" * 21]})]
)
def test_bad_sequences_in_python_are_input_errors(model, windows):
    with pytest.raises(bench.InputError):
        bench.predict(model, windows)
