"""Transcripts as people save or paste them: FASTA, text from GenBank, or letters alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from bench.errors import InputError
from bench.reference.account import Account
from bench.reference.fasta import content, fasta_records
from bench.reference.letters import foreign_letter, resembles_sequence
from bench.reference.names import VERSIONED, name_in_header
from bench.text import quoted

LONGEST_TRANSCRIPT = 400_000  # titin's mRNA has 109,000 nt, and the longest non-coding RNA 350,000
OPENING = 200_000  # characters that tell the format
WIDEST_USUAL_WRAP = 200
MOTIF_LENGTH = 5
LONGEST_WORD = 30

GENBANK = re.compile(r"LOCUS\s+\S+\s+\d+ bp|ORIGIN$")
# GenBank begins each line with a position, sets the letters in tens, and ends with //.
POSITION = re.compile(r"^\d+(?:\s+(?=[A-Za-z]{1,10}\b)|$)|^//$")
PLAIN_BASES = re.compile(r"[ACGTUN\s]+", re.IGNORECASE)
UNAVAILABLE = "Sequenceunavailable"  # BioMart's, once its space has gone


class GenomeAsTranscripts(InputError):
    """A record is longer than any transcript."""


class NotASequence(InputError):
    """The input is a word, such as a gene's name."""

    def __init__(self, word: str) -> None:
        self.word = word
        super().__init__(word)

    def __str__(self) -> str:
        kind = "a transcript's accession" if VERSIONED.search(self.word) else "a gene's name"
        return (
            f"{quoted(self.word)} looks like {kind}, not a sequence. Give the transcript's "
            "letters, which you can copy from its page at NCBI or Ensembl."
        )


def read_records(
    handle: Iterable[str], name: str, skip_invalid: bool, account: Account
) -> Iterator[tuple[str, str]]:
    """Each record's header and its letters as written. One record is in memory at a time."""
    lines = _tidied(_as_fasta(content(handle), name, account), name)
    empty = True
    for number, (header, letters) in enumerate(fasta_records(lines, name), 1):
        header = header or f"sequence{number}"
        if letters in ("", UNAVAILABLE):
            account.left_out["that have no sequence"].append(name_in_header(header))
        elif cause := foreign_letter(letters):
            if not skip_invalid:
                raise InputError(f"{name}, record {number} ({quoted(header)}) {cause}.")
            account.left_out["with letters that are not bases"].append(name_in_header(header))
        else:
            empty = False
            yield header, letters
    if empty:
        raise InputError(f"{name} holds no sequences.")


def _as_fasta(lines: Iterator[str], name: str, account: Account) -> Iterable[str]:
    opening, size = [], 0
    for line in lines:
        opening.append(line)
        size += len(line)
        if size > OPENING:
            break
    everything = chain(opening, lines)
    if any(GENBANK.match(line) for line in opening):
        return _genbank(everything)
    if not opening or any(line.startswith(">") for line in opening):
        return everything

    _refuse_words(opening, name)
    if any(POSITION.match(line) for line in opening):
        return chain([">"], everything)
    one_a_line = chain.from_iterable((">", line) for line in everything)
    if len(opening) == 1:
        return one_a_line
    if _is_wrapped([len("".join(line.split())) for line in opening], name):
        account.notes.append(
            f"{name} was read as one sequence. If its lines are several sequences, put a >name "
            "line above each."
        )
        return chain([">"], everything)
    account.notes.append(f"{name} was read as one sequence on each line.")
    return one_a_line


def _genbank(lines: Iterable[str]) -> Iterator[str]:
    """The sequence lies between ORIGIN and //, and its name and description above."""
    identifier, description, in_sequence = "", "", False
    for line in lines:
        keyword, *rest = line.split()
        if keyword == "//":
            identifier, description, in_sequence = "", "", False
        elif in_sequence:
            yield line
        elif keyword in ("LOCUS", "VERSION") and rest:
            identifier = rest[0]
        elif keyword == "DEFINITION":
            description = " ".join(rest)
        elif keyword == "ORIGIN":
            in_sequence = True
            yield f">{identifier} {description}" if identifier else ">"


def _refuse_words(lines: list[str], name: str) -> None:
    first = POSITION.sub("", lines[0])
    is_bases = PLAIN_BASES.fullmatch(first) or resembles_sequence("".join(first.split()))
    if is_bases and sum(map(len, lines)) >= MOTIF_LENGTH:
        return
    if any(map(resembles_sequence, lines[1:])):
        raise InputError(
            f"{name} begins with {quoted(lines[0])}. If that names the sequence, put > before it."
        )
    if len(first) > LONGEST_WORD and (cause := foreign_letter(first)):
        raise InputError(f"{name} is not RNA or DNA: its first line {cause}.")
    raise NotASequence(lines[0])


def _is_wrapped(widths: list[int], name: str) -> bool:
    """Whether lines of these widths are one sequence, rather than one each.

    Wrapping fills every line but the last, and the first if the selection began within a line.
    """
    widest = max(widths)
    is_filled = all(width == widest for width in widths[1:-1])
    is_narrow = widest <= WIDEST_USUAL_WRAP
    if is_filled and (is_narrow or widths.count(widest) > 1):
        return True
    if not (is_filled or is_narrow):
        return False
    raise InputError(
        f"{name} may be one sequence on several lines, or one sequence a line. Put a >name line "
        "above each sequence."
    )


def _tidied(lines: Iterable[str], name: str) -> Iterator[str]:
    """FASTA lines without their position numbers. A record that grows too long is refused."""
    header, length = "", 0
    for line in lines:
        if line[0] == ">":
            header, length = line[1:].strip(), 0
        else:
            if not (line[0].isalpha() and line[-1].isalpha()):
                line = POSITION.sub("", line)
            length += len(line)
            if length > LONGEST_TRANSCRIPT:
                raise GenomeAsTranscripts(
                    f"{name}: {quoted(header or 'the sequence')} has more than "
                    f"{LONGEST_TRANSCRIPT:,} letters, which no transcript has. If this is a "
                    "genome, give it with --genome, and its annotation with --gtf."
                )
        if line:
            yield line
