"""Every kind of site list gives the same sites, or a refusal that names the cause."""

import gzip
import os

import numpy as np
import pandas as pd
import pytest

import bench
from bench.data.building import placing, reading
from bench.data.building.site_lists import Fate, Thresholds

pytestmark = pytest.mark.usefixtures("unaudited")

BED6 = "{chromosome}\t{start}\t{end}\tmy site\t.\t{strand}"
METHYL = "{chromosome}\t{start}\t{end}\t{code}\t9\t{strand}\t{start}\t{end}\t255,0,0\t"
COUNTS = "{reads} {percent} 1 2 0 0 0 0 0"
M6ANET = "transcript_id,transcript_position,n_reads,probability_modified,kmer,mod_ratio\n"


def places(rows, first=0):
    return set(zip(rows["transcript"], rows["position"] - first, strict=True))


def classes(table):
    return [places(table[table["label"] == label], first=1) for label in (1, 0)]


@pytest.mark.parametrize(
    ("line", "header"),
    [
        ("{chromosome}\t{start}\t{end}", ""),
        ("{chromosome}\t{end}\t{end}", ""),
        ("{chromosome} {start} {end}", "track name=sites\n# made today\n"),
        (BED6, ""),
        (BED6 + "\r\n", "\ufeff"),
        (BED6 + "\t0\t0\t0\t1\t1,\t0,", ""),
        ("{chromosome},{start},{end}", ""),
        ("{chromosome}\t{start}\t{end}\t{strand}", "#chrom\tchromStart\tchromEnd\tstrand\n"),
        ("{chromosome}\t{end}\t{strand}", ""),
        ("{chromosome},{start},{strand}", "chr,pos,strand\n"),
        ("{end:,};{chromosome};0,5", "Table S1\n\nPosition;Chromosome;Level\n"),
        ('"{position}","{chromosome}",{end}', '"seqnames","start"\n'),
        ("{transcript},{position}", "transcript,position\n"),
        ("{transcript},{next},{strand}", "transcript_id,pos,strand\n"),
        ("{transcript}\t{position}\t{next}", ""),
    ],
)
def test_each_kind_of_list_gives_its_sites_and_all_other_candidates(world, listed, line, header):
    table = bench.build(listed(world.sites, line, header), **world.reference, negatives="all")
    others = world.candidates.drop(world.sites.index).query("transcript != 'tx0'")
    others = others[others["motif"].isin(world.sites["motif"])]
    assert classes(table) == [places(world.sites), places(others)]


def test_gzip_a_workbook_and_names_without_chr(world, listed, tmp_path):
    (packed := tmp_path / "sites.gz").write_bytes(
        gzip.compress(listed(world.sites, BED6).read_bytes().replace(b"chr", b""))
    )
    world.sites[["chromosome", "start"]].to_excel(book := tmp_path / "sites.xlsx")
    for path in (packed, book):
        table = bench.build(path, transcripts=world.transcripts, gtf=world.gtf, negatives="all")
        assert classes(table)[0] == places(world.sites)


def test_windows_are_found_by_their_central_bases(world, tmp_path):
    sites = world.sites.query("25 <= position < 1270")
    with (path := tmp_path / "windows.fa").open("w") as file:
        for row in sites.itertuples():
            bases = world.sequences[row.transcript][row.position - 25 : row.position + 26]
            file.write(f">P{row.Index}\nCCC{bases}CCC\n>N{row.Index}\n{'ACG' * 19}\n")
    assert classes(bench.build(path, **world.reference, negatives="all"))[0] == places(sites)


def test_a_row_on_another_isoform_is_carried_through_the_genome(world, listed):
    sites = world.sites.query("strand == '-' and position >= 600")  # the short one lacks 600 nt
    rows = sites.assign(
        transcript=sites["transcript"].str.replace("tx", "short"), position=sites["position"] - 600
    )
    path = listed(rows, "{transcript},{next}", "transcript,position\n")
    assert classes(bench.build(path, **world.reference, negatives="all"))[0] == places(sites)


@pytest.mark.parametrize(
    ("line", "header"),
    [
        (METHYL + COUNTS, ""),
        (METHYL + COUNTS.replace(" ", "\t"), ""),
        (METHYL + COUNTS, "chrom\tchromStart\tchromEnd\tname\tscore\tstrand\n"),
        (METHYL.replace("{strand}", ".").replace("{code}", "{code},DRACH,2") + COUNTS, ""),
        ((METHYL + "{reads}\t{percent}").replace("\t", ";"), ""),
        ("{chromosome},{end},{code},{reads},{percent}%", "chr,pos,mod_code,depth,Mod. rate\n"),
        ("{chromosome},{end},{code},{reads},{percent}", "chr,pos,mod_code,total_reads,meth_pct\n"),
    ],
)
def test_coverage_and_level_decide(world, listed, line, header, monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_ROWS", 200)
    monkeypatch.setattr(placing, "BLOCK_ROWS", 150)
    random, count = np.random.default_rng(1), len(world.candidates)
    rows = world.candidates.assign(
        code=random.choice(["a", "a", "a", "17596"], count),
        reads=random.choice([19, 20, 90], count),
        percent=random.choice([0, 1.99, 2, 9.99, 10, 100], count),
    )
    table = bench.build(listed(rows, line, header), **world.reference, negatives="all")

    covered = rows.query("code == 'a' and reads >= 20")
    sites, others = covered.query("percent >= 10"), covered.query("percent < 2")
    usable = others["transcript"].isin(sites["transcript"]) & others["motif"].isin(sites["motif"])
    assert classes(table) == [places(sites), places(others[usable])]
    assert set(table.query("label == 1")["level"]) == {0.1, 1}
    assert set(table["coverage"]) == {20, 90}
    assert {fate: count for fate, count in table.attrs["rows"].items() if count} == {
        "other_modification": (rows["code"] != "a").sum(),
        "low_coverage": len(rows.query("code == 'a' and reads < 20")),
        "low_level": len(covered) - len(sites) - len(others),
        "non_site": len(others),
        "site": len(sites),
    }


@pytest.mark.parametrize(
    ("line", "header"),
    [
        (METHYL + COUNTS, ""),
        ("{chromosome},{end},{percent}", "chr,pos,level\n"),
        ("{chromosome}\t{start}\t{end}\t{percent}", ""),
        ("{chromosome}\t{start}\t{end}\t{percent:.0f}\t{reads}", ""),
    ],
)
def test_a_row_at_0_percent_is_never_a_site(world, listed, line, header):
    is_site = world.candidates.index.isin(world.sites.index)
    path = listed(
        world.candidates.assign(code="a", reads=50, percent=is_site * 50.0)[:-40], line, header
    )
    table = bench.build(path, **world.reference, negatives="all")
    assert classes(table)[0] == places(world.candidates[:-40][is_site[:-40]])
    with pytest.raises(bench.InputError, match="above 0"):
        bench.build(path, **world.reference, min_level=0)


def test_a_site_with_too_few_reads_is_no_negative(world, listed):
    other_a = world.adenosines.drop(world.candidates.index).head(3).assign(reads=5)
    sites = world.sites.assign(reads=np.resize([5, 50], len(world.sites)))
    path = listed(pd.concat([sites, other_a]), "{chromosome},{end},{reads}", "chr,pos,reads\n")
    table = bench.build(path, **world.reference, negatives="all")
    positives, negatives = classes(table)
    assert positives == places(sites.query("reads == 50"))
    assert negatives and not negatives & places(sites)
    assert table.attrs["rows"]["low_coverage"] == len(sites) - len(positives) + len(other_a)


@pytest.mark.parametrize(("cell", "reads"), [("25.000", 25), ("1,250", 1250), ("1 250", 1250)])
def test_coverage_as_programs_write_it(world, listed, cell, reads):
    path = listed(world.sites, "{chromosome};{end};" + cell, "chr;pos;coverage\n")
    assert set(bench.build(path, **world.reference)["coverage"].dropna()) == {reads}


def test_a_row_that_is_commented_out_is_no_site(world, listed):
    rows = world.sites.assign(gene=np.resize(["a", "#N/A", "# b"], len(world.sites)))
    path = listed(rows, "{gene},{chromosome},{end}", "gene,chr,pos\n")
    table = bench.build(path, **world.reference, negatives="all")
    assert classes(table)[0] == places(rows.query("gene != '# b'"))


def test_a_pipe_is_refused_and_not_read_in_part(world, listed):
    out, into = os.pipe()
    with os.fdopen(into, "wb") as writing:
        writing.write(listed(world.sites, BED6).read_bytes() * 10)
    with os.fdopen(out), pytest.raises(bench.InputError, match="is a pipe"):
        bench.build(f"/dev/fd/{out}", **world.reference)


def test_m6anet_is_read_by_its_probability(world, listed):
    chances = np.resize([0.9, 0.89, 0.1, 0.09], len(world.candidates))
    rows = world.candidates.assign(chance=chances)
    path = listed(rows, "{transcript},{position},25,{chance},{motif},0.05", M6ANET)
    sites, others = classes(bench.build(path, transcripts=world.transcripts, negatives="all"))
    assert sites == places(rows.query("chance == 0.9"))
    assert others <= places(rows.query("chance == 0.09"))


def test_every_row_is_accounted_for(world, listed, capsys):
    other_a = world.adenosines.drop(world.candidates.index)
    moved = world.sites.query("strand == '+'").head(2)
    introns = world.sites.head(3).assign(start=450)
    rows = pd.concat(
        [world.sites, other_a.head(4), moved.assign(start=moved["start"] + 1), introns]
    )
    counts = bench.build(listed(rows, BED6), **world.reference).attrs["rows"]
    expected = {"no_transcript": 3, "not_an_a": 2, "not_drach": 4, "site": len(world.sites)}
    assert {fate: count for fate, count in counts.items() if count} == expected
    assert "4 not at a DRACH motif" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda rows: rows.assign(start=rows["start"] + 1), "shifted.* 1 is taken from"),
        (lambda rows: rows.assign(start=rows["start"] - 1), "shifted.* 1 is added to"),
        (lambda rows: rows.assign(start=rows["start"] + 37), "another assembly"),
        (lambda rows: rows.replace({"strand": {"+": "-", "-": "+"}}), "opposite strand"),
        (lambda rows: rows.assign(chromosome="scaffold7"), "'scaffold7'.*'tx0'.*'chr1'"),
        (lambda rows: rows.assign(strand="up"), "row 1: 'up' is not a strand"),
    ],
)
def test_a_list_that_does_not_fit_is_refused_with_the_cause(world, listed, edit, cause):
    with pytest.raises(bench.InputError, match=cause):
        bench.build(listed(edit(world.sites), BED6), **world.reference)


@pytest.mark.parametrize(
    ("line", "header", "cause"),
    [
        ("{chromosome}\t{start}\t99999", "", "single bases"),
        (BED6, "chr1\t5\t6\tx\t.\t+\n\nchr1\tfive\t6\tx\t.\t+\n", "row 3: 'five'"),
        (BED6, "chr1\tNA\t6\tx\t.\t+\n", "row 1: 'NA'"),
        (",{end}", "chr,pos\nchr1,5\n", "row 3: .* has no chromosome or transcript"),
        ("{chromosome},{end},12.333", "chr,pos,coverage\n", "'12.333' is not a whole number"),
        ("{chromosome},{end},25.5", "chr,pos,coverage\n", "'25.5' is not a whole number"),
        ("", "chr,pos\n", "no rows"),
        ("{motif},{start}x", "a,b\n", "not a BED file"),
        ("{chromosome},{end},50,80", "chr,pos,coverage,level\n", "no unmethylated row"),
        ("{chromosome},{end},5,80", "chr,pos,coverage,level\n", "--min-coverage"),
        ("{chromosome},{end},50,0", "chr,pos,coverage,level\n", "has no site"),
        ("{chromosome},{end},50,0,8", "chr,pos,coverage,level\n", "more cells than the header"),
        ((METHYL + COUNTS).replace("{code}", "m").replace("{reads} {percent}", "50 5"), "", "m6A"),
    ],
)
def test_a_list_that_cannot_be_used_is_refused(world, listed, line, header, cause):
    with pytest.raises(bench.InputError, match=cause):
        bench.build(listed(world.sites, line, header), **world.reference)


def test_a_list_on_other_transcripts_asks_for_them(world, listed):
    sites = listed(world.sites, "other{transcript},{position}", "transcript,position\n")
    with pytest.raises(bench.InputError, match=r"'othertx1'.*'tx0'.*give the FASTA file"):
        bench.build(sites, transcripts=world.transcripts)


@pytest.mark.parametrize(
    ("name", "header", "values", "has_levels"),
    [
        ("a.bed", "", [0.5, 0.25], True),
        ("a.bed", "", [0, 0, 50], True),
        ("a.bedGraph", "", [50, 25, 0], True),
        ("a.txt", "track type=bedGraph name=a\n", [50, 25, 0], True),
        ("a.bed", "track name=a\n", [0, 1, 2], False),
        ("counts.bedgraph", "", [3, 250], False),
    ],
)
def test_a_fourth_column_of_numbers_holds_levels_or_names(
    tmp_path, name, header, values, has_levels
):
    lines = [f"chr1\t{at}\t{at + 1}\t{value}\n" for at, value in enumerate(values)]
    (path := tmp_path / name).write_text(header + "".join(lines))
    rows = reading.read_site_list(path, Thresholds()).rows
    assert ("level" in rows) == has_levels
    assert list(rows["fate"] == Fate.SITE) == [value > 0 or not has_levels for value in values]
