"""A genome, one chromosome at a time, and the transcripts spliced from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from bench.errors import InputError
from bench.reference.account import Account, examples
from bench.reference.annotated import OTHER_CODONS, Annotated, Misfit, single_place
from bench.reference.letters import as_rna, foreign_letter, reverse_complement
from bench.reference.names import Chromosomes
from bench.reference.transcript import Transcript

BLOCK = 1 << 20  # characters read at a time; line by line takes several times as long
# With fewer coding transcripts on a chromosome, a few faulty ones could be most of them.
ENOUGH_TO_JUDGE = 20

NO_CHROMOSOME = "on chromosomes that the genome lacks"
PAST_THE_END = "that run past the end of their chromosome"
NOT_BASES = "with letters that are not bases"


def spliced(
    handle: TextIO,
    name: str,
    annotated: Iterable[Annotated],
    chromosomes: Chromosomes,
    account: Account,
) -> Iterator[Transcript]:
    """The `annotated` transcripts, in the genome's order of chromosomes."""
    waiting = _by_chromosome(annotated, account)
    expected, seen = list(waiting), []

    def is_wanted(record: str) -> bool:
        seen.append(record)
        return chromosomes.find(record) in waiting

    for record, letters in _records(handle, is_wanted):
        here = waiting.pop(chromosomes.find(record) or record)
        transcripts = _splice_all(here, letters, f"{name}: {record}", account)
        letters.clear()
        yield from transcripts
        if not waiting:
            return
    if not seen:
        raise InputError(f"{name} has no >header line, so it is not a genome in FASTA format")
    if expected and len(waiting) == len(expected):
        raise InputError(
            f"The genome has none of the chromosomes that are needed. {name} has {examples(seen)}, "
            f"and the annotation has the transcripts on {examples(expected)}. Use a genome and an "
            "annotation from one source."
        )
    account.left_out[NO_CHROMOSOME] += [one.name for lost in waiting.values() for one in lost]


def _by_chromosome(annotated: Iterable[Annotated], account: Account) -> dict[str, list[Annotated]]:
    places = defaultdict(list)
    for one in annotated:
        places[one.name].append(one)
    grouped = defaultdict(list)
    for name, candidates in places.items():
        try:
            place = single_place(candidates)
            grouped[place.chromosome].append(place)
        except Misfit as reason:
            account.left_out[str(reason)].append(name)
    return grouped


def _records(handle: TextIO, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytearray]]:
    """The name and the letters of each wanted FASTA record."""
    name, letters = None, bytearray()
    while block := handle.read(BLOCK):
        if block.rfind(">") > block.rfind("\n"):
            block += handle.readline()
        for number, piece in enumerate(block.split(">")):
            if number:
                if name is not None:
                    yield name, letters
                header, _, piece = piece.partition("\n")
                name, letters = next(iter(header.split()), ""), bytearray()
                name = name if is_wanted(name) else None
            if name is not None:
                letters += piece.encode("ascii", "ignore").translate(None, b" \t\r\n\x1a")
    if name is not None:
        yield name, letters


def _splice_all(
    annotated: list[Annotated], letters: bytearray, where: str, account: Account
) -> list[Transcript]:
    transcripts, wrong_codons = [], 0
    for one in annotated:
        try:
            transcripts.append(one.place(one.name, _splice(one, letters)))
        except Misfit as reason:
            account.left_out[str(reason)].append(one.name)
            wrong_codons += str(reason) == OTHER_CODONS
    coding = wrong_codons + sum(transcript.stop_codon is not None for transcript in transcripts)
    if coding >= ENOUGH_TO_JUDGE and wrong_codons > coding / 2:
        raise InputError(
            f"{where} has no start or stop codon where the annotation says for {wrong_codons:,} of "
            f"{coding:,} coding transcripts. The two files are probably of different assemblies."
        )
    return transcripts


def _splice(annotated: Annotated, letters: bytearray) -> str:
    exons = annotated.placement().exons
    if exons[-1][1] > len(letters):
        raise Misfit(PAST_THE_END)
    joined = b"".join(letters[start:end] for start, end in exons).decode()
    if foreign_letter(joined):
        raise Misfit(NOT_BASES)
    return as_rna(joined) if annotated.strand == "+" else reverse_complement(as_rna(joined))
