"""A genome, one chromosome at a time, and the transcripts spliced from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from bench.errors import InputError
from bench.reference.account import Account, examples
from bench.reference.annotated import Annotated, Misfit, single_place
from bench.reference.letters import as_rna, foreign_letter, reverse_complement
from bench.reference.names import Chromosomes
from bench.reference.transcript import Transcript
from bench.text import quoted

BLOCK = 1 << 16  # characters read at a time; line by line takes several times as long
# With fewer coding transcripts on a chromosome, a few faulty ones could be most of them.
ENOUGH_TO_JUDGE = 50
LEAST_CONFIRMED = 0.2  # by chance, one codon in twenty is a stop

NO_CHROMOSOME = "on chromosomes that the genome lacks"
PAST_THE_END = "that run past the end of their chromosome"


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

    for record, letters in _records(handle, name, is_wanted):
        here = waiting.pop(chromosomes.find(record) or record)
        transcripts = _splice_all(here, letters, f"In {name}, {record}", account)
        letters.clear()
        yield from transcripts
        if not waiting:
            return
    if not seen:
        raise InputError(f"{name} has no >header line, so it is not a genome in FASTA format.")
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


def _records(
    handle: TextIO, name: str, is_wanted: Callable[[str], bool]
) -> Iterator[tuple[str, bytearray]]:
    """The name and the letters of each wanted FASTA record."""
    record, letters = "", bytearray()
    rest = ""
    while rest := rest or handle.read(BLOCK):
        piece, mark, rest = rest.partition(">")
        if record:
            bases = piece.encode("ascii", "ignore").translate(None, b" \t\r\n\x1a")
            if foreign_letter(bases.decode()):
                cause = foreign_letter((letters + bases).decode())
                raise InputError(f"In {name}, the chromosome {quoted(record)} {cause}.")
            letters += bases
        if mark:
            if record:
                yield record, letters
            header, newline, rest = rest.partition("\n")
            header += "" if newline else handle.readline()
            record, letters = next(iter(header.split()), ""), bytearray()
            record = record if is_wanted(record) else ""
    if record:
        yield record, letters


def _splice_all(
    annotated: list[Annotated], letters: bytearray, where: str, account: Account
) -> list[Transcript]:
    transcripts, coding, confirmed = [], 0, 0
    for one in annotated:
        try:
            rna = _splice(one, letters)
            coding += one.coding is not None
            transcripts.append(one.place(Transcript(one.name, rna, "", one.gene, one.symbol)))
            confirmed += transcripts[-1].stop_codon is not None
        except Misfit as reason:
            account.left_out[str(reason)].append(one.name)
    if coding >= ENOUGH_TO_JUDGE and confirmed < coding * LEAST_CONFIRMED:
        raise InputError(
            f"{where} has the annotated start and stop codons of only {confirmed:,} of {coding:,} "
            "coding transcripts. The genome and the annotation are probably of two assemblies."
        )
    return transcripts


def _splice(annotated: Annotated, letters: bytearray) -> str:
    exons = annotated.placement().exons
    if exons[-1][1] > len(letters):
        raise Misfit(PAST_THE_END)
    rna = as_rna(b"".join(letters[start:end] for start, end in exons).decode())
    return rna if annotated.strand == "+" else reverse_complement(rna)
