import gzip
import io
import os
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.sites import scanning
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
            if motif in model.motifs:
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
