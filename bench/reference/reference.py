"""The one value that says where transcripts come from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import TypeVar

from bench.errors import InputError
from bench.reference.account import Account, examples
from bench.reference.annotated import Annotated, Misfit, single_place
from bench.reference.annotation_files import Annotation, read_annotation
from bench.reference.genome import spliced
from bench.reference.names import (
    Chromosomes,
    TranscriptNames,
    accession,
    gene_in_header,
    name_in_header,
    without_version,
)
from bench.reference.records import read_records
from bench.reference.transcript import Transcript
from bench.text import Source, name_of, opened, quoted

NOT_ANNOTATED = "that the annotation lacks"

Named = TypeVar("Named", Annotated, Transcript)


@dataclass(frozen=True)
class Reference:
    """Transcripts, with or without an annotation; or a genome with one."""

    transcripts: Source | None = None
    genome: Source | None = None
    annotation: Source | None = None
    genes: Sequence[str] = ()  # symbols or ids; none means all
    skip_invalid: bool = False
    name: str = "the input"  # stands for an open stream of sequences in messages
    annotation_name: str = "the annotation"  # and for one of the annotation

    def __post_init__(self) -> None:
        if self.transcripts is None and self.genome is None:
            raise InputError("Give transcripts in FASTA format, or a genome with its annotation.")
        if self.transcripts is not None and self.genome is not None:
            raise InputError("Give either transcripts or a genome, not both.")
        if self.genome is not None and self.annotation is None:
            raise InputError("A genome needs an annotation (--gtf) that says where its exons are.")
        genes = [self.genes] if isinstance(self.genes, str) else self.genes or ()
        object.__setattr__(self, "genes", tuple(genes))

    def read(self, account: Account | None = None) -> Iterator[Transcript]:
        """The transcripts, one at a time. `account` learns what could not be used, and why."""
        account = account or Account()
        if self.genome is not None:
            return self._from_genome(self.genome, account)
        assert self.transcripts is not None
        return self._from_records(self.transcripts, account)

    def chromosomes(self) -> Chromosomes:
        return self._annotation.chromosomes

    @cached_property
    def _annotation(self) -> Annotation:
        if self.annotation is None:
            return Annotation([], Chromosomes([]))
        return read_annotation(self.annotation, name_of(self.annotation, self.annotation_name))

    @cached_property
    def _annotated_names(self) -> TranscriptNames:
        return TranscriptNames(one.name for one in self._annotation.transcripts)

    def _from_genome(self, genome: Source, account: Account) -> Iterator[Transcript]:
        name, is_empty = name_of(genome, self.name), True
        with opened(genome, name) as handle:
            chosen = of_genes(self._annotation.transcripts, self.genes)
            for transcript in spliced(handle, name, chosen, self.chromosomes(), account):
                is_empty = False
                yield transcript
        if is_empty:
            reasons = " ".join(account.lines())
            raise InputError(f"No transcript could be spliced from {name}. {reasons}")

    def _from_records(self, source: Source, account: Account) -> Iterator[Transcript]:
        name = name_of(source, self.name)
        times_seen: Counter[str] = Counter()
        with opened(source, name) as handle:
            records = read_records(handle, name, self.skip_invalid, account)
            for record in of_genes((self._named(*record) for record in records), self.genes):
                transcript = self._placed(record, account)
                if (unique := _unique(record.name, times_seen)) != record.name:
                    account.renamed.append(unique)
                    transcript = replace(transcript, name=unique)
                yield transcript
        lacking = account.unplaced.get(NOT_ANNOTATED, [])
        if len(lacking) == len(times_seen):
            known = [one.name for one in self._annotation.transcripts]
            raise InputError(
                f"The annotation has none of the transcripts. {name} has {examples(lacking)}, and "
                f"the annotation has {examples(known)}. Use two files from one source."
            )

    def _places(self, name: str) -> list[Annotated]:
        found = self._annotated_names.find(name, any_version=True)
        return [self._annotation.transcripts[index] for index in found]

    def _named(self, header: str, letters: str) -> Transcript:
        """A record with its letters as written, and its gene."""
        name = name_in_header(header)
        known = next((place for place in self._places(name) if place.gene), None)
        gene, symbol = (known.gene, known.symbol) if known else gene_in_header(header)
        return Transcript(name, letters, header, gene, symbol)

    def _placed(self, record: Transcript, account: Account) -> Transcript:
        if self.annotation is None:
            return record.unannotated()
        try:
            if not (places := self._places(record.name)):
                raise Misfit(NOT_ANNOTATED)
            return single_place(places).place(record)
        except Misfit as reason:
            account.unplaced[str(reason)].append(record.name)
            return record.unannotated()


def of_genes(transcripts: Iterable[Named], genes: Sequence[str]) -> Iterable[Named]:
    """Those with one of `genes` as their gene's symbol or id, or as their own accession."""
    if not genes:
        return transcripts
    wanted = {_gene_key(gene): gene for gene in genes}
    spellings, chosen = {}, []
    for one in transcripts:
        names = {_gene_key(name): name for name in (accession(one.name), one.gene, one.symbol)}
        spellings.update(names)
        if not wanted.keys().isdisjoint(names):
            chosen.append(one)
    for key, gene in wanted.items():
        if not key or key not in spellings:
            close = [spellings[match] for match in get_close_matches(key, spellings) if match]
            known = [name for name in spellings.values() if name]
            hint = (
                f"Did you mean {' or '.join(close)}?"
                if close
                else f"The names there are like these: {examples(known)}."
            )
            raise InputError(f"The reference has no gene {quoted(gene)}. {hint}")
    return chosen


def _gene_key(name: str) -> str:
    return without_version(name.strip()).lower()


def _unique(name: str, times_seen: Counter[str]) -> str:
    """`name`, numbered if it has been used."""
    times_seen[name] += 1
    return name if times_seen[name] == 1 else _unique(f"{name}_{times_seen[name]}", times_seen)
