"""Where a transcript lies on the genome, and coordinates both ways."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike, NDArray

Integers = NDArray[np.int64]
NOWHERE = -1


@dataclass(frozen=True, slots=True)
class Placement:
    chromosome: str
    strand: str
    exons: tuple[tuple[int, int], ...]  # start and end, ascending on the genome

    @property
    def length(self) -> int:
        return sum(end - start for start, end in self.exons)

    @property
    def exons_as_read(self) -> tuple[tuple[int, int], ...]:
        """From the transcript's 5' end to its 3' end."""
        return self.exons if self.strand == "+" else self.exons[::-1]

    @property
    def junctions(self) -> tuple[int, ...]:
        """On the transcript, the first base of every exon but the first."""
        return tuple(accumulate(end - start for start, end in self.exons_as_read[:-1]))

    def to_genome(self, positions: ArrayLike) -> Integers:
        """`NOWHERE` for a position beyond the transcript's ends."""
        starts, ends = np.array(self.exons).T
        through = (ends - starts).cumsum()
        from_left = self._turned(np.asarray(positions, np.int64), through[-1])
        exon = np.searchsorted(through[:-1], from_left, "right")
        inside = (from_left >= 0) & (from_left < through[-1])
        return np.where(inside, ends[exon] - (through[exon] - from_left), NOWHERE)

    def to_transcript(self, positions: ArrayLike) -> Integers:
        """`NOWHERE` for a genome position on no exon."""
        genomic = np.asarray(positions, np.int64)
        starts, ends = np.array(self.exons).T
        through = (ends - starts).cumsum()
        exon = np.searchsorted(ends[:-1], genomic, "right")
        inside = (genomic >= starts[exon]) & (genomic < ends[exon])
        from_left = through[exon] - (ends[exon] - genomic)
        return np.where(inside, self._turned(from_left, through[-1]), NOWHERE)

    def _turned(self, positions: Integers, length: int) -> Integers:
        return positions if self.strand == "+" else length - 1 - positions
