"""GTF, GFF3 and genePred files, told apart by their first row."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from urllib.parse import unquote

from bench.errors import InputError
from bench.reference.annotated import Annotated
from bench.reference.names import VERSIONED, Chromosomes, undecorated
from bench.text import Source, opened, quoted

EXONS = {"exon", "pseudogenic_exon", "noncoding_exon"}
CODING = {"cds", "stop_codon"}
UNTRANSLATED = {"utr", "5utr", "3utr", "five_prime_utr", "three_prime_utr"}
PARTS = EXONS | CODING | UNTRANSLATED

GTF_TRANSCRIPT = re.compile(r'transcript_id(?<![^;\s"]transcript_id) +"*([^";\s][^";\n]*|)')
GTF_ATTRIBUTE = re.compile(r'(\w+) +"*([^";\n]*)')
GFF3_ID = re.compile(r"ID=(?<![^;\s\"]ID=)([^;\n\"]*)")
GFF3_PARENT = re.compile(r"Parent=([^;\n\"]*)")
GFF3_ATTRIBUTE = re.compile(r"(\w+)=([^;\n\"]*)")
IS_GFF3 = re.compile(r'"?\w+=')
GFF_ROW = re.compile(r"\S+\s[^\t]*\s\S+\s+\d+\s+\d+\s+\S+\s+[-+.?]\s+[012.]\s+(.*)")
GENEPRED_ROW = re.compile(r"(\S+\s+)?\S+\s+\S+\s+[-+.](\s+\d+){5}\s+\"?\d")
TITLE_LINES = 20  # that may stand above the first row

Row = list[str]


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
                f"{name}, line {rows.number}: this row lacks a column, or a position in it is not "
                f"a whole number: {quoted(rows.line.strip())}"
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
                yield line.split("\t")
            else:
                yield line.split(None, 8 if GFF_ROW.match(line) else -1)


def _transcripts(rows: _Rows, aliases: dict[str, str]) -> list[Annotated]:
    for _, first in zip(range(TITLE_LINES), rows, strict=False):
        line, all_rows = "\t".join(first).strip(), chain([first], rows)
        if GENEPRED_ROW.match(line):
            return [_genepred(row) for row in all_rows]
        if (found := GFF_ROW.match(line)) and found[1].strip(". "):
            return _gff3(all_rows, aliases) if IS_GFF3.match(found[1]) else _gtf(all_rows)
    return []


def _genepred(row: Row) -> Annotated:
    """UCSC's tables may begin with a bin number or, in refFlat, with the gene's symbol."""
    gene = ""
    if row[2].strip() not in ("+", "-", "."):
        gene, row = "" if row[0].strip().isdecimal() else row[0], row[1:]
    name, chromosome, strand, _, _, low, high, _, starts, ends, *extended = map(str.strip, row)
    if len(extended) > 1 and extended[0].isdecimal():
        gene = extended[1]
    exons = zip(starts.strip('",').split(","), ends.strip('",').split(","), strict=True)
    return Annotated(
        name,
        chromosome,
        strand,
        gene=gene,
        symbol=gene,
        bounds=array("q", map(int, chain.from_iterable(exons))),
        coding=(int(low), int(high)) if int(low) < int(high) else None,
        is_partial="incmpl" in extended[2:4],
    )


@dataclass(slots=True)
class _Parts:
    """The rows of one transcript, gathered from a GTF or GFF3 file."""

    exons: "array[int]" = field(default_factory=lambda: array("q"))
    coding: "array[int]" = field(default_factory=lambda: array("q"))
    untranslated: "array[int]" = field(default_factory=lambda: array("q"))

    def add(self, kind: str, row: Row) -> None:
        start, end = int(row[3]), int(row[4])
        if start > end:
            start, end = end, start
        if start < 1:
            raise ValueError
        part = self.exons if kind in EXONS else self.coding if kind in CODING else self.untranslated
        part.extend((start - 1, end))

    def fill(self, transcript: Annotated) -> Annotated:
        # SGD and the bacterial genomes have no exon rows.
        transcript.bounds = self.exons or self.coding + self.untranslated
        transcript.coding = (min(self.coding), max(self.coding)) if self.coding else None
        return transcript


def _gtf(rows: Iterable[Row]) -> list[Annotated]:
    found: dict[tuple[str, str, str], tuple[Annotated, _Parts]] = {}
    for row in rows:
        kind = row[2].strip().lower()
        if kind not in PARTS:
            continue
        named = GTF_TRANSCRIPT.search(row[8])
        if not (named and named[1]):  # NCBI leaves the id of a tRNA empty
            continue
        key = named[1], row[0], row[6]
        if key not in found:
            attributes = dict(GTF_ATTRIBUTE.findall(row[8]))
            name = _with_version(named[1], attributes.get("transcript_version"))
            gene = undecorated(attributes.get("gene_id", "").strip())
            symbol = _first(attributes, "gene_name", "gene")
            transcript = Annotated(name, row[0].strip(), row[6].strip(), gene or symbol, symbol)
            transcript.may_omit_stop = True
            transcript.is_partial = '_NF"' in row[8] or attributes.get("partial") == "true"
            found[key] = transcript, _Parts()
        transcript, parts = found[key]
        parts.add(kind, row)
        if kind == "stop_codon":
            transcript.may_omit_stop = False
    return [parts.fill(transcript) for transcript, parts in found.values()]


def _gff3(rows: Iterable[Row], aliases: dict[str, str]) -> list[Annotated]:
    found: dict[tuple[str, str, str], _Parts] = defaultdict(_Parts)
    features: dict[str, str] = {}  # the attributes of genes and transcripts, by ID
    proteins, partial = set(), set()
    for row in rows:
        kind, text = row[2].strip().lower(), row[8]
        if kind in PARTS:
            if parents := GFF3_PARENT.search(text):
                for parent in parents[1].strip().split(","):
                    found[parent, row[0], row[6]].add(kind, row)
                    if kind == "cds" and ("partial=true" in text or "_NF" in text):
                        partial.add(parent)
        elif kind in ("region", "chromosome"):
            aliases.update(dict.fromkeys(_other_names(_attributes(text)), row[0].strip()))
        elif named := GFF3_ID.search(text):
            features[named[1].strip()] = text
            if kind == "protein":  # TAIR makes it a second parent of each CDS row
                proteins.add(named[1].strip())

    transcripts = []
    for (identifier, chromosome, strand), parts in found.items():
        if identifier not in proteins:
            name, gene, symbol = _gff3_names(identifier, features)
            transcript = Annotated(name, chromosome.strip(), strand.strip(), gene, symbol)
            transcript.is_partial = identifier in partial
            transcripts.append(parts.fill(transcript))
    return transcripts


def _gff3_names(identifier: str, features: dict[str, str]) -> tuple[str, str, str]:
    """The transcript's name, and its gene's id and symbol."""
    own = _attributes(features.get(identifier, ""))
    parent = _first(own, "Parent")
    of_gene = _attributes(features.get(parent, ""))
    name = _with_version(unquote(own.get("transcript_id") or identifier), own.get("version"))
    gene = _first(own, "gene_id", "geneID", "locus_tag") or undecorated(parent)
    symbol = _first(own, "gene_name", "gene") or _first(
        of_gene, "gene_name", "gene", "symbol", "Name"
    )
    return name, unquote(gene or symbol), unquote(symbol)


def _other_names(region: dict[str, str]) -> list[str]:
    """NCBI gives a chromosome's name in its region row, and Ensembl lists aliases."""
    is_whole = region.get("genome") in ("chromosome", "mitochondrion", "chloroplast")
    is_whole |= "genome" not in region and "chromosome" in region
    names = [_first(region, "chromosome", "Name")] if is_whole else []
    return [name for name in names + region.get("Alias", "").split(",") if name]


def _attributes(text: str) -> dict[str, str]:
    return dict(GFF3_ATTRIBUTE.findall(text))


def _first(attributes: dict[str, str], *keys: str) -> str:
    return next((attributes[key].strip() for key in keys if attributes.get(key)), "")


def _with_version(identifier: str, version: str | None) -> str:
    """Ensembl keeps the version in an attribute of its own."""
    name = undecorated(identifier.strip())
    found = VERSIONED.fullmatch(name)
    return f"{name}.{version.strip()}" if version and found and not found[2] else name
