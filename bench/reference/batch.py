"""Many transcripts laid end to end, so that one array operation serves them all."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.reference.placement import Integers
from bench.reference.transcript import Transcript
from predictors.sequences import CODE_OF_BYTE, Codes

MARGIN = 5_000  # unknown bases before the first transcript and after the last: half a window


class PlacedExons(NamedTuple):
    """Every exon of the placed transcripts, each transcript's from 5' to 3'."""

    transcript: Integers  # its index in the batch
    position: Integers  # of the exon's first base, on the transcript
    start: Integers  # on the genome
    end: Integers
    is_forward: NDArray[np.bool_]


class Batch(tuple[Transcript, ...]):
    """An offset counts the bases of all transcripts in turn, as `codes` holds them."""

    @cached_property
    def lengths(self) -> Integers:
        return np.array([len(transcript.sequence) for transcript in self], np.int64)

    @cached_property
    def offsets(self) -> Integers:
        """Of each transcript's first base."""
        return MARGIN + self.lengths.cumsum() - self.lengths

    @cached_property
    def codes(self) -> Codes:
        margin = "N" * MARGIN
        letters = "".join([margin, *(transcript.sequence for transcript in self), margin]).encode()
        return np.frombuffer(letters.translate(CODE_OF_BYTE.tobytes()), np.uint8)

    @cached_property
    def codons(self) -> NDArray[np.float64]:
        """(2, transcripts): the positions of the start and stop codons, NaN where unknown."""
        return np.array([[t.start_codon for t in self], [t.stop_codon for t in self]], float)

    @cached_property
    def levels(self) -> NDArray[np.str_]:
        return np.array([transcript.level for transcript in self], str)

    @cached_property
    def exon_edges(self) -> Integers:
        """The offset of each exon's first base, and the end. Unknown exons count as one."""
        edges = [
            offset + junction
            for transcript, offset in zip(self, self.offsets.tolist(), strict=True)
            for junction in (0, *(transcript.junctions or ()))
        ]
        return np.array([*edges, MARGIN + self.lengths.sum()], np.int64)

    @cached_property
    def placed_exons(self) -> PlacedExons:
        places = {index: one.placement for index, one in enumerate(self) if one.placement}
        exons = [exon for place in places.values() for exon in place.exons_as_read]
        start, end = np.fromiter(chain.from_iterable(exons), np.int64).reshape(-1, 2).T
        counts = [len(place.exons) for place in places.values()]
        transcript = np.repeat(np.array(list(places), np.int64), counts)
        before = (end - start).cumsum() - (end - start)
        position = before - before[np.searchsorted(transcript, transcript)]
        is_forward = np.repeat([place.strand == "+" for place in places.values()], counts)
        return PlacedExons(transcript, position, start, end, is_forward.astype(bool))
