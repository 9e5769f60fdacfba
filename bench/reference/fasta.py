"""FASTA records, one at a time, for the readers of transcripts and of windows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from Bio.SeqIO.FastaIO import SimpleFastaParser

from bench.errors import InputError
from bench.reference.letters import resembles_sequence
from bench.text import quoted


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
            raise InputError(
                f"The first sequence of {name}, {quoted(line)}, has no >header line above it."
            )
