"""From positions on transcripts to positions on the genome, through a GTF file's exons."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.errors import InputError
from bench.text import opened, quoted

TRANSCRIPT_ID = re.compile(r'(?:^|[;\s])"?transcript_id\s+"*([^";]+)')
SUFFIX = re.compile(r"\.\d+$")
# Ensembl's and RefSeq's suffix is a version. In AT1G01010.2 it names another isoform.
VERSIONED = re.compile(r"ENS[A-Z]*T\d+|[NX][MR]_\d+")

Integers = NDArray[np.integer]
Locus = tuple[str, str]  # chromosome and strand


@dataclass(frozen=True)
class Transcript:
    chromosome: str
    strand: str
    exons: Integers  # (exons, 2): first and last base, 1-based, ascending

    @property
    def sizes(self) -> Integers:
        return self.exons[:, 1] - self.exons[:, 0] + 1

    def genomic(self, positions: Integers) -> Integers:
        """Both kinds of position are 1-based."""
        through = self.sizes.cumsum()
        from_left = positions if self.strand == "+" else through[-1] + 1 - positions
        exon = np.searchsorted(through, from_left)
        return self.exons[exon, 1] - (through[exon] - from_left)


class Annotation:
    def __init__(self, path: Path) -> None:
        self._exons = _read_exons(path)
        self._by_stem = defaultdict(list)
        for name in self._exons:
            self._by_stem[SUFFIX.sub("", name)].append(name)
        self.unplaced: dict[str, dict[str, None]] = defaultdict(dict)  # names by reason

    def locate(
        self, names: NDArray[np.object_], lengths: Integers, positions: Integers
    ) -> pd.DataFrame:
        """`chromosome, genome_position, strand` for each site; empty where it cannot be placed."""
        chromosome, strand = np.full((2, len(names)), None, object)
        genomic = np.zeros(len(names), int)
        changes = (names[1:] != names[:-1]) | (lengths[1:] != lengths[:-1])
        for rows in np.split(np.arange(len(names)), np.flatnonzero(changes) + 1):
            if len(rows) and (found := self._find(names[rows[0]], lengths[rows[0]])):
                chromosome[rows], strand[rows] = found.chromosome, found.strand
                genomic[rows] = found.genomic(positions[rows])
        placed = pd.arrays.IntegerArray(genomic, genomic == 0)
        return pd.DataFrame({"chromosome": chromosome, "genome_position": placed, "strand": strand})

    def account(self) -> list[str]:
        return [
            f"No genome coordinates for transcripts {reason} ({len(names):,}): "
            f"{', '.join(list(names)[:5])}{', ...' * (len(names) > 5)}"
            for reason, names in self.unplaced.items()
        ]

    def _find(self, name: str, length: int) -> Transcript | None:
        loci = [locus for id in self._ids(name) for locus in self._exons[id].items()]
        if len(loci) != 1 or loci[0][0][1] not in ("+", "-"):
            reason = (
                "that have no single place and strand in the GTF" if loci else "that the GTF lacks"
            )
        else:
            (chromosome, strand), exons = loci[0]
            found = Transcript(chromosome, strand, np.unique(np.reshape(exons, (-1, 2)), axis=0))
            if found.sizes.sum() == length:
                return found
            reason = "whose length disagrees with the GTF"
        self.unplaced[reason][name] = None
        return None

    def _ids(self, name: str) -> list[str]:
        for id in (name, *name.split("|")):
            if id in self._exons:
                return [id]
            stem = SUFFIX.sub("", id)
            if stem in self._by_stem and (stem == id or VERSIONED.fullmatch(stem)):
                return self._by_stem[stem]
            if stem in self._exons:
                return [stem]
        return []


def _read_exons(path: Path) -> dict[str, dict[Locus, list[int]]]:
    exons: dict[str, dict[Locus, list[int]]] = {}
    with opened(path) as lines:
        for number, line in enumerate(lines, 1):
            fields = line.split(None, 8) if "\t" not in line else line.split("\t", 8)
            if line.startswith("#") or len(fields) < 3 or fields[2].strip().lower() != "exon":
                continue
            fields = [field.strip() for field in fields]
            named = len(fields) == 9 and TRANSCRIPT_ID.search(fields[8])
            if not (named and fields[3].isdecimal() and fields[4].isdecimal()):
                raise InputError(
                    f"{path}, line {number}: a GTF exon has nine columns, with a start, an end and "
                    f"a transcript_id (convert GFF3 with gffread -T): {quoted(line.strip())}"
                )
            loci = exons.setdefault(named[1].strip().removeprefix("transcript:"), {})
            loci.setdefault((fields[0], fields[6]), []).extend(sorted(map(int, fields[3:5])))
    if not exons:
        raise InputError(f"{path} has no exon rows, so it is not a GTF annotation")
    return exons
