"""From variants on the genome to edits of transcripts, with a reason for each that gives none."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from bench.reference import Placement, Transcript, reverse_complement
from bench.reference.letters import as_rna
from bench.sites.vcf import BASES_ONLY, Variant

LONGEST_CHANGE = 50  # nt. A longer variant is a structural one.
SPLICE_SITE = 2  # nt at each end of an intron


class Fate(Enum):
    """What became of a variant. It can differ between the transcripts of one gene."""

    EDITED = auto()
    WRONG_REF = auto()
    EXON_EDGE = auto()
    CODON = auto()
    STRUCTURAL = auto()
    UNCERTAIN = auto()
    NO_CHROMOSOME = auto()


class Edit(NamedTuple):
    """`letters` in place of the range from `start` to `end`, on a chromosome or a transcript."""

    start: int
    end: int
    letters: str
    variant: int  # its number in the list of variants

    @property
    def shift(self) -> int:
        """How far the bases after it move."""
        return len(self.letters) - (self.end - self.start)

    def hits(self, start: int, end: int) -> bool:
        """Whether it changes a base of that range, or inserts between two of them."""
        return self.start < end and start < self.end


class Exon(NamedTuple):
    start: int  # on the genome
    end: int
    letters: str  # of the genome's plus strand
    offset: int  # the length of the exons to its left
    has_intron_before: bool
    has_intron_after: bool

    def disagrees_with(self, variant: Variant) -> bool:
        """Whether the part of REF that lies in this exon has other bases. N matches any."""
        into = variant.genome_position - 1 - self.start
        ref = as_rna(variant.ref)[max(-into, 0) :]
        own = self.letters[max(into, 0) : max(into, 0) + len(ref)]
        return any(a != b and "N" not in (a, b) for a, b in zip(ref, own, strict=False))

    def is_cut_by(self, edit: Edit) -> bool:
        """Whether the edit hits a splice site, crosses an end of the exon, or removes it."""
        start, end = self.start, self.end
        inserts_at = edit.start if edit.start == edit.end else None
        return (
            edit.start < start < edit.end
            or edit.start < end < edit.end
            or (edit.start, edit.end, edit.letters) == (start, end, "")
            or (self.has_intron_before and edit.hits(start - SPLICE_SITE, start))
            or (self.has_intron_before and inserts_at == start)
            or (self.has_intron_after and edit.hits(end, end + SPLICE_SITE))
            or (self.has_intron_after and inserts_at == end)
        )


class Editor:
    """Finds the variants on each transcript, and remembers what became of them."""

    def __init__(
        self, variants: Sequence[Variant], find_chromosome: Callable[[str], str | None]
    ) -> None:
        """`find_chromosome` gives the reference's spelling of a CHROM, if it has one."""
        self.variants = variants
        self.fates: dict[Fate, set[int]] = {fate: set() for fate in Fate}
        self._on_chromosome: dict[str, list[Edit]] = defaultdict(list)
        find_chromosome = cache(find_chromosome)
        for number, variant in enumerate(variants):
            edit = Edit(*variant.change(), number)
            size = max(edit.end - edit.start, len(edit.letters))
            if (chromosome := find_chromosome(variant.chromosome)) is None:
                self.fates[Fate.NO_CHROMOSOME].add(number)
            elif size > LONGEST_CHANGE or not BASES_ONLY.fullmatch(variant.alt):
                self.fates[Fate.STRUCTURAL].add(number)
            elif "N" in edit.letters:
                self.fates[Fate.UNCERTAIN].add(number)
            elif size:
                self._on_chromosome[chromosome].append(edit)
        for edits in self._on_chromosome.values():
            edits.sort()

    def edits(self, transcript: Transcript) -> Iterator[Edit]:
        """The variants that can be judged on this transcript, in its coordinates and letters."""
        place, length = placement_of(transcript), len(transcript.sequence)
        if place.chromosome not in self._on_chromosome:
            return
        codons = [at for at in (transcript.start_codon, transcript.stop_codon) if at is not None]
        for exon in _exons(transcript, place):
            for start, end, letters, variant in self._inside(exon, place.chromosome):
                start, end = start - exon.start + exon.offset, end - exon.start + exon.offset
                if place.strand == "-":
                    start, end, letters = length - end, length - start, reverse_complement(letters)
                edit = Edit(start, end, letters, variant)
                if any(edit.hits(codon, codon + 3) for codon in codons):
                    self.fates[Fate.CODON].add(variant)
                else:
                    self.fates[Fate.EDITED].add(variant)
                    yield edit

    def _inside(self, exon: Exon, chromosome: str) -> Iterator[Edit]:
        edits = self._on_chromosome[chromosome]
        first = bisect_left(edits, (exon.start - SPLICE_SITE - LONGEST_CHANGE,))
        for edit in edits[first : bisect_left(edits, (exon.end + SPLICE_SITE,))]:
            is_cut = exon.is_cut_by(edit)
            if not (is_cut or edit.hits(exon.start, exon.end)):
                continue
            if exon.disagrees_with(self.variants[edit.variant]):
                self.fates[Fate.WRONG_REF].add(edit.variant)
            elif is_cut:
                self.fates[Fate.EXON_EDGE].add(edit.variant)
            else:
                yield edit


def placement_of(transcript: Transcript) -> Placement:
    """A transcript with no place on the genome is a chromosome of its own."""
    return transcript.placement or Placement(transcript.name, "+", ((0, len(transcript.sequence)),))


def _exons(transcript: Transcript, place: Placement) -> Iterator[Exon]:
    plus = transcript.sequence if place.strand == "+" else reverse_complement(transcript.sequence)
    offset = 0
    for start, end in place.exons:
        after = offset + end - start
        yield Exon(start, end, plus[offset:after], offset, offset > 0, after < len(plus))
        offset = after
