import csv
import gzip
import io
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from Bio import SeqIO

from bench.errors import InputError
from bench.reference import Account, Reference, one_per_gene


def read(transcripts=None, annotation=None, genome=None, **options):
    streams = [text and io.StringIO(text) for text in (transcripts, genome, annotation)]
    account = Account()
    return list(Reference(*streams, **options).read(account)), account


def assert_as_made(transcripts, genes):
    for transcript, gene in zip(transcripts, genes, strict=True):
        assert transcript.sequence == gene.mrna.replace("T", "U")
        assert (transcript.start_codon, transcript.stop_codon) == (gene.start, gene.stop)
        assert list(transcript.placement.to_genome(range(len(gene.mrna))) + 1) == gene.bases
        assert list(transcript.junctions) == list(np.flatnonzero(abs(np.diff(gene.bases)) > 1) + 1)


@pytest.mark.parametrize("kind", ["gtf", "gff3", "genepred"])
def test_every_format_gives_the_same_from_a_genome_and_from_transcripts(world, kind):
    spliced, account = read(genome=world.genome, annotation=world.annotation(kind))
    assert_as_made(spliced, world.genes)
    assert [(t.name, t.symbol) for t in spliced] == [
        (g.name, f"Abc{g.number}") for g in world.genes
    ]
    assert account.lines() == []
    given, _ = read(world.fasta, world.annotation(kind))
    assert [replace(transcript, header="") for transcript in given] == spliced


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "track name=genes\n\n" + text.replace("\t", " "),
        lambda text: "".join(sorted(text.splitlines(keepends=True), reverse=True)),
        lambda text: re.sub(r".*_codon.*\n", "", text),
        lambda text: re.sub(r".*start_codon.*\n", "", text).replace("stop_codon", "CDS"),
        lambda text: text + 'chr1\tx\texon\t1\t9\t.\t+\t.\tgene_id "t"; transcript_id ""; a "b";\n',
        lambda text: text + text,
        lambda text: text.replace("\texon\t", "\t exon \t").replace("_id ", "_id\xa0"),
    ],
    ids=["spaces", "unsorted", "no codon rows", "stop in CDS", "empty id", "twice", "odd spaces"],
)
def test_dialects_of_gtf(world, change):
    transcripts, _ = read(world.fasta, change(world.annotation("gtf")))
    assert_as_made(transcripts, world.genes)


@pytest.mark.parametrize("kind", ["gtf", "gff3", "genepred"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("escape", [{}, {"doublequote": False, "escapechar": "\\"}])
def test_an_annotation_that_was_saved_with_quotes(world, kind, quoting, escape):
    lines = [line for line in world.annotation(kind).splitlines() if not line.startswith("#")]
    rows = [[int(f) if f.isdecimal() else f for f in line.split("\t")] for line in lines]
    csv.writer(saved := io.StringIO(), delimiter="\t", quoting=quoting, **escape).writerows(rows)
    assert read(world.fasta, saved.getvalue())[0] == read(world.fasta, world.annotation(kind))[0]


@pytest.mark.skipif(not shutil.which("gffread"), reason="needs gffread")
def test_gffread_splices_and_places_alike(world, tmp_path):
    (tmp_path / "g.fa").write_text(world.genome.replace(" made up, A>G", ""))
    (tmp_path / "a.gff3").write_text(world.annotation("gff3"))
    command = "gffread a.gff3 -g g.fa -W -w t.fa -T -o t.gtf"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    ours = {t.name: t for t in Reference(None, tmp_path / "g.fa", tmp_path / "a.gff3").read()}
    theirs = list(SeqIO.parse(tmp_path / "t.fa", "fasta"))
    assert len(theirs) == len(ours) == len(world.genes)
    for record in theirs:
        transcript = ours[record.id.removeprefix("rna-")]
        assert transcript.sequence == str(record.seq).upper().replace("T", "U")
        coding, exons, segments = (
            np.array(re.findall(r"\d+", re.search(rf"{key}(\S+)", record.description)[1]), int) - 1
            for key in ("CDS=", "exons:", "segs:")
        )
        assert list(coding) == [transcript.start_codon, transcript.stop_codon + 2]
        along = exons if transcript.placement.strand == "+" else exons[::-1]
        assert list(transcript.placement.to_genome(segments)) == list(along)
    assert_as_made(Reference(tmp_path / "t.fa", annotation=tmp_path / "t.gtf").read(), world.genes)


@pytest.mark.parametrize(
    ("header", "identifier", "problem"),
    [
        ("NM_01.2 Homo sapiens", "rna-NM_01.2", None),
        ("hg38_ncbiRefSeq_NM_01.2 range=chr1:1-9", "NM_01.2", None),
        ("lcl|NC_000001.11_mrna_NM_01.2_1 [gene=F]", "NM_01.2", None),
        ("0100,ACCNUM:NM_01,Gene_ID:2", "NM_01.2", None),
        ("gi|7|ref|NM_01.2| a gene", "NM_01", None),
        ("ENST01.4|ENSG01.2|-|-|A1BG-201|", "ENST01", None),
        ("transcript:AT1G01010.1", "AT1G01010.1", None),
        ("AT1G01010.1", "transcript:AT1G01010.1", None),
        ("AT1G01010", "AT1G01010.1", None),
        ("YAL001C TFC3 SGDID:S01", "YAL001C_mRNA", None),
        ("AT1G01010.2", "AT1G01010.1", "that the annotation lacks"),
        ("NM_011", "NM_01", "that the annotation lacks"),
        ("ENST01.6", "ENST01.5", "another version"),
    ],
)
def test_one_rule_finds_the_accession(world, header, identifier, problem):
    gene, other = world.genes[:2]
    gtf = gene.rows({"exon": gene.runs()}, f'transcript_id "{identifier}";') + other.gtf()
    (transcript, _), account = read(f">{header}\n{gene.mrna}\n>{other.name}\n{other.mrna}", gtf)
    assert (transcript.placement is None) == bool(problem)
    assert [problem in reason for reason in account.unplaced] == [True] * bool(problem)


def test_names_that_never_match_are_refused_showing_both(world):
    with pytest.raises(InputError, match=r"has mine, and the annotation has NM_000000\.2"):
        read(">mine\nGGACU", world.annotation("gtf"))
    with pytest.raises(InputError, match=r"has contig7, and .* on chr1"):
        read(genome=">contig7\nGGACU", annotation=world.annotation("gtf"))


@pytest.mark.parametrize("kind", ["gtf", "gff3", "genepred"])
def test_what_a_sequence_needs_to_be_placed(world, kind):
    gene = world.genes[1]

    def reasons(mrna, name=gene.name):
        (transcript,), account = read(f">{name}\n{mrna}", getattr(gene, kind)())
        if transcript.placement:
            assert_as_made([transcript], [gene])
        return " ".join(account.unplaced)

    assert not reasons(gene.mrna + "AAA") and not reasons(gene.mrna + "A" * 80)
    assert not reasons(gene.mrna, "NM_000001.9")  # the codons confirm it
    assert "length" in reasons(gene.mrna + "C") and "length" in reasons(gene.mrna[1:])
    assert "codon" in reasons(gene.mrna[3:] + "CCC")
    assert "codon" in reasons(gene.mrna[: gene.stop] + "C" + gene.mrna[gene.stop + 1 :])


def test_rare_start_codons_and_coding_regions_cut_short(world):
    gene = world.genes[0]
    (rare,), _ = read(f">{gene.name}\n{gene.mrna.replace('ATG', 'CTG', 1)}", gene.gtf())
    assert rare.level == "exons" and rare.start_codon == gene.start

    cut = replace(gene, mrna=gene.mrna[99:], bases=gene.bases[99:], start=0, stop=gene.stop - 99)
    fasta = f">{cut.name}\n{cut.mrna}"
    for annotation in cut.gff3(), cut.genepred().replace("cmpl", "incmpl", 1):
        (partial,), _ = read(fasta, annotation)
        assert (partial.level, partial.start_codon, partial.stop_codon) == ("exons", None, cut.stop)
    assert read(fasta, cut.genepred())[0][0].placement is None  # said to be complete


@pytest.mark.parametrize("mark", ["", 'tag "cds_end_NF";'])
@pytest.mark.parametrize(
    ("mrna", "first", "last", "codons"),
    [
        ("CCCCC ATG CTG ACC CTA A", 6, 18, (5, None)),  # it ends in TAA, in another frame
        ("CCCCC ATG CCT GAC TAA", 6, 17, (5, 14)),
        ("A TGC CCT AAC CCC TAG CCCCC", 1, 16, (None, 13)),  # and here it begins with ATG
        ("ATG CCT AAC CCC TAG CCCCC", 1, 15, (0, 12)),
        ("ATG CTG ACT GAC TGA C TAG", 1, 19, (0, 16)),  # a frameshift leaves no frame open
    ],
)
def test_letters_at_the_cut_of_a_coding_region_are_a_codon_only_in_its_frame(
    mark, mrna, first, last, codons
):
    mrna = mrna.replace(" ", "")
    row = '1\tx\t{}\t{}\t{}\t.\t+\t.\ttranscript_id "t"; ' + mark + "\n"
    (found,), _ = read(
        f">t\n{mrna}", row.format("exon", 1, len(mrna)) + row.format("CDS", first, last)
    )
    assert found.placement and (found.start_codon, found.stop_codon) == codons


@pytest.mark.parametrize("attributes", ['transcript_id "t"; tag "{}";', "Parent=t;tag=basic,{}"])
@pytest.mark.parametrize(("tag", "start"), [("cds_start_NF", None), ("cds_end_NF", 0)])
def test_a_methionine_at_a_marked_cut_is_no_start_codon(attributes, tag, start):
    row = "1\tx\t{}\t1\t{}\t.\t+\t.\t" + attributes.format(tag) + "\n"
    (found,), _ = read(">t\nATGCCTAACCCCTAGCCCCC", row.format("exon", 20) + row.format("CDS", 15))
    assert found.placement and (found.start_codon, found.stop_codon) == (start, 12)


@pytest.mark.parametrize(
    ("second", "chosen"), [("chrY", "chr1"), ("chr1_KI270762v1_alt", "chr1"), ("chr2", None)]
)
def test_a_transcript_in_two_places(world, second, chosen):
    gene = world.genes[0]
    (found,), _ = read(
        f">{gene.name}\n{gene.mrna}", gene.gtf().replace("chr1", second) + gene.gtf()
    )
    assert (found.placement and found.placement.chromosome) == chosen


def test_gff3_without_exon_rows_and_with_tairs_proteins(world):
    gene = world.genes[2]
    coding = gene.runs(gene.start, gene.stop + 3)
    gff3 = gene.rows({"protein": coding[:1]}, "ID=P") + gene.rows({"CDS": coding}, "Parent=T%2C1,P")
    (found,), _ = read(genome=world.genome, annotation=gff3 + "##FASTA\n>chr1\nACGT\n")
    assert found.name == "T,1" and found.start_codon == 0
    assert found.sequence == gene.mrna[gene.start : gene.stop + 3].replace("T", "U")


def test_ensembls_version_joins_the_name(world):
    gtf = world.genes[0].gtf().replace('"NM_000000.2";', '"ENST07"; transcript_version "4";')
    assert read(genome=world.genome, annotation=gtf)[0][0].name == "ENST07.4"


def test_chromosomes_under_other_names(world, tmp_path, monkeypatch):
    monkeypatch.setattr("bench.reference.genome.BLOCK", 7)  # headers span blocks
    region = "{}\tx\tregion\t1\t9\t.\t+\t.\tID=r;Name=1;chromosome=1;genome={}\n"
    gff3 = region.format("NC_01.9", "chromosome") + region.format("NT_05.1", "genomic")
    gff3 += world.annotation("gff3").replace("chr1", "NC_01.9")
    path = tmp_path / "a.gff3.gz"
    path.write_bytes(gzip.compress(gff3.encode()))
    reference = Reference(genome=io.StringIO(f">0\nACGT\n{world.genome}>2\nAC"), annotation=path)
    assert_as_made(reference.read(), world.genes)
    found = [reference.chromosomes().find(name) for name in ("1", "Chr1", "NC_01.9", "11")]
    assert found == ["NC_01.9"] * 3 + [None]


def test_what_a_genome_cannot_give_is_counted_or_refused(world):
    first, *_, last = world.genes
    gtf = world.annotation("gtf").replace(first.gtf(), first.gtf().replace("chr1", "chr2"))
    transcripts, account = read(genome=f">1\n{world.chromosome[:-1]}", annotation=gtf)
    assert_as_made(transcripts, world.genes[1:-1])
    assert list(account.left_out.values()) == [[last.name], [first.name]]
    with pytest.raises(InputError, match="two assemblies"):
        read(genome=f">1\nA{world.chromosome}", annotation=gtf)
    with pytest.raises(InputError, match=r"No transcript could be spliced.*codon"):
        read(genome=f">1\nA{world.chromosome}", annotation=gtf, genes=["Abc3"])
    with pytest.raises(InputError, match="'#' at position 1"):
        read(genome=f">1\n# a note\n{world.chromosome}", annotation=gtf)


@pytest.mark.parametrize("line", [1, 5])
@pytest.mark.parametrize("kind", ["gtf", "gff3"])
def test_a_damaged_row_is_named(world, kind, line):
    rows = world.annotation(kind).splitlines(keepends=True)
    rows.insert(line - 1, 'chr1\tx\texon\t1e3\t2000\t.\t+\t.\tParent=a; transcript_id "a"\n')
    with pytest.raises(InputError, match=f"line {line}:"):
        read(world.fasta, "".join(rows))


@pytest.mark.parametrize("starts", ["1,,20,", "1,2x,", "1,-20,", "1,", f"1,{'9' * 20},", ""])
def test_damaged_exons_are_named_even_in_a_genepred_row_that_is_not_used(world, starts):
    row = f"unused\tchr1\t+\t1\t30\t1\t1\t2\t{starts}\t9,30,\n"
    with pytest.raises(InputError, match="line 61:"):
        read(world.fasta, world.annotation("genepred") + row)


def test_a_damaged_first_row_of_a_genepred_file_is_no_title(world):
    with pytest.raises(InputError, match="line 1:"):
        read(world.fasta, "t\tchr1\t+\t1\t30\tNA\t1\t1\t1,\t30,\n" + world.annotation("genepred"))


def test_genes_are_chosen_by_any_name(world):
    for source in {"genome": world.genome}, {"transcripts": world.fasta}:
        source["annotation"] = world.annotation("gff3")
        chosen, _ = read(**source, genes=["aBC7", "g3", "nm_000011"])
        assert [transcript.gene for transcript in chosen] == ["G3", "G7", "G11"]
        with pytest.raises(InputError, match=r"no gene 'Abd17'\. Did you mean Abc17"):
            read(**source, genes=["Abc1", "Abd17"])


@pytest.mark.parametrize(
    ("header", "gene", "symbol"),
    [
        ("ENST01.4|ENSG01.2|-|-|MYC-201|MYC|9|", "ENSG01.2", "MYC"),
        ("ENST01.4 cdna gene:ENSG01.2 gene_biotype:x gene_symbol:MYC", "ENSG01.2", "MYC"),
        ("NM_01.2 Homo sapiens MYC (bHLH) factor (MYC), transcript variant 1, mRNA", "MYC", "MYC"),
        ("01,ACCNUM:NM_01,Gene_ID:4609,Gene_Name:MYC", "4609", "MYC"),
        ("AT1G01010.2 | Symbols: NAC001, ANAC001 | a protein", "AT1G01010", "NAC001"),
        ("my clone (new)", "", ""),
    ],
)
def test_headers_name_their_genes(header, gene, symbol):
    (transcript,), _ = read(f">{header}\nGGACU", genes=[symbol.lower()] if symbol else [])
    assert (transcript.gene, transcript.symbol) == (gene, symbol)


def test_one_per_gene_keeps_the_longest():
    lengths = {"AT1G01010.1": 5, "x": 5, "AT1G01010.3": 9, "AT1G01010.2": 9, "y": 6}
    transcripts, _ = read("".join(f">{name}\n{'C' * n}\n" for name, n in lengths.items()))
    assert [transcript.name for transcript in one_per_gene(transcripts)] == [
        "x",
        "AT1G01010.2",
        "y",
    ]
