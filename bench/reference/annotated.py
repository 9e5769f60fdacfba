"""What an annotation says about its transcripts, and whether a sequence agrees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bench.reference.coding import RARE_START_CODONS, START_CODON, STOP_CODONS, is_open
from bench.reference.letters import as_rna
from bench.reference.names import holds_second_copies, versions_differ
from bench.reference.placement import NOWHERE, Placement
from bench.reference.transcript import Transcript

NO_SINGLE_PLACE = "that have no single place and strand in the annotation"
OTHER_LENGTH = "whose length disagrees with the annotation"
OTHER_CODONS = "whose start or stop codon is not where the annotation says"
OTHER_VERSION = "that have another version in the annotation and no codons to confirm the match"


class Misfit(Exception):
    """A sequence cannot be placed. The message is a reason for the `Account`."""


@dataclass(slots=True)
class Annotated:
    """One transcript at one place, as the annotation gives it."""

    name: str
    chromosome: str
    strand: str
    gene: str = ""
    symbol: str = ""
    exons: Iterable[tuple[int, int]] = ()  # starts and ends, packed because there can be millions
    coding: tuple[int, int] | None = None  # on the genome, from the lowest base to the highest
    may_omit_stop: bool = False  # true of GTF, although gffread's includes the stop codon
    is_complete: bool | None = None  # whether the coding region has both ends, if the file says
    lacks_start: bool = False  # the file says so, and an AUG at the cut is then no start codon

    def placement(self) -> Placement:
        """Exons that touch or overlap are one exon."""
        exons: list[tuple[int, int]] = []
        for start, end in sorted(self.exons):
            if exons and start <= exons[-1][1]:
                exons[-1] = exons[-1][0], max(end, exons[-1][1])
            else:
                exons.append((start, end))
        return Placement(self.chromosome, self.strand, tuple(exons))

    def place(self, record: Transcript) -> Transcript:
        """`record` as this transcript. Whatever follows its last exon must be a poly(A) tail."""
        rna, placement = as_rna(record.sequence), self.placement()
        length = placement.length
        if len(rna) < length or rna[length:].strip("A"):
            raise Misfit(OTHER_LENGTH)
        rna = rna[:length]
        start, stop = self._codons(rna, placement)
        if None in (start, stop) and versions_differ(record.name, self.name):
            raise Misfit(OTHER_VERSION)
        names = record.header, record.gene, record.symbol
        return Transcript(record.name, rna, *names, start, stop, placement.junctions, placement)

    def _codons(self, rna: str, placement: Placement) -> tuple[int | None, int | None]:
        """The start and stop codons. Only a coding region that is cut short may lack one."""
        if self.coding is None:
            return None, None
        first, last = sorted(placement.to_transcript([self.coding[0], self.coding[1] - 1]).tolist())
        if first == NOWHERE:
            raise Misfit(OTHER_CODONS)

        places = [last - 2, last + 1] if self.may_omit_stop else [last - 2]
        places.sort(key=lambda place: (place - first) % 3 != 0)
        stop = next((place for place in places if rna.startswith(STOP_CODONS, place)), None)
        # Where the file does not say, a coding region that reaches an end may be cut short there.
        needs_start = first > 2 if self.is_complete is None else self.is_complete
        needs_stop = last < len(rna) - 3 if self.is_complete is None else self.is_complete
        in_frame = stop is not None and (stop - first) % 3 == 0
        has_start = rna.startswith(START_CODON, first) and not self.lacks_start
        if needs_start and in_frame and rna.startswith(RARE_START_CODONS, first):
            has_start = is_open(rna, first, last - 2)
        if (needs_start and not has_start) or (needs_stop and stop is None):
            raise Misfit(OTHER_CODONS)

        # The letters at a cut can spell a codon by chance, in a frame that is not the open one.
        if not (has_start and in_frame):
            frames = [frame for frame in range(3) if is_open(rna, first + frame, last - 2)]
            if frames and not needs_start and 0 not in frames:
                has_start = False
            if frames and not needs_stop and stop is not None and (stop - first) % 3 not in frames:
                stop = None
        return first if has_start else None, stop


def single_place(places: Sequence[Annotated]) -> Annotated:
    """Of the places of one transcript, the one that counts."""
    main = [place for place in places if not holds_second_copies(place.chromosome)] or places
    if len(main) > 1 or main[0].strand not in ("+", "-"):
        raise Misfit(NO_SINGLE_PLACE)
    return main[0]
