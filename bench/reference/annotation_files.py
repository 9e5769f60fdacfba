"""GTF, GFF3 and genePred files, told apart by their first row."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from bench.errors import InputError
from bench.reference.annotated import Annotated
from bench.reference.gff import PARTS, Row, read_gff3, read_gtf
from bench.reference.names import Chromosomes
from bench.text import Source, opened, quoted

IS_GFF3 = re.compile(r'"?\w+=')
GFF_ROW = re.compile(r"\S+\s[^\t]*\s+\S+\s+\d+\s+\d+\s+\S+\s+[-+.?]\s+[012.]\s+(.*)")
# Loose, so that a damaged first row is refused and not passed over as a title.
GENEPRED_ROW = re.compile(r"([^\t]*\t|\S+\s+)?\S+\s+\S+\s+[-+.]\s+\d\S*(\s+\S+){6}")
POSITIONS = re.compile(r"[0-9]{1,12}+(?:, *+[0-9]{1,12}+)*+")
TITLE_LINES = 20  # that may stand above the first row


@dataclass(frozen=True)
class Annotation:
    transcripts: list[Annotated]
    chromosomes: Chromosomes


def read_annotation(source: Source, name: str) -> Annotation:
    aliases: dict[str, str] = {}
    with opened(source, name) as handle:
        rows = _Rows(handle)
        try:
            transcripts = _transcripts(rows, aliases)
        except UnicodeDecodeError:
            raise
        except (ValueError, IndexError, OverflowError):
            raise InputError(
                f"{name}, line {rows.number}: this row lacks a column or a position, or a position "
                f"in it is not a whole number. The row is {quoted(rows.line.strip())}."
            ) from None
    if not transcripts:
        raise InputError(
            f"{name} holds no transcripts with exons. Give a GTF, GFF3 or genePred file."
        )
    return Annotation(transcripts, Chromosomes((t.chromosome for t in transcripts), aliases))


class _Rows:
    """The fields of each line that is no comment. It remembers the line, for messages."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._numbered = enumerate(lines, 1)
        self.number, self.line = 0, ""

    def __iter__(self) -> Iterator[Row]:
        for number, line in self._numbered:
            self.number, self.line = number, line
            if line[0] in "#\ufeff\x1a>" or line.isspace():
                if line.startswith(("##FASTA", ">")):
                    return
                line = line.strip("\ufeff\x1a").strip()
                if not line or line[0] == "#":
                    continue
            if "\t" in line:
                row = line.split("\t")
            else:
                row = line.split(None, 8 if GFF_ROW.match(line) else -1)
            # The third field is always a word, so it shows whether R or a spreadsheet quoted them.
            if len(row) > 2 and '"' in row[2]:
                row = [field.replace('\\"', '"').strip().strip('"') for field in row]
            yield row


def _transcripts(rows: _Rows, aliases: dict[str, str]) -> list[Annotated]:
    for row in islice(rows, TITLE_LINES):
        line = "\t".join(row).strip()
        if GENEPRED_ROW.match(line):
            return [_genepred(row) for row in chain([row], rows)]
        if len(row) >= 9 and row[2].strip().lower() in PARTS and not GFF_ROW.match(line):
            raise ValueError
        if (found := GFF_ROW.match(line)) and found[1].strip(". "):
            all_rows = chain([row], rows)
            return read_gff3(all_rows, aliases) if IS_GFF3.match(found[1]) else read_gtf(all_rows)
    return []


def _genepred(row: Row) -> Annotated:
    """UCSC's tables may begin with a bin number or, in refFlat, with the gene's symbol."""
    gene = ""
    if row[2].strip() not in ("+", "-", "."):
        gene, row = "" if row[0].strip().isdecimal() else row[0], row[1:]
    name, chromosome, strand, _, _, low, high, _, starts, ends, *extended = map(str.strip, row)
    if len(extended) > 1 and extended[0].isdecimal():
        gene = extended[1]
    ends_are = extended[2:4]
    is_complete = False if "incmpl" in ends_are else ends_are == ["cmpl", "cmpl"] or None
    exons, coding = _ExonLists(starts, ends), (int(low), int(high))
    transcript = Annotated(name, chromosome, strand, gene, gene, exons, is_complete=is_complete)
    if coding[0] < coding[1]:
        transcript.coding = coding
    return transcript


class _ExonLists:
    """A genePred row's exons. They are checked at once, but most are never needed as numbers."""

    __slots__ = ("_ends", "_starts")

    def __init__(self, starts: str, ends: str) -> None:
        self._starts, self._ends = starts.strip('",'), ends.strip('",')
        both = f"{self._starts},{self._ends}"
        if not POSITIONS.fullmatch(both) or self._starts.count(",") != self._ends.count(","):
            raise ValueError

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(map(int, self._starts.split(",")), map(int, self._ends.split(",")), strict=True)
