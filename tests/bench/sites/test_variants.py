import gzip
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import reverse_complement
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bench
from bench.reference import Reference, Sites
from bench.sites import effects
from bench.sites.figures import MOST_LETTERS
from bench.sites.scanning import Scan
from bench.sites.site_map import site_map
from bench.sites.substitutions import substitution_map
from bench.sites.vcf import Variant, read_vcf


def line(genome, start, end, letters, chromosome="1"):
    """The VCF line of an edit, given as if the gene were on the plus strand."""
    if genome.strand == "-":
        size = len(genome.letters)
        start, end, letters = size - end, size - start, reverse_complement(letters)
    anchor = "" if end - start == len(letters) else genome.letters[start - 1]
    ref = anchor + genome.letters[start:end]
    return f"{chromosome}\t{start + 1 - len(anchor)}\t.\t{ref}\t{anchor}{letters}\n"


def windows(letters, positions):
    padded = f"{'N' * 10}{letters}{'N' * 10}"
    return [padded[position - 1 : position + 20] for position in positions]


def assert_equals_two_scans(rows, scans, sequences):
    untouched = []
    for side, column, scan, letters in zip(
        ("ref", "alt"), ("position", "position_alt"), scans, sequences, strict=True
    ):
        scan, scored = scan.set_index("position"), rows.dropna(subset=f"score_{side}")
        for name in ("score", "specificity", "call", "motif"):
            assert scored[f"{name}_{side}"].tolist() == scan[name][scored[column]].tolist()
        assert scored[column].is_unique
        untouched.append(windows(letters, scan.index.difference(scored[column])))
    assert untouched[0] == untouched[1]  # so no changed site is missing
    for row in rows.itertuples():
        by_score = {-1: "weaker", 1: "stronger"}.get(np.sign(row.score_alt - row.score_ref), "none")
        by_call = {(1, 0): "lost", (0, 1): "gained"}.get((row.call_ref, row.call_alt))
        assert row.effect == (by_call or by_score)
        if pd.notna(row.position) and pd.notna(row.position_alt):
            assert row.position_alt - row.position in (0, len(sequences[1]) - len(sequences[0]))
            before, after = map(windows, sequences, ([row.position], [row.position_alt]))
            assert before != after


edits = st.tuples(
    st.integers(0, 4), st.text("ACGT", max_size=3) | st.sampled_from(["GGACT", "AC", "A", ""])
)


@settings(max_examples=50)
@given(st.integers(21, 555) | st.sampled_from([146, 149, 200, 259, 330, 69, 73, 426, 430]), edits)
def test_variants_equal_two_scans(context_model, genome, tmp_path_factory, start, edit):
    removed, letters = edit
    end, size = start + removed, len(genome.letters)
    assume(removed or letters)
    plus = genome if genome.strand == "+" else genome.turned()
    assume(plus.letters[start:end] != letters)
    # Inside an exon, and clear of both codons.
    assume(any(a <= start and end <= b and start < b and a < end for a, b in plus.isoforms["long"]))
    assume(not any(start < codon + 3 and codon < end for codon in (70, 427)))
    shared = {*plus.letters[start:end]} & {*letters}
    assume(not shared or removed == len(letters) or 23 < start < 66 or 434 < start < 550)

    vcf = io.StringIO(line(genome, start, end, letters))
    if genome.strand == "+":
        after = genome.edited(start, end, letters)
    else:
        after = genome.edited(size - end, size - start, reverse_complement(letters))
    folder = tmp_path_factory.getbasetemp()
    options = {"specificity": 0.5, **genome.save(folder)}
    rows, first = (
        bench.variants(context_model, vcf, **options),
        bench.scan(context_model, **options),
    )
    second = bench.scan(context_model, specificity=0.5, **after.save(folder))
    for name in genome.isoforms:
        own = [table[table["transcript"] == name] for table in (rows, first, second)]
        assert_equals_two_scans(own[0], own[1:], [genome.spliced(name), after.spliced(name)])


@pytest.mark.parametrize("edit", [(210, 211, "T"), (212, 213, ""), (400, 400, "TAAG")])
def test_without_annotation_the_reading_frame_is_found_anew(context_model, edit):
    before = "CCGGACTCC" + "ATG" + "GGACTC" * 120 + "TAA" + "CGGACT" * 10
    start, end, letters = edit
    after = before[:start] + letters + before[end:]
    vcf = f"t\t{start}\t.\t{before[start - 1 : end]}\t{before[start - 1]}{letters}"
    fastas = [f">t\n{sequence}" for sequence in (before, after)]
    rows = bench.variants(context_model, io.StringIO(vcf), transcripts=io.StringIO(fastas[0]))
    scans = [bench.scan(context_model, io.StringIO(fasta)) for fasta in fastas]
    assert len(rows) > 1 and set(rows["context"]) == {"mrna"}
    assert_equals_two_scans(rows, scans, [before, after])


def test_changing_a_called_a_gives_lost(context_model, genome, tmp_path, monkeypatch):
    monkeypatch.setattr(effects, "BASES_AT_A_TIME", 5000)
    options = {"specificity": 0.5, **genome.save(tmp_path)}
    sites = bench.scan(context_model, **options).query("transcript == 'long'")
    alleles = "A\tC,G" if genome.strand == "+" else "T\tG,C"
    vcf = "".join(f"chr1\t{at}\t.\t{alleles}\n" for at in sites["genome_position"])
    rows = bench.variants(context_model, io.StringIO(vcf), **options)
    rows = rows.merge(sites, on=["transcript", "position", "genome_position"])
    assert len(rows) == 2 * len(sites) and rows["score_alt"].isna().all()
    assert rows["score_ref"].equals(rows["score"])
    assert rows["effect"].tolist() == rows["call"].map({1: "lost", 0: "none"}).tolist()
    assert set(rows["effect"]) == {"lost", "none"}


@pytest.mark.parametrize(
    "alleles", ["5\t.\tGA\tG", "6\t.\tAA\tA", "7\t.\tAA\tA", "6\t.\tAAAC\tAAC"]
)
def test_a_site_survives_an_indel_in_a_repeat_wherever_it_is_written(context_model, alleles):
    fasta = io.StringIO(">t\nCCCCGAAACTCCCC")
    rows = bench.variants(context_model, io.StringIO(f"t\t{alleles}"), transcripts=fasta)
    found = rows[["position", "position_alt", "motif_ref", "motif_alt"]].to_numpy().tolist()
    assert found == [[8, 7, "AAACU", "GAACU"]]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ((150, 151, None), "1 at a splice site"),
        ((328, 329, None), "1 at a splice site"),
        ((150, 150, "CC"), "1 at a splice site"),
        ((330, 330, "CC"), "1 at a splice site"),
        ((148, 153, ""), "1 at a splice site"),
        ((18, 22, ""), "1 at a splice site or across the end"),
        ((152, 153, None), "1 outside every window"),
        ((152, 152, "CC"), "1 outside every window"),
        ((327, 328, None), "1 outside every window"),
        ((19, 20, None), "1 outside every window"),
        ((72, 73, "C"), "1 in a start or stop codon"),
        ((428, 428, "C"), "1 in a start or stop codon"),
        ((450, 501, ""), "1 structural"),
        ((450, 451, "N"), "1 whose ALT has an uncertain base"),
    ],
)
def test_what_cannot_be_judged_is_counted(context_model, genome, tmp_path, capsys, edit, words):
    if edit[2] is None:  # any other base
        plus = genome if genome.strand == "+" else genome.turned()
        edit = *edit[:2], reverse_complement(plus.letters[edit[0]])
    rows = bench.variants(context_model, io.StringIO(line(genome, *edit)), **genome.save(tmp_path))
    err = capsys.readouterr().err
    assert rows.empty and words in err and "not been checked against experiments" in err


def test_a_wrong_ref_is_counted_and_many_are_refused(command, model_path, genome):
    genome.save()
    options = "--genome", "genome.fa", "--gtf", "genes.gtf", "--model", model_path
    wrong = [f"1\t{at}\t.\t{'CA'[genome.letters[at - 1] == 'C']}\tG\n" for at in range(90, 100)]
    others = line(genome, 460, 461, "") + "1\t9\t.\tA\t<DEL>\n2\t9\t.\tA\tC\n"
    Path("a.vcf.gz").write_bytes(
        gzip.compress(f"##fileformat=VCFv4.2\n{wrong[0]}{others}".encode())
    )
    status, out, err = command("variants", "a.vcf.gz", *options)
    assert status == 0 and out.startswith(
        "chromosome\tgenome_position\tref\talt\ttranscript\tposition\tscore_ref\tscore_alt\teffect\t"
    )
    assert all(words in err for words in ("1 whose REF", "1 structural", "1 on a chromosome"))
    for vcf, words in (("".join(wrong), "another assembly"), ("X\t9\t.\tA\tC", r"(X) is a name")):
        Path("a.vcf").write_text(vcf)
        status, out, err = command("variants", "a.vcf", *options)
        assert (status, out) == (2, "") and words in err


def test_a_chrom_that_could_be_either_of_two_transcripts_is_refused(context_model):
    def judged(chrom):
        fasta = io.StringIO(">AT1G01010.1\nCCGGACTCC\n>AT1G01010.2\nCCGGACTGG")
        return bench.variants(context_model, io.StringIO(f"{chrom} 5 . A G"), transcripts=fasta)

    assert judged("AT1G01010.2")["transcript"].tolist() == ["AT1G01010.2"]
    with pytest.raises(bench.InputError, match=r"AT1G01010\.1, AT1G01010\.2"):
        judged("AT1G01010")


def test_an_unplaced_transcript_is_not_taken_for_the_chromosome_of_its_name(context_model):
    fasta = io.StringIO(">1\nCCGGACTCC\n>t\nTTGGACTTT")
    gtf = io.StringIO('1 x exon 101 109 . + . transcript_id "t";')
    vcf = io.StringIO("1 5 . A G\n1 105 . A G")
    rows = bench.variants(context_model, vcf, transcripts=fasta, gtf=gtf)
    assert rows["transcript"].tolist() == ["t"]


def test_a_vcf_is_read_as_people_save_it():
    saved = (
        '"##x=a,b"\t\t\r\nCHROM POS ID REF ALT\n1\t5\trs1\tA\t"C,GT"\t.\r\n\n2 7 . g t\n1 9 . A .\n'
    )
    assert read_vcf(io.StringIO(saved)) == [
        Variant("1", 5, "rs1", "A", "C"),
        Variant("1", 5, "rs1", "A", "GT"),
        Variant("2", 7, ".", "g", "t"),
    ]


@pytest.mark.parametrize(
    "text", ["1\t5\tA\tC", "1\t1e5\t.\tA\tC", "1\t5\t.\tA\t-", ">t\nACGT", "#"]
)
def test_what_is_no_vcf_is_refused(text):
    with pytest.raises(bench.InputError, match=r"line 1|no variants"):
        read_vcf(io.StringIO(text))


def test_the_map_of_a_site_is_the_substitution_map(context_model, genome, tmp_path):
    files = genome.save(tmp_path)
    (transcript,) = Reference(genome=files["genome"], annotation=files["gtf"], genes="long").read()
    sites = Sites.candidates([transcript])[-4:-3]
    found = site_map(Scan(context_model), transcript, int(sites.position[0]) + 1)
    (expected,) = substitution_map(
        lambda codes, context: context_model.judge(codes, context=context)["score"],
        sites.windows(21),
        sites.context(),
    )
    is_judged = ~np.isnan(found.changes)
    assert found.changes[is_judged] == pytest.approx(expected[is_judged])
    # DRACH allows 3, 2, 1, 1 and 3 bases at its five positions.
    assert is_judged.sum(axis=0).tolist() == [4] * 8 + [3, 2, 1, 1, 3] + [4] * 8
    assert len(found.table) == 3 * 21


@pytest.mark.parametrize(("length", "panels"), [(101, 1), (301, 2)])
def test_a_map_shows_the_letters_around_its_site(
    context_model, monkeypatch, tmp_path, length, panels
):
    drawn = []
    monkeypatch.setattr(
        "bench.sites.site_map.draw_substitutions", lambda _, *view: drawn.append(view)
    )
    fasta = io.StringIO(f">t\n{'C' * 200}GGACT{'G' * 200}")
    model = replace(context_model, length=length)
    bench.variants(model, site="t:203", transcripts=fasta, plot=tmp_path / "map.svg")
    changes, letters, _ = drawn[-1]
    flank = len(letters) // 2 - 2
    assert len(drawn) == panels and changes.shape[1] == len(letters) <= MOST_LETTERS
    assert letters == f"{'C' * flank}GGACU{'G' * flank}"


def test_a_place_on_the_genome_is_not_taken_for_a_gene(context_model, genome, tmp_path):
    with pytest.raises(bench.InputError, match=r"'1' is a chromosome.*TRANSCRIPT:POSITION"):
        bench.variants(context_model, site="1:100", **genome.save(tmp_path))


def test_a_gene_in_place_of_a_transcript_is_answered_with_its_own(context_model):
    fasta = ">t1 gene=Abc1\nGGACU\n>t2 gene=Other\nGGACU\n>t3 gene=Abc1\nGGACU\n"
    with pytest.raises(
        bench.InputError, match=r"is a gene. Name one of its transcripts: t1\W+(and )?t3\."
    ):
        bench.variants(context_model, site="abc1:3", transcripts=io.StringIO(fasta))


def test_site_draws_its_map_and_names_the_nearest_sites(command, model_path):
    Path("t.fa").write_text(">u\nGGACU\n>t.1\nCCGGACUCC")
    options = "variants", "--transcripts", "t.fa", "--model", model_path, "--site"
    status, out, _ = command(*options, "t.1:5", "--plot", "map.svg")
    assert status == 0 and out.count("\n") == 1 + 3 * 9 and "t.1:5" in Path("map.svg").read_text()
    for site, words in (
        ("t.1:4", "nearest sites are at 5."),
        ("t.1:0", "nearest sites are at 5."),
        ("t.1:99", "nearest sites are at 5."),
        ("v:5", "u, t.1"),
        ("t.1", "TRANSCRIPT:POSITION"),
    ):
        status, _, err = command(*options, site)
        assert status == 2 and words in err
