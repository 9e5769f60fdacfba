import io
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.reference import Reference
from bench.sites.formats import as_text
from bench.sites.scanning import Scan

GENOME = "--genome", "genome.fa", "--gtf", "genes.gtf"
cells = st.tuples(
    st.none() | st.text('a=-,"\t\n é', max_size=4),
    st.none() | st.integers(-5, 10**12),
    st.none() | st.floats() | st.integers(-9, 10**6 + 9).map(lambda millionths: millionths / 1e6),
)


@given(st.lists(cells, max_size=6), st.sampled_from([("csv", ","), ("tsv", "\t")]))
def test_text_is_what_pandas_writes(rows, form):
    table = pd.DataFrame(rows, columns=["name", "place", "score"], dtype=object)
    table = table.astype({"place": "Int64", "score": float})
    guarded = table.assign(name=table["name"].str.replace(r"^(?=[-=\t][\s\S])", "'", regex=True))
    expected = guarded.to_csv(sep=form[1], index=False, lineterminator="\n")
    assert "".join(as_text([table[:2], table[2:]], form[0])) == expected


@pytest.mark.parametrize("calls_only", [False, True])
def test_bed_has_each_site_once_from_the_longest_isoform(
    context_model, genome, tmp_path, calls_only
):
    files = genome.save(tmp_path)
    sites = bench.scan(context_model, **files, specificity=0.5)
    expected = [
        f"chr1\t{at - 1}\t{at}\tlong:{site.position}:{site.motif}:{'un' * (1 - site.call)}called\t"
        f"{round(site.specificity * 10_000) // 10}\t{genome.strand}\t{at - 1}\t{at}\t"
        + ("213,94,0" if site.call else "170,170,170")
        for site in sites.query("transcript == 'long'").sort_values("genome_position").itertuples()
        if (at := site.genome_position) and site.call >= calls_only
    ]
    scanner = Scan(context_model, 0.5)
    transcripts = Reference(genome=files["genome"], annotation=files["gtf"]).read()
    tables = [scanner.score([one], on_genome=True) for one in transcripts]
    lines = "".join(as_text(tables, "bed", calls_only)).splitlines()
    assert [line for line in lines if "\tlong:" in line] == expected
    starts = [int(line.split("\t")[1]) for line in lines]
    assert starts == sorted(set(starts))
    only_short = set(sites["genome_position"]) - set(
        sites.query("transcript == 'long'")["genome_position"]
    )
    assert {int(line.split("\t")[2]) for line in lines if "\tshort:" in line} <= only_short


@pytest.mark.skipif(
    not (shutil.which("tabix") and shutil.which("bedtools")), reason="needs tabix and bedtools"
)
def test_tabix_and_bedtools_read_the_bed(command, model_path, genome):
    def run(line):
        done = subprocess.run(line.split(), check=True, capture_output=True, text=True)
        return done.stdout.splitlines()

    places = set(bench.scan(model_path, **genome.save())["genome_position"])
    assert command("scan", *GENOME, "--model", model_path, "--output", "a.bed.gz")[0] == 0
    run("tabix -p bed a.bed.gz")
    assert len(run("tabix a.bed.gz chr1:1-300")) == sum(place <= 300 for place in places) > 0
    assert run("bedtools merge -i a.bed.gz") == [f"chr1\t{at - 1}\t{at}" for at in sorted(places)]


def test_bed_counts_unplaced_sites_and_refuses_to_lose_them_all(command, model_path, genome):
    genome.save()
    scan = "scan", "t.fa", "--gtf", "genes.gtf", "--model", model_path, "--output", "a.bed"
    Path("t.fa").write_text(f">long\n{genome.spliced('long')}\n>other\nGGACU")
    assert "BED leaves out 1 of" in command(*scan)[2]
    earlier = Path("a.bed").read_text()
    Path("t.fa").write_text(">long\nGGACU")
    status, _, err = command(*scan)
    assert status == 2 and "places no site" in err and Path("a.bed").read_text() == earlier


@pytest.mark.parametrize("name", ["x.bedgraph", "x.BigWig", "x.gff3.gz", "x.tsv.bz2", "x.json"])
def test_an_ending_of_another_format_is_refused(command, model_path, name):
    Path("t.fa").write_text(">t\nGGACU")
    status, _, err = command("scan", "t.fa", "--model", model_path, "--output", name)
    assert status == 2 and "cannot write" in err and not Path(name).exists()


@pytest.mark.parametrize(
    "arguments",
    [
        "scan - --output in.txt",
        "scan in.txt --output link.tsv",
        "scan --genome in.txt --gtf other --output in.txt",
        "scan other --gtf in.txt --plot link.svg",
        "variants - --transcripts other --output in.txt",
        "variants --site t:3 --transcripts in.txt --plot link.svg",
    ],
)
def test_no_input_is_overwritten(command, model_path, monkeypatch, arguments):
    Path("in.txt").write_text(">t\nGGACU")
    Path("link.tsv").symlink_to("in.txt")
    Path("link.svg").hardlink_to("in.txt")
    with Path("in.txt").open() as given:
        monkeypatch.setattr(sys, "stdin", given)
        status, _, err = command(*arguments.split(), "--model", model_path)
    assert status == 2 and "overwrite" in err and Path("in.txt").read_text() == ">t\nGGACU"


def test_a_scan_without_sites_writes_a_header_or_an_empty_bed(command, model_path):
    Path("t.fa").write_text(">t\nCCCCCCCC")
    scan = "scan", "t.fa", "--model", model_path
    assert pd.read_csv(io.StringIO(command(*scan)[1]), sep="\t").shape == (0, 13)
    assert command(*scan, "--format", "bed")[:2] == (0, "")
