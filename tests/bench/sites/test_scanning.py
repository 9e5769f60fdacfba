import gzip
import io
import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.drawing import new_figure
from bench.reference import Reference, Transcript, batches
from bench.reference.letters import as_rna
from bench.sites.figures import draw_transcript
from bench.sites.metagene import metagene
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
    transcripts = [Transcript(f"t{i}", as_rna(letters)) for i, letters in enumerate(sequences)]
    sites = pd.concat(map(scanner.score, batches(transcripts, stretch)))
    assert sites[["transcript", "position", "motif", "padded"]].to_numpy().tolist() == expected
    assert sites["score"].tolist() == (model.judge(windows)["score"].tolist() if windows else [])
    assert (scanner.counts["centres"], scanner.counts["drach"]) == (adenosines, drach)


def test_a_percentage_gives_the_same_threshold_as_its_share(model):
    assert Scan(model, 99.9).score([Transcript("t", "GGACU")])["threshold"].tolist() == [0.999]


def test_a_built_in_reference_is_scanned_by_its_name(model, genome, tmp_path, monkeypatch):
    (fasta := tmp_path / "t.fa").write_text(
        "".join(f">{n}\n{genome.spliced(n)}\n" for n in genome.isoforms)
    )
    gtf = genome.save(tmp_path)["gtf"]
    mirrored = {("human-refseq", tmp_path): Reference(fasta, None, gtf)}
    monkeypatch.setattr("bench.data.built_in.read_reference", lambda *asked: mirrored[asked])
    named = bench.scan(model, "human-refseq", genes="long", data_dir=tmp_path)
    assert len(named) and named.equals(bench.scan(model, fasta, gtf=gtf, genes="long"))


def test_a_model_of_the_shortcut_alone_needs_force(command, transcript):
    Path("t.fa").write_text(f">t\n{transcript}")
    arguments = "scan", "t.fa", "--dataset", "demo", "--predictor", "control-motif", "--jobs", 1
    status, out, err = command(*arguments)
    assert (
        (status, out) == (2, "") and "AUC 0.500" in err and "--force" in err and "Training" in err
    )
    status, out, err = command(*arguments, "--force")
    assert status == 0 and out.startswith("transcript\tposition\tmotif\tscore\t")
    assert (
        "(simulated)" in err and "DRACH motifs. The scan skipped" in err and "Training" not in err
    )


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
    assert "not bases were left out (1 in all): bad" in err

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


def test_a_site_is_the_same_from_a_genome_and_from_its_transcripts(context_model, genome, tmp_path):
    files = genome.save(tmp_path)
    records = "".join(f">{name}\n{genome.spliced(name)}{'A' * 30}\n" for name in genome.isoforms)
    sites = bench.scan(context_model, **files)
    pd.testing.assert_frame_equal(
        bench.scan(context_model, io.StringIO(records), gtf=files["gtf"]), sites
    )
    pd.testing.assert_frame_equal(bench.scan(context_model, **files, genes="ABC1"), sites)
    assert len(sites) > 50 and set(sites["region"]) == {"5utr", "cds", "3utr"}
    described = sites[["gene", "symbol", "context", "strand", "threshold"]].drop_duplicates()
    assert described.to_numpy().tolist() == [["G1", "Abc1", "exons", genome.strand, 0.9]]
    bases = {genome.letters[position - 1] for position in sites["genome_position"]}
    assert bases == {"A" if genome.strand == "+" else "T"}

    bare = bench.scan(context_model, io.StringIO(records))
    assert "exons" not in set(bare["context"]) and "chromosome" not in bare
    assert bare["score"].tolist() != sites["score"].tolist()


def test_the_command_writes_what_python_returns(command, model_path, genome):
    files = genome.save()
    _, out, _ = command(
        "scan", "--genome", "genome.fa", "--gtf", "genes.gtf", "--model", model_path
    )
    assert out == bench.scan(model_path, **files).to_csv(sep="\t", index=False, lineterminator="\n")


def test_the_statement_covers_the_contexts_that_were_used(context_model, genome, tmp_path, capsys):
    bench.scan(context_model, **genome.save(tmp_path))
    placed = capsys.readouterr().err
    bench.scan(context_model, io.StringIO(">t\nGGACU"))
    fragment = capsys.readouterr().err
    for words in ("No specificity has been measured", "around a site alone"):
        assert words in fragment and words not in placed
    assert "exons known" in placed and "exons known" not in fragment


def test_the_statement_says_what_an_annotation_did_not_give(
    context_model, genome, tmp_path, capsys
):
    def notes(model):
        bench.scan(model, **files)
        err = capsys.readouterr().err
        return "does not use the exons" in err, "CDS rows would tell" in err

    files, calibration = genome.save(tmp_path), context_model.calibrations["none"]
    of_mrnas = replace(context_model, calibrations=dict.fromkeys(("none", "mrna"), calibration))
    of_windows = replace(context_model, calibrations={"none": calibration})
    assert (notes(context_model), notes(of_mrnas)) == ((False, False), (True, False))
    files["gtf"].write_text(re.sub(".*\tCDS\t.*\n", "", genome.gtf()))
    assert (notes(context_model), notes(of_windows)) == ((False, True), (True, False))


def test_the_metagene_position_is_the_share_of_its_region(context_model, genome, tmp_path):
    files = genome.save(tmp_path)
    transcripts = Reference(genome=files["genome"], annotation=files["gtf"], genes=["long"]).read()
    sites = Scan(context_model).score([*transcripts, Transcript("fragment", "GGACU")])
    expected = np.interp(sites["position"][:-1] - 0.5, [0, 50, 290, 420], [0, 1, 2, 3])
    assert sites["metagene"].tolist() == pytest.approx([*expected, np.nan], nan_ok=True)
    counts = metagene(sites).groupby("region")[["candidates", "calls"]].sum()
    by_region = sites[:-1].groupby("region")["call"].agg(["size", "sum"])
    assert counts.to_numpy().tolist() == by_region.to_numpy().tolist()


def test_one_gene_is_drawn_as_tracks_and_many_as_a_profile(command, model_path, transcript):
    Path("one.fa").write_text(f">a$1$\n{transcript}")
    Path("two.fa").write_text(f">a\n{transcript}\n>b\nCC")
    for name, words in (("one", ">a$1$<"), ("two", "All candidates")):
        assert command("scan", f"{name}.fa", "--model", model_path, "--plot", "p.svg")[0] == 0
        assert words in Path("p.svg").read_text()


@pytest.mark.parametrize("calls", [(0, 0), (0, 1), (1, 1)])
def test_the_pins_fill_their_figure_whatever_is_called(calls, tmp_path):
    sites = pd.DataFrame(
        {"position": (10, 90), "specificity": (0, 1), "call": calls, "threshold": 0.9}
    )
    with new_figure((9, 2.8), tmp_path / "pins.png") as figure:
        draw_transcript(figure, Transcript("t", "A" * 100), sites)
        pins = figure.axes[0]
        figure.draw_without_rendering()
        assert pins.get_position().height > 0.45


def test_a_model_without_exons_finds_the_frame_that_an_annotation_lacks(context_model, tmp_path):
    levels = {level: context_model.calibrations[level] for level in ("none", "mrna")}
    model = replace(context_model, calibrations=levels)
    mrna = "CCGGACTCC" + "ATG" + "GGACTC" * 60 + "TAA" + "CCGGACTCCC" * 6
    (fasta := tmp_path / "t.fa").write_text(f">t\n{mrna}\n")
    (gtf := tmp_path / "t.gtf").write_text(
        f'1\tx\texon\t1\t{len(mrna)}\t.\t+\t.\ttranscript_id "t";'
    )
    bare, placed = bench.scan(model, fasta), bench.scan(model, fasta, gtf=gtf)
    assert set(placed["context"]) == {"mrna"} and set(placed["region"]) == {""}
    assert placed["score"].tolist() == bare["score"].tolist()
