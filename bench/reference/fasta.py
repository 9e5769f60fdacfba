"""FASTA records and bare sequences, one at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from Bio.SeqIO.FastaIO import SimpleFastaParser

from bench.console import note
from bench.errors import InputError
from bench.reference.letters import foreign_letter, resembles_sequence
from bench.text import opened, quoted

OPENING_LINES = 20  # enough to tell the format
WRAP_WIDTHS = (75, *range(50, 121, 2))  # other odd lengths are more likely windows


def read_transcripts(
    source: str | Path | TextIO, skip_invalid: bool = False, name: str = "the input"
) -> Iterator[tuple[str, str]]:
    """Each record's header and its letters as written, from FASTA or one bare sequence a line.

    Only one record is in memory at a time. `name` stands for an open stream in messages.
    """
    if isinstance(source, str | Path):
        with opened(Path(source)) as handle:
            yield from _transcripts(handle, str(source), skip_invalid)
    else:
        yield from _transcripts(source, name, skip_invalid)


def _transcripts(handle: TextIO, name: str, skip_invalid: bool) -> Iterator[tuple[str, str]]:
    lines = content(handle)
    opening = list(islice(lines, OPENING_LINES))
    parse = fasta_records if any(line.startswith(">") for line in opening) else _bare_records
    empty, skipped = True, 0
    for number, (header, sequence) in enumerate(parse(chain(opening, lines), name), 1):
        if cause := foreign_letter(sequence):
            if not skip_invalid:
                raise InputError(f"{name}: record {number} ({quoted(header)}) {cause}")
            skipped += 1
            continue
        empty = empty and not sequence
        yield header or f"sequence{number}", sequence
    if skipped:
        note(f"{name}: dropped {skipped:,} records with letters that are not bases.")
    if empty:
        raise InputError(f"{name} holds no sequences")


def content(lines: Iterable[str]) -> Iterator[str]:
    """The lines that are neither blank nor comments, trimmed."""
    # Joined files have a byte-order mark at each seam, and DOS ends a file with Ctrl-Z.
    trimmed = (line.strip().strip("\ufeff\x1a") for line in lines)
    return (line for line in trimmed if line and line[0] not in "#;")


def is_fasta(lines: Iterable[str]) -> bool:
    """Whether headers and other lines take turns. A table's ids may begin with > too."""
    marks = "".join(">" if line[0] == ">" else "." for line in islice(content(lines), 1000))
    return ">." in marks


def fasta_records(lines: Iterator[str], name: str) -> Iterator[tuple[str, str]]:
    """Headers and sequences from `content` lines. A title above the first header is skipped."""
    for line in lines:
        if line.startswith(">"):
            for header, sequence in SimpleFastaParser(chain([line], lines)):
                yield header.strip(), "".join(sequence.split())
        elif resembles_sequence(line):
            raise InputError(f"{name}: the first sequence, {quoted(line)}, has no >header line")


def _bare_records(lines: Iterator[str], name: str) -> Iterator[tuple[str, str]]:
    previous = 0
    for number, line in enumerate(lines, 1):
        sequence = "".join(line.split())
        if number == 2 and previous in WRAP_WIDTHS and len(sequence) <= previous:
            raise InputError(
                f"{name} may be one sequence wrapped at {previous} letters, or one sequence a "
                "line. Put a >name line above each sequence."
            )
        previous = len(sequence)
        yield f"sequence{number}", sequence
