import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import reverse_complement

import bench

GENOME = "".join(np.random.default_rng(0).choice(list("ACGT"), 9000))
EXONS = [(start, start + 59) for start in range(101, 8900, 100)]
SPLICED = "".join(GENOME[start - 1 : end] for start, end in EXONS)


def gtf(name, strand="+", exons=EXONS, chromosome="chr1"):
    row = (
        f'{chromosome}\tx\texon\t{{}}\t{{}}\t.\t{strand}\t.\tgene_id "g"; transcript_id "{name}";\n'
    )
    return "".join(row.format(*exon) for exon in exons)


def test_every_bed_site_is_an_a_on_its_strand(command, model_path):
    Path("a.gtf").write_text("# a comment\n" + gtf("plus") + gtf("minus", "-", EXONS[::-1]))
    Path("t.fa").write_text(
        f">plus\n{SPLICED}\n>minus\n{reverse_complement(SPLICED)}\n>other\nGGACU"
    )
    options = "scan", "t.fa", "--model", model_path, "--gtf", "a.gtf"
    _, out, err = command(*options, "--format", "bed")
    bed = pd.read_csv(
        io.StringIO(out), sep="\t", names=["chr", "start", "end", "name", "score", "strand"]
    )
    tsv = pd.read_csv(io.StringIO(command(*options)[1]), sep="\t")
    assert "transcripts that the GTF lacks (1): other" in err
    assert f"BED leaves out 1 of {len(tsv)} sites" in err
    assert (
        bed["end"].tolist() == (bed["start"] + 1).tolist() == tsv["genome_position"][:-1].tolist()
    )
    assert ((bed["score"] >= 900) == tsv["call"][:-1]).all()

    exonic = [position for start, end in EXONS for position in range(start, end + 1)]
    for site in tsv[:-1].itertuples():
        along = exonic if site.strand == "+" else exonic[::-1]
        assert site.genome_position == along[site.position - 1]
        assert GENOME[int(site.genome_position) - 1] == {"+": "A", "-": "T"}[site.strand]
    assert set(bed["strand"]) == {"+", "-"} and len(bed) > 100


@pytest.mark.parametrize(
    ("header", "annotation", "problem"),
    [
        ("ENST01.5", gtf("ENST01"), None),
        ("ENST01", gtf("ENST01.5"), None),
        ("ENST01.4|ENSG01.2|-|-|A1BG-201|", gtf("ENST01.5"), None),
        ("gi|7|ref|NM_01.2| a gene", gtf("NM_01"), None),
        ("AT1G01010.2", gtf("AT1G01010.1"), "that the GTF lacks"),
        ("AT1G01010", gtf("AT1G01010.1") + gtf("AT1G01010.2"), "no single place"),
        ("t", gtf("t") + gtf("t", chromosome="chrY"), "no single place"),
        ("t", gtf("t", "."), "no single place and strand"),
        ("t", gtf("t", exons=EXONS[1:]), "length disagrees"),
    ],
    ids=range(9),
)
def test_names_are_matched_and_doubts_reported(
    model_path, tmp_path, capsys, header, annotation, problem
):
    (tmp_path / "a.gtf").write_text(annotation)
    sites = bench.scan(model_path, io.StringIO(f">{header}\n{SPLICED}"), gtf=tmp_path / "a.gtf")
    assert set(sites["genome_position"].isna()) == {problem is not None}
    assert (problem or "Scanned") in capsys.readouterr().err


def test_a_bed_file_that_would_lose_every_site_is_refused(command, model_path):
    Path("a.gtf").write_text(gtf("t"))
    Path("genome.fa").write_text(f">chr1\n{GENOME}")
    Path("a.bed").write_text("earlier")
    status, _, err = command(
        "scan", "genome.fa", "--model", model_path, "--gtf", "a.gtf", "--output", "a.bed"
    )
    assert status == 2 and "spliced transcripts" in err
    assert Path("a.bed").read_text() == "earlier"


def test_gff3_is_refused_with_advice(model_path, tmp_path):
    (tmp_path / "a.gff").write_text("1\tx\texon\t1\t9\t.\t+\t.\tParent=t")
    with pytest.raises(bench.InputError, match=r"line 1.*gffread"):
        bench.scan(model_path, io.StringIO(">t\nGGACU"), gtf=tmp_path / "a.gff")
