import io
import re
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.reference import Placement, Reference, Sites, Transcript
from bench.reference.coding import longest_orf
from predictors.context import CONTEXT_COLUMNS, LEVELS
from predictors.sequences import decode


@pytest.fixture(scope="module")
def transcripts(world):
    gtf = io.StringIO(world.annotation("gtf"))
    return list(Reference(io.StringIO(world.fasta), annotation=gtf).read())[:12]


def everywhere(transcripts):
    pairs = [(i, p) for i, t in enumerate(transcripts) for p in range(len(t.sequence))]
    return Sites(transcripts, *np.transpose(pairs))


@st.composite
def placements(draw):
    sizes = draw(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=1, max_size=5))
    edges = list(accumulate(size for pair in sizes for size in pair))
    exons = tuple(zip(edges[::2], edges[1::2], strict=True))
    return Placement(draw(st.sampled_from(["chr1", "chrM"])), draw(st.sampled_from("+-")), exons)


def bases_of(place):
    bases = [base for start, end in place.exons for base in range(start, end)]
    return bases if place.strand == "+" else bases[::-1]


@given(placements())
def test_coordinates_survive_the_round_trip(place):
    bases = bases_of(place)
    assert list(place.to_genome(range(-1, len(bases) + 1))) == [-1, *bases, -1]
    back = [bases.index(base) if base in bases else -1 for base in range(100)]
    assert list(place.to_transcript(range(100))) == back


@given(
    st.lists(placements(), max_size=4),
    st.lists(
        st.tuples(
            st.sampled_from(["1", "chr1", "MT", "2"]), st.integers(0, 40), st.sampled_from("+-.")
        ),
        min_size=1,
        max_size=40,
    ),
)
def test_many_genome_positions_find_every_transcript(places, rows):
    placed = [Transcript("t", "C" * p.length, junctions=p.junctions, placement=p) for p in places]
    sites, found = Sites.from_genome([Transcript("bare", "CCC"), *placed], *zip(*rows, strict=True))
    spelled = {"1": "chr1", "MT": "chrM"}
    expected = [
        (row, index, bases_of(place).index(position))
        for row, (name, position, strand) in enumerate(rows)
        for index, place in enumerate(places, 1)
        if spelled.get(name, name) == place.chromosome
        and strand in (".", place.strand)
        and position in bases_of(place)
    ]
    assert sorted(zip(found, sites.index, sites.position, strict=True)) == expected
    assert list(sites.on_genome()["genome_position"]) == [rows[row][1] + 1 for row in found]


@given(
    st.lists(st.lists(st.sampled_from([*"ACGUN", "GGACU", "GA", "CU"])).map("".join), max_size=5)
)
def test_candidates_and_windows_stay_on_their_transcript(sequences):
    bare = [Transcript("t", sequence) for sequence in sequences]
    for sites, pattern in [
        (Sites.candidates(bare), "(?<=[AGU][AG])A(?=C[ACU])"),
        (Sites.candidates(bare, ["GACUG", "GGNCU"]), "(?<=GA)C(?=UG)"),
    ]:
        expected = [
            (i, m.start()) for i, s in enumerate(sequences) for m in re.finditer(pattern, s)
        ]
        assert list(zip(sites.index, sites.position, strict=True)) == expected
        windows = [f"NNNNN{sequences[i]}NNNNN"[p : p + 11] for i, p in expected]
        assert decode(sites.windows(11)) == windows
        assert list(sites.motifs()) == [window[3:8] for window in windows]


def test_context_and_regions_against_counting(world, transcripts):
    rows, regions = [], []
    for gene in world.genes[: len(transcripts)]:
        exon_of = np.cumsum(abs(np.diff(gene.bases, prepend=gene.bases[0])) > 1)
        for position, exon in enumerate(exon_of):
            before, after = (
                sum(side == exon) for side in (exon_of[:position], exon_of[position + 1 :])
            )
            is_first, is_last = exon == 0, exon == exon_of[-1]
            ends = position, len(gene.mrna) - position - 1
            junctions = np.nan if is_first else before, np.nan if is_last else after
            codons = position - gene.start, position - gene.stop
            rows.append([*ends, *codons, *junctions, before + 1 + after, is_first, is_last])
        regions += ["5utr"] * gene.start + ["cds"] * (gene.stop + 3 - gene.start)
        regions += ["3utr"] * (len(gene.mrna) - gene.stop - 3)
    sites = everywhere(transcripts)
    pd.testing.assert_frame_equal(sites.context(), pd.DataFrame(rows, None, CONTEXT_COLUMNS, "f4"))
    assert list(sites.regions()) == regions


@pytest.mark.parametrize("level", ["mrna", "none"])
def test_a_poorer_view_knows_only_its_columns(transcripts, level):
    sites = everywhere(transcripts)
    poorer, known = sites.at_level(level), list(LEVELS[level])
    assert set(poorer.levels()) == set(poorer.at_level("exons").levels()) == {level}
    assert poorer.context()[known].equals(sites.context()[known])
    assert poorer.context().drop(columns=known).isna().all(axis=None)
    assert (set(poorer.regions()) == {""}) == (level == "none")
    assert poorer.on_genome().equals(sites.on_genome())


def test_only_a_whole_mrna_gets_its_orf(world):
    gene = world.genes[0]
    whole = Transcript.bare("t", gene.mrna + "A" * 25)
    assert (whole.start_codon, whole.stop_codon) == (gene.start, gene.stop)
    assert len(whole.sequence) == len(gene.mrna)
    for part in gene.mrna[: gene.stop], gene.mrna[gene.start : gene.stop + 3], gene.mrna[200:]:
        assert Transcript.bare("t", part).level == "none"


@given(st.lists(st.sampled_from([*"ACGUN", "AUG", "UAA", "UGA", "UAG"]), max_size=40).map("".join))
def test_the_longest_orf_against_a_pattern(rna):
    orfs = [found.span(1) for found in re.finditer("(?=(AUG(?:(?!UAA|UAG|UGA)...)*))", rna)]
    assert longest_orf(rna) == max(orfs, key=lambda orf: orf[1] - orf[0], default=None)


@given(st.integers(0, 30), st.integers(0, 6), st.text("C", max_size=6))
def test_an_edit_carries_codons_and_junctions(start, removed, letters):
    sequence = "CCCAUGCCCCGCCCCCUCCCCCUAACCCCCCCCCCCC"
    before = Transcript("t", sequence, start_codon=3, stop_codon=22, junctions=(10, 16))
    after = before.edited(start, start + removed, letters)
    numbered = list(range(len(sequence)))
    numbered[start : start + removed] = letters
    assert after.sequence == "".join(n if n == "C" else sequence[n] for n in numbered)
    marks = {after.start_codon, after.stop_codon, *after.junctions}
    assert {numbered.index(mark) for mark in (3, 10, 16, 22) if mark in numbered} <= marks
