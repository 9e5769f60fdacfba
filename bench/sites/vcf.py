"""Variants from a VCF file. Only its first five columns are read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bench.errors import InputError
from bench.reference.letters import as_rna
from bench.text import Source, name_of, opened, quoted

MOST_VARIANTS = 10_000_000  # twice as many as one human genome has
BASES_ONLY = re.compile("[ACGTUNRYSWKMBDHV]+", re.IGNORECASE)
# Besides bases: a symbol such as <DEL>, a breakend, or * for a deletion written on another line.
OTHER_ALLELE = re.compile(r"<.+>|.*[\[\]].*|\.\w+|\w+\.|\*")
NO_ALLELE = (".", "<*>", "<NON_REF>")


class Variant(NamedTuple):
    """One ALT allele of a line, as the file spells it."""

    chromosome: str
    genome_position: int  # 1-based, of the first base of `ref`
    id: str
    ref: str
    alt: str

    def change(self) -> tuple[int, int, str]:
        """The 0-based range that is replaced and its new bases, without those that stay."""
        start, ref, alt = self.genome_position - 1, as_rna(self.ref), as_rna(self.alt)
        while len(ref) > 1 and len(alt) > 1 and ref[-1] == alt[-1]:
            ref, alt = ref[:-1], alt[:-1]
        while ref and alt and ref[0] == alt[0]:
            start, ref, alt = start + 1, ref[1:], alt[1:]
        if ref and alt and ref[-1] == alt[-1]:  # the base that stays may also come last
            ref, alt = ref[:-1], alt[:-1]
        return start, start + len(ref), alt


def read_vcf(source: Source) -> list[Variant]:
    name = name_of(source, "the VCF")
    variants: list[Variant] = []
    with opened(source, name) as lines:
        for number, line in enumerate(lines, 1):
            try:
                variants += _variants(line)
            except InputError as cause:
                raise InputError(f"{name}, line {number}: {cause}") from None
            if len(variants) > MOST_VARIANTS:
                raise InputError(
                    f"{name} holds more than the limit of {MOST_VARIANTS:,} variants. Split it, "
                    "or keep only the variants in exons."
                )
    if not variants:
        raise InputError(f"{name} holds no variants.")
    return variants


def _variants(line: str) -> Iterator[Variant]:
    # Spreadsheets put quotes around cells with commas, and typed files have spaces for tabs.
    cells = line.split("\t" if line.count("\t") >= 4 else None, 5)[:5]
    cells = [cell.strip(' \r\n"\ufeff') for cell in cells]
    if not any(cells) or cells[0].startswith("#") or cells[0].upper() == "CHROM":
        return
    if len(cells) < 5 or not cells[0] or not cells[1].isdecimal() or len(cells[1]) > 12:
        raise InputError(
            "a VCF line begins with CHROM, POS, ID, REF and ALT, separated by tabs, and POS is a "
            f"whole number. This one is {quoted(line.strip())}."
        )
    chromosome, position, id, ref, alts = cells
    for alt in map(str.strip, alts.split(",")):
        if alt in NO_ALLELE:
            continue
        is_allele = BASES_ONLY.fullmatch(alt) or OTHER_ALLELE.fullmatch(alt)
        if not (BASES_ONLY.fullmatch(ref) and is_allele):
            raise InputError(
                f"REF and ALT should be bases, not {quoted(ref)} and {quoted(alt)}. An insertion "
                "or a deletion includes the base before it, as in REF AC and ALT A."
            )
        yield Variant(chromosome, int(position), id, ref, alt)
