import gzip
import io
import random

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

from bench.errors import InputError
from bench.reference import Account, GenomeAsTranscripts, NotASequence, Reference

RNA = "".join(random.Random(0).choices("ACGU", k=1234))


def read(text, account=None, **options):
    return {t.name: t.sequence for t in Reference(io.StringIO(text), **options).read(account)}


@given(width=st.integers(1, 400), skipped=st.integers(0, 399))
def test_any_wrapping_from_any_column_is_one_sequence(width, skipped):
    skipped %= width
    text = "\n".join(RNA[i : i + width] for i in range(0, len(RNA), width))
    assert read(text[skipped:]) == {"sequence1": RNA[skipped:]}


def test_lines_that_no_wrapping_explains():
    parts = [RNA[:500], RNA[500:800], RNA[800:]]
    assert list(read("\n".join(parts)).values()) == parts
    for unclear in parts[:2], [RNA[:60], RNA[:57], RNA[:61], RNA[:9]]:
        with pytest.raises(InputError, match="Put a >name line"):
            read("\n".join(unclear))


def test_text_from_a_genbank_page():
    record = SeqRecord(Seq(RNA.replace("U", "T")), "NM_01.2", "NM_01", "a gene (ABC), mRNA")
    record.annotations["molecule_type"] = "mRNA"
    page = io.StringIO()
    SeqIO.write(record, page, "genbank")
    text = page.getvalue()
    assert read(f"Nucleotide\nGo to:\n{text}Related information") == {"NM_01.2": RNA}
    assert read(text + text.replace("NM_01", "NM_02")) == {"NM_01.2": RNA, "NM_02.2": RNA}
    numbered = text.partition("ORIGIN")[2].strip()
    assert read(f"ORIGIN\n{numbered}") == read(numbered) == {"sequence1": RNA}
    assert read(f">mine\n{numbered}") == {"mine": RNA}
    assert read(numbered[6:]) == {"sequence1": RNA[4:]}


def test_a_table_of_windows_is_not_taken_for_numbered_lines():
    with pytest.raises(InputError, match="not a base"):
        read(f"1 {RNA[:41]}\n2 {RNA[41:82]}")


def test_biomarts_missing_sequences_are_counted():
    account = Account()
    assert read(f">a\nSequence unavailable\n>b\n{RNA}\n>c", account) == {"b": RNA}
    assert account.lines() == ["Transcripts that have no sequence were left out (2 in all): a, c."]


@pytest.mark.parametrize(
    ("word", "kind"),
    [("MYC", "gene"), ("GATA", "gene"), ("tp53\nBRCA1", "gene"), ("NM_002467.6", "accession")],
)
def test_a_word_is_told_what_it_seems_to_be(word, kind):
    with pytest.raises(NotASequence, match=f"looks like .*{kind}"):
        read(word)


def test_a_name_without_its_mark_never_joins_the_sequence():
    with pytest.raises(InputError, match="put > before it"):
        read(f"MYC\n{RNA}")


@pytest.mark.parametrize("text", [f">chr1\n{RNA * 400}", f"{RNA[:60]}\n" * 9000], ids=range(2))
def test_a_genome_is_refused(text):
    with pytest.raises(GenomeAsTranscripts, match="--genome"):
        read(text)


def test_records_of_one_name_stay_apart():
    found = read(">a one\nCCC\n>a two\nGGG\n>a_2\nUUU")
    assert found == {"a": "CCC", "a_2": "GGG", "a_2_2": "UUU"}


def test_other_letters_are_refused_or_counted():
    text = ">a\nMEEPQSDPSVEPPLSQETF\n>b\nggact"
    with pytest.raises(InputError, match="protein"):
        read(text)
    assert read(text, skip_invalid=True) == {"b": "GGACU"}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_binary_stream_may_be_gzipped_and_stays_open(pack):
    stream = io.BytesIO(pack(f"\ufeff>a\r\n{RNA}{'A' * 30}\r\n".encode()))
    assert [t.sequence for t in Reference(stream).read()] == [RNA.rstrip("A")]
    assert not stream.closed


def test_comments_blank_lines_and_uncertain_bases():
    text = "\ufeff# note\r\n>t1 gene x\r\nacgt\r\nNR-A\r\n\r\n; more\r\n>t2\r\nGGA CU"
    assert read(text) == {"t1": "ACGUNNNA", "t2": "GGACU"}
    with pytest.raises(InputError, match="no sequences"):
        read(">only a header\n")


def test_transcripts_are_streamed():
    text = f">t\n{RNA}\n" * 2000
    handle = io.StringIO(text)
    next(Reference(handle).read())
    assert handle.tell() < len(text) / 10
