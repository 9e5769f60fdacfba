"""GTF and GFF3, which give a row to each part of a transcript."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from bench.reference.annotated import Annotated
from bench.reference.names import VERSIONED, undecorated

EXONS = {"exon", "pseudogenic_exon", "noncoding_exon"}
CODING = {"cds", "start_codon", "stop_codon"}
UNTRANSLATED = {"utr", "5utr", "3utr", "five_prime_utr", "three_prime_utr"}
PARTS = EXONS | CODING | UNTRANSLATED
NO_START_MARK = "cds_start_NF"
PARTIAL_MARKS = ("partial=true", 'partial "true"', NO_START_MARK, "cds_end_NF")

GTF_TRANSCRIPT = re.compile(r'transcript_id(?<![^;\s"]transcript_id)\s+"*([^";\s][^";\n]*|)')
GTF_ATTRIBUTE = re.compile(r'(\w+)\s+"*([^";\n]*)')
GFF3_ID = re.compile(r"ID=(?<![^;\s\"]ID=)([^;\n\"]*)")
GFF3_PARENT = re.compile(r"Parent=([^;\n\"]*)")
GFF3_ATTRIBUTE = re.compile(r"(\w+)=([^;\n\"]*)")

Row = list[str]


@dataclass(slots=True)
class _Parts:
    """The rows of one transcript, gathered from a GTF or GFF3 file."""

    exons: "array[int]" = field(default_factory=lambda: array("q"))
    coding: "array[int]" = field(default_factory=lambda: array("q"))
    untranslated: "array[int]" = field(default_factory=lambda: array("q"))
    has_start_row: bool = False
    has_stop_row: bool = False
    is_partial: bool = False
    lacks_start: bool = False

    def add(self, kind: str, row: Row) -> None:
        start, end = int(row[3]), int(row[4])
        if start > end:
            start, end = end, start
        if start < 1:
            raise ValueError
        part = self.exons if kind in EXONS else self.coding if kind in CODING else self.untranslated
        part.extend((start - 1, end))
        if kind == "start_codon":
            self.has_start_row = True
        elif kind == "stop_codon":
            self.has_stop_row = True
        elif kind == "cds" and not self.is_partial:
            self.is_partial = any(mark in row[8] for mark in PARTIAL_MARKS)
            self.lacks_start = self.is_partial and NO_START_MARK in row[8]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The exons. SGD and the bacterial genomes have no rows for them."""
        bounds = self.exons or self.coding + self.untranslated
        return zip(bounds[::2], bounds[1::2], strict=True)

    def fill(self, transcript: Annotated) -> Annotated:
        transcript.exons = self
        transcript.coding = (min(self.coding), max(self.coding)) if self.coding else None
        transcript.may_omit_stop &= not self.has_stop_row
        transcript.lacks_start = self.lacks_start
        if self.is_partial or (self.has_start_row and self.has_stop_row):
            transcript.is_complete = not self.is_partial
        return transcript


def read_gtf(rows: Iterable[Row]) -> list[Annotated]:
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
            found[key] = transcript, _Parts()
        found[key][1].add(kind, row)
    return [parts.fill(transcript) for transcript, parts in found.values()]


def read_gff3(rows: Iterable[Row], aliases: dict[str, str]) -> list[Annotated]:
    """`aliases` learns the chromosomes' other names."""
    found: dict[tuple[str, str, str], _Parts] = defaultdict(_Parts)
    features: dict[str, str] = {}  # the attributes of genes and transcripts, by ID
    proteins = set()
    for row in rows:
        kind, text = row[2].strip().lower(), row[8]
        if kind in PARTS:
            if parents := GFF3_PARENT.search(text):
                for parent in parents[1].strip().split(","):
                    found[parent, row[0], row[6]].add(kind, row)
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
