"""One transcript, and the poorer or edited views of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from bench.reference import names
from bench.reference.coding import orf_of_whole_mrna, without_tail
from bench.reference.letters import as_rna
from bench.reference.placement import Placement
from predictors.context import LEVELS


@dataclass(frozen=True, slots=True)
class Transcript:
    name: str
    sequence: str = field(repr=False)  # of A, C, G, U and N, with no poly(A) tail
    header: str = ""
    gene: str = ""
    symbol: str = ""
    start_codon: int | None = None  # the codon's first base
    stop_codon: int | None = None
    junctions: tuple[int, ...] | None = None  # the first base of every exon but the first
    placement: Placement | None = None

    @classmethod
    def bare(cls, name: str, letters: str) -> "Transcript":
        """A sequence of which nothing else is known."""
        return cls(name, letters).unannotated()

    @property
    def accession(self) -> str:
        return names.accession(self.name)

    @property
    def level(self) -> str:
        """How much context is known: one of `LEVELS`."""
        if self.junctions is not None:
            return "exons"
        return "none" if self.stop_codon is None else "mrna"

    def unannotated(self) -> "Transcript":
        """With its letters tidied, its tail trimmed, and the ORF of a whole mRNA found."""
        return replace(self, sequence=without_tail(as_rna(self.sequence)))._with_orf_only()

    def at_level(self, level: str) -> "Transcript":
        """What would be known if the input gave no more than `level`. Positions stay the same."""
        ranks = list(LEVELS)
        if ranks.index(level) >= ranks.index(self.level):
            return self
        if level == "mrna":
            return self._with_orf_only()
        return replace(self, start_codon=None, stop_codon=None, junctions=None)

    def edited(self, start: int, end: int, letters: str) -> "Transcript":
        """With `letters` in place of `sequence[start:end]`. Codons and junctions move along.

        Letters inserted exactly at a junction join the exon before it.
        """
        sequence = self.sequence[:start] + as_rna(letters) + self.sequence[end:]
        new_end = start + len(letters)

        def carried(position: int) -> int:
            return position + new_end - end if position >= end else min(position, new_end)

        junctions = self.junctions and tuple(
            sorted(set(map(carried, self.junctions)) - {0, len(sequence)})
        )
        return replace(
            self,
            sequence=sequence,
            start_codon=None if self.start_codon is None else carried(self.start_codon),
            stop_codon=None if self.stop_codon is None else carried(self.stop_codon),
            junctions=junctions,
            placement=None,
        )

    def _with_orf_only(self) -> "Transcript":
        start, stop = orf_of_whole_mrna(self.sequence) or (None, None)
        return replace(self, start_codon=start, stop_codon=stop, junctions=None)


def one_per_gene(transcripts: Iterable[Transcript]) -> list[Transcript]:
    """Each gene's longest transcript, a placed one if there is any, in the order given."""

    def rank(transcript: Transcript) -> tuple[bool, int, str]:
        return transcript.placement is None, -len(transcript.sequence), transcript.name

    best: dict[str, Transcript] = {}
    for transcript in transcripts:
        gene = transcript.gene or transcript.name
        if gene not in best or rank(transcript) < rank(best[gene]):
            best.pop(gene, None)
            best[gene] = transcript
    return list(best.values())


def batches(
    transcripts: Iterable[Transcript], bases: int = 2_000_000
) -> Iterator[list[Transcript]]:
    """Lists of whole transcripts, each with about that many bases."""
    batch: list[Transcript] = []
    size = 0
    for transcript in transcripts:
        batch.append(transcript)
        size += len(transcript.sequence)
        if size >= bases:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
