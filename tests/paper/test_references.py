"""The human reference's counts, and the table in docs/references.md of the rule for whole mRNAs."""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from bench.data.built_in import read_reference_of
from bench.reference import Sites, Transcript, one_per_gene

PAGE = Path(__file__).parents[2] / "docs" / "references.md"


@pytest.fixture(scope="module")
def human():
    return one_per_gene(t for t in read_reference_of("human-transcripts").read() if t.placement)


def test_counts_agree_with_an_independent_program(human):
    assert len(human) == pytest.approx(13_916, rel=0.005)
    assert len(Sites.candidates(human)) == pytest.approx(1_004_566, rel=0.005)


def pieces(mrna, rng):
    """Each kind of sequence, with the bases of `mrna` that it begins and ends at."""
    start, after_stop, end = mrna.start_codon, mrna.stop_codon + 3, len(mrna.sequence)
    yield "a whole mRNA", 0, end
    yield "the 5' end lost, within the coding region", rng.randrange(start + 1, after_stop - 3), end
    yield "the 3' end lost, within the coding region", 0, rng.randrange(start + 1, after_stop - 3)
    yield "the coding region alone", start, after_stop
    if end > after_stop:
        yield "the 3' end lost, within the 3' UTR", 0, rng.randrange(after_stop, end)
        yield "the 3' UTR alone", after_stop, end
    for length in 201, 500, 1000:
        if end > 2 * length:
            first = rng.randrange(end - length)
            yield f"{length:,} nt from anywhere", first, first + length


def test_the_page_states_the_errors_of_the_rule_for_whole_mrnas(human):
    rng, outcomes = random.Random(0), defaultdict(list)
    for mrna in human:
        is_coding = None not in (mrna.start_codon, mrna.stop_codon)
        if is_coding and mrna.placement.chromosome in ("chr1", "chr8", "chr9"):
            for kind, first, end in pieces(mrna, rng):
                bare = Transcript.bare(kind, mrna.sequence[first:end])
                is_whole = bare.level == "mrna"
                is_misread = is_whole and first + bare.stop_codon != mrna.stop_codon
                outcomes[kind].append((is_whole, is_misread))
    rows = [
        "| {} | {:,} | {:.1%} | {:.1%} |".format(kind, len(found), *np.mean(found, axis=0))
        for kind, found in outcomes.items()
    ]
    page = PAGE.read_text("utf-8").replace("\N{PRIME}", "'")
    assert len(rows) == 9
    assert [row for row in rows if row not in page] == []
