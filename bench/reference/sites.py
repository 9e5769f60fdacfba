"""Many positions on many transcripts: their windows, context and genome coordinates."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from bench.reference.batch import Batch
from bench.reference.names import Chromosomes, chromosome_key
from bench.reference.placement import Integers
from bench.reference.transcript import Transcript
from predictors.context import CONTEXT_COLUMNS, LEVELS
from predictors.sequences import BASES, DRACH, UNKNOWN, Codes, encode, words

MRNA_REGIONS = ("5utr", "cds", "3utr")
REGIONS = (*MRNA_REGIONS, "")  # the last is for a transcript without a coding region
# Every 5-mer, with N for an unknown base, in the order of their codes.
MOTIFS = pd.Index(["".join(letters) for letters in product(f"{BASES}N", repeat=5)])
CHROMOSOME_SPAN = 1 << 36  # longer than any chromosome


class Sites:
    """Site `i` is `position[i]` on `transcripts[index[i]]`."""

    def __init__(
        self, transcripts: Sequence[Transcript], index: ArrayLike, position: ArrayLike
    ) -> None:
        self.transcripts = _as_batch(transcripts)
        self.index = np.asarray(index, np.int64)
        self.position = np.asarray(position, np.int64)
        if np.any((self.position < 0) | (self.position >= self.transcripts.lengths[self.index])):
            raise ValueError("a position lies beyond the ends of its transcript")

    @classmethod
    def candidates(
        cls, transcripts: Sequence[Transcript], motifs: Iterable[str] = DRACH
    ) -> "Sites":
        """Every position whose central 5-mer is one of `motifs`."""
        batch = _as_batch(transcripts)
        is_wanted = np.zeros(4**5 + 1, bool)
        if wanted := list(motifs):
            is_wanted[words(encode(wanted), range(5))] = True
        is_wanted[-1] = False  # the word with an unknown base
        offsets = np.flatnonzero(is_wanted[words(batch.codes[None], range(5))[0]]) + 2
        index = np.searchsorted(batch.offsets, offsets, "right") - 1
        sites = cls(batch, index, offsets - batch.offsets[index])
        return sites[~sites.is_padded(5)]

    @classmethod
    def from_genome(
        cls,
        transcripts: Sequence[Transcript],
        chromosome: ArrayLike,
        position: ArrayLike,
        strand: ArrayLike | None = None,
        chromosomes: Chromosomes | None = None,
    ) -> tuple["Sites", Integers]:
        """A site for each row and each transcript with an exon there, and each site's row.

        A strand other than + or - means either. `chromosomes` adds an annotation's aliases.
        """
        batch, spelled = _as_batch(transcripts), pd.Categorical(chromosome)
        exons = batch.placed_exons
        ours = [one.placement.chromosome if one.placement else "" for one in batch]
        theirs = [(chromosomes and chromosomes.find(n)) or n for n in map(str, spelled.categories)]
        # With the chromosomes laid end to end, each exon finds its rows by bisection.
        numbers = pd.factorize(pd.Index(map(chromosome_key, ours + theirs)))[0]
        origin = numbers[exons.transcript] * CHROMOSOME_SPAN
        keys = np.append(numbers[len(ours) :], -1)[spelled.codes] * CHROMOSOME_SPAN
        keys += np.asarray(position, np.int64)
        order = np.argsort(keys, kind="stable")
        low, high = np.searchsorted(keys[order], [origin + exons.start, origin + exons.end])

        counts = high - low
        exon = np.repeat(np.arange(len(counts)), counts)
        rows = order[np.arange(len(exon)) + (high - counts.cumsum())[exon]]
        if strand is not None:
            stated = pd.Categorical(strand)[rows]
            agrees = np.where(exons.is_forward[exon], stated != "-", stated != "+")
            exon, rows = exon[agrees], rows[agrees]
        genomic = keys[rows] - origin[exon]
        into = np.where(
            exons.is_forward[exon], genomic - exons.start[exon], exons.end[exon] - 1 - genomic
        )
        return cls(batch, exons.transcript[exon], exons.position[exon] + into), rows

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, rows: ArrayLike | slice) -> "Sites":
        chosen = rows if isinstance(rows, slice) else np.asarray(rows)
        return Sites(self.transcripts, self.index[chosen], self.position[chosen])

    def at_level(self, level: str) -> "Sites":
        poorer = [transcript.at_level(level) for transcript in self.transcripts]
        return Sites(poorer, self.index, self.position)

    def each(self, attribute: str) -> NDArray[Any]:
        """An attribute of each site's transcript."""
        values = (getattr(transcript, attribute) for transcript in self.transcripts)
        return np.fromiter(values, object, len(self.transcripts))[self.index]

    def is_padded(self, length: int) -> NDArray[np.bool_]:
        """Whether a window of `length` runs off the transcript."""
        return np.minimum(self.position, self._to_end) < length // 2

    def windows(self, length: int) -> Codes:
        """(sites, length), centred on the sites, and unknown beyond a transcript's ends."""
        half = length // 2
        windows = sliding_window_view(self.transcripts.codes, length)[self._offsets - half]
        rows = np.flatnonzero(self.is_padded(length))
        steps = np.arange(length) - half
        outside = (steps < -self.position[rows, None]) | (steps > self._to_end[rows, None])
        windows[rows] = np.where(outside, UNKNOWN, windows[rows])
        return windows

    def motifs(self) -> pd.Categorical:
        """The central 5-mers."""
        numbers = self.windows(5) @ (UNKNOWN + 1) ** np.arange(4, -1, -1)
        is_used = np.bincount(numbers, minlength=len(MOTIFS)) > 0
        return pd.Categorical.from_codes(is_used.cumsum()[numbers] - 1, MOTIFS[is_used])

    def levels(self) -> pd.Categorical:
        return pd.Categorical(self.transcripts.levels, list(LEVELS))[self.index]

    def regions(self) -> pd.Categorical:
        return regions(*(self.position - self.transcripts.codons[:, self.index]))

    def context(self) -> pd.DataFrame:
        """`CONTEXT_COLUMNS`, with NaN for what the transcript's level does not give."""
        batch, offsets = self.transcripts, self._offsets
        start_codon, stop_codon = batch.codons[:, self.index]
        exon = np.searchsorted(batch.exon_edges, offsets, "right") - 1
        before, after = offsets - batch.exon_edges[exon], batch.exon_edges[exon + 1] - 1 - offsets
        is_first, is_last = before == self.position, after == self._to_end
        columns = {
            "to_5prime_end": self.position,
            "to_3prime_end": self._to_end,
            "from_start_codon": self.position - start_codon,
            "from_stop_codon": self.position - stop_codon,
            "to_previous_junction": np.where(is_first, np.nan, before),
            "to_next_junction": np.where(is_last, np.nan, after),
            "exon_length": before + 1 + after,
            "is_first_exon": is_first,
            "is_last_exon": is_last,
        }
        values = np.array([columns[name] for name in CONTEXT_COLUMNS], np.float32)
        is_known = np.array([np.isin(CONTEXT_COLUMNS, known) for known in LEVELS.values()]).T
        values[~is_known[:, self.levels().codes]] = np.nan
        return pd.DataFrame(values.T, columns=list(CONTEXT_COLUMNS), copy=False)

    def on_genome(self) -> pd.DataFrame:
        """The columns that users read, so `genome_position` counts from 1. Empty if unplaced."""
        batch, exons = self.transcripts, self.transcripts.placed_exons
        places = [transcript.placement for transcript in batch]
        is_placed = np.array([place is not None for place in places], bool)[self.index]
        exon_offsets = batch.offsets[exons.transcript] + exons.position
        offsets = self._offsets[is_placed]
        exon = np.searchsorted(exon_offsets, offsets, "right") - 1
        into = offsets - exon_offsets[exon]
        position = np.zeros(len(self), np.int64)
        position[is_placed] = np.where(
            exons.is_forward[exon], exons.start[exon] + into + 1, exons.end[exon] - into
        )
        chromosome = np.array([place and place.chromosome for place in places], object)
        strand = np.array([place and place.strand for place in places], object)
        return pd.DataFrame(
            {
                "chromosome": chromosome[self.index],
                "genome_position": pd.arrays.IntegerArray(position, ~is_placed),
                "strand": strand[self.index],
            }
        )

    @property
    def _offsets(self) -> Integers:
        return self.transcripts.offsets[self.index] + self.position

    @property
    def _to_end(self) -> Integers:
        return self.transcripts.lengths[self.index] - 1 - self.position


def regions(from_start_codon: ArrayLike, from_stop_codon: ArrayLike) -> pd.Categorical:
    """The start and stop codons belong to `cds`. Without either, the region is empty."""
    from_start, from_stop = np.asarray(from_start_codon), np.asarray(from_stop_codon)
    region = np.select(
        [from_start < 0, from_stop > 2, np.isnan(from_start) & np.isnan(from_stop)],
        [REGIONS.index(name) for name in ("5utr", "3utr", "")],
        REGIONS.index("cds"),
    )
    return pd.Categorical.from_codes(region, pd.Index(REGIONS))


def _as_batch(transcripts: Sequence[Transcript]) -> Batch:
    return transcripts if isinstance(transcripts, Batch) else Batch(transcripts)
