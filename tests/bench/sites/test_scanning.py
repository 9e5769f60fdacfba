import gzip
import io
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.data.demo import simulate
from bench.sites import scanning, training
from bench.sites.model import Calibration
from bench.sites.scanning import Scan

pieces = st.lists(st.sampled_from(["GGACU", "aaaca", "TGACT", "A", "C", "GU", "N"]), max_size=12)


@pytest.fixture(scope="module")
def model(model_path):
    return bench.load_model(model_path)


@given(st.lists(pieces.map("".join), min_size=1, max_size=5), st.integers(7, 90))
def test_a_scan_is_the_plain_loop_however_it_is_cut(model, sequences, stretch):
    expected, windows, adenosines, drach = [], [], 0, 0
    for number, sequence in enumerate(sequences):
        padded = f"{'N' * 10}{sequence.upper().replace('T', 'U')}{'N' * 10}"
        for at in range(len(sequence)):
            motif = padded[at + 8 : at + 13]
            adenosines += motif[2] == "A"
            drach += bool(re.fullmatch("[AGU][AG]AC[ACU]", motif))
            if motif in model.calibration.motifs:
                expected.append(
                    [f"t{number}", at + 1, motif, int(not 10 <= at < len(sequence) - 10)]
                )
                windows.append(padded[at : at + 21])
    scanner = Scan(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanning, "STRETCH", stretch)
        sites = pd.concat(scanner.sites((f"t{i} gene", s) for i, s in enumerate(sequences)))
    assert sites[["transcript", "position", "motif", "padded"]].to_numpy().tolist() == expected
    assert sites["score"].tolist() == (model.judge(windows)["score"].tolist() if windows else [])
    assert (scanner.counts["centres"], scanner.counts["drach"]) == (adenosines, drach)


def test_calibration_counts_only_motifs_of_both_classes():
    held_out = pd.DataFrame(
        {
            "motif": ["GGACU"] * 12 + ["AAACA"] * 5,
            "label": [0] * 10 + [1] * 7,
            "score": [*np.arange(10) / 10, 0.85, 0.8] + [1.0] * 5,
            "fold": 0,
        }
    )
    found = Calibration.of(held_out)
    assert (found.motifs, found.matched_auc) == (["GGACU"], (9 + 8.5) / 20)
    assert found.specificity([0, 0.8, 0.85, 1]).tolist() == [0, 0.8, 0.9, 1]
    assert found.sensitivity(0.9) == 0.5


def test_new_non_sites_are_called_at_the_stated_rate():
    model = bench.train(simulate(4000, 21, test=0), "ram-npps", settings={"ram-npps.tune": False})
    fresh = simulate(10_000, 21, seed=9, positives=0).windows["sequence"]
    rates = [bench.predict(model, fresh, specificity=asked)["call"].mean() for asked in (0.9, 75)]
    assert rates == pytest.approx([0.1, 0.25], abs=0.03)


def test_a_model_of_the_shortcut_alone_needs_force(command, transcript):
    Path("t.fa").write_text(f">t\n{transcript}")
    arguments = "scan", "t.fa", "--dataset", "demo", "--predictor", "control-motif", "--jobs", 1
    status, out, err = command(*arguments)
    assert (
        (status, out) == (2, "") and "AUC 0.500" in err and "--force" in err and "Training" in err
    )
    status, out, err = command(*arguments, "--force")
    assert status == 0 and out.startswith("transcript\tposition\tmotif\tscore\t")
    assert "(simulated)" in err and "DRACH sites skipped" in err and "Training" not in err


def test_there_is_no_default_model_and_inputs_are_safe(command, model_path):
    Path("t.fa").write_text(">t\nGGACU")
    for arguments, message in {
        ("scan", "t.fa"): "--species",
        ("train", "--output", "m"): "--species",
        ("scan", "t.fa", "--model", model_path, "--output", "t.fa"): "overwrite",
        ("scan", "t.fa", "--model", model_path, "--species", "yeast"): "already trained",
        ("scan", "t.fa", "--model", model_path, "--specificity", 9): "specificity is a share",
    }.items():
        status, _, err = command(*arguments)
        assert status == 2 and message in err


def test_rodents_are_told_that_they_get_the_human_model(capsys):
    assert training.training_source(None, "Mouse") == "clsm6a-hek293"
    assert "human model" in capsys.readouterr().err


def test_longer_windows_are_cropped_and_shorter_ones_refused(model, transcript):
    assert bench.predict(model, [transcript[:41]]).equals(bench.predict(model, [transcript[10:31]]))
    with pytest.raises(bench.InputError, match="have 11 nt, and this model needs 21"):
        bench.predict(model, [transcript[:11]])


def test_a_name_stays_text(command, model_path):
    Path("t.fa").write_text('>=1+1\nGGACU\n>"=2"\nGGACU')
    out = command("scan", "t.fa", "--model", model_path)[1]
    assert pd.read_csv(io.StringIO(out), sep="\t")["transcript"].tolist() == ["'=1+1", '"=2"']


def test_output_follows_links_fills_pipes_and_compresses(command, model_path):
    Path("t.fa").write_text(">t\nGGACU\n>bad\nGGAXU")
    scan = "scan", "t.fa", "--model", model_path, "--skip-invalid"
    _, expected, err = command(*scan)
    assert "dropped 1 records" in err

    Path("link.tsv").symlink_to("real.tsv")
    command(*scan, "--output", "link.tsv")
    assert Path("link.tsv").is_symlink() and Path("real.tsv").read_text() == expected

    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    command(*scan, "--output", "pipe")
    assert os.read(reader, 1000).decode() == expected
    os.close(reader)

    assert command(*scan, "--output", "sites.xlsx")[0] == 2
    command(*scan, "--output", "sites.bed.gz")
    assert gzip.decompress(Path("sites.bed.gz").read_bytes()).startswith(b"t\t2\t3\tt:3:GGACU")


@pytest.mark.parametrize("windows", [[], ["A" * 21, "A" * 23], ["E" * 21]])
def test_bad_sequences_in_python_are_input_errors(model, windows):
    with pytest.raises(bench.InputError):
        bench.predict(model, windows)
