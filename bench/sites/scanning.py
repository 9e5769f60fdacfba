"""Finding and scoring candidate sites along transcripts, a bounded batch at a time."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from bench.console import note
from bench.errors import InputError
from bench.files import protect
from bench.reference import Account, Reference, Sites, Transcript, batches
from bench.sites.choosing import load_model
from bench.sites.formats import without_internals
from bench.sites.metagene import metagene_positions
from bench.sites.model import DEFAULT_SPECIFICITY, Model, as_share
from bench.sites.plot import Plot
from bench.text import Source, counted
from predictors.sequences import BASES, DRACH, word_names


def scan(
    model: Model | str | Path,
    transcripts: Source | None = None,
    *,
    genome: str | Path | None = None,
    gtf: str | Path | None = None,
    genes: str | Sequence[str] = (),
    specificity: float = DEFAULT_SPECIFICITY,
    all_motifs: bool = False,
    force: bool = False,
    skip_invalid: bool = False,
    plot: str | Path | None = None,
    data_dir: str | Path | None = None,
) -> pd.DataFrame:
    """Every scored site of the transcripts, or of a genome with its annotation, as one table."""
    protect([plot], [model, transcripts, genome, gtf])
    reference = open_reference(transcripts, genome, gtf, genes, skip_invalid, data_dir)
    tables = scan_reference(
        reference, lambda: Scan(load_model(model), specificity, all_motifs, force), plot
    )
    return pd.concat(map(without_internals, tables), ignore_index=True)


def open_reference(
    transcripts: Source | None,
    genome: Source | None,
    gtf: Source | None,
    genes: Sequence[str],
    skip_invalid: bool,
    data_dir: str | Path | None,
) -> Reference:
    """The user's files. A name that is no file may be that of a built-in set of transcripts."""
    if isinstance(transcripts, str | Path) and not Path(transcripts).exists():
        from bench.data.built_in import choose_reference

        named = choose_reference(transcripts, None, None, data_dir)
        transcripts, gtf = named.transcripts, gtf or named.annotation
    return Reference(transcripts, genome, gtf, genes, skip_invalid)


def scan_reference(
    reference: Reference, new_scan: Callable[[], "Scan"], plot_path: str | Path | None = None
) -> Iterator[pd.DataFrame]:
    """The tables of a scan, as they come. After the last, it is accounted for and drawn."""
    plot = Plot(Path(plot_path)) if plot_path else None
    reading = Account()
    groups = batches(reference.read(reading))
    first = next(groups)  # a wrong file should fail before a model is trained
    scanner = new_scan()
    for batch, table in _scored(scanner, chain([first], groups), reference.annotation is not None):
        if plot:
            plot.add(batch, table)
        yield table
    for line in (*scanner.account(), *reading.lines()):
        note(line)
    if plot:
        plot.save()


def _scored(
    scanner: "Scan", groups: Iterable[list[Transcript]], on_genome: bool
) -> Iterator[tuple[list[Transcript], pd.DataFrame]]:
    """A batch is scored while the last one is written and the next is read."""
    in_budget = copy_context().run
    begun: deque[tuple[list[Transcript], Future[pd.DataFrame]]] = deque()
    with ThreadPoolExecutor(1) as scoring:
        for batch in groups:
            begun.append((batch, scoring.submit(in_budget, scanner.score, batch, on_genome)))
            if len(begun) > 1:
                earlier, table = begun.popleft()
                yield earlier, table.result()
        yield from ((last, table.result()) for last, table in begun)


class Scan:
    """One pass of a model over transcripts, which accounts for what it does not score."""

    def __init__(
        self,
        model: Model,
        specificity: float = DEFAULT_SPECIFICITY,
        all_motifs: bool = False,
        force: bool = False,
    ) -> None:
        if not (model.can_scan or force):
            raise InputError(
                f"{model.describe(specificity)} Choose another model, or force the scan with "
                "--force."
            )
        self.model = model
        self.specificity = as_share(specificity)
        every_motif = (motif for motif in word_names(5) if motif[2] in model.centres)
        self.motifs = frozenset(every_motif if all_motifs else model.motifs)
        self.counts: Counter[str] = Counter()
        self._contexts: set[str] = set()

    def score(self, batch: Sequence[Transcript], on_genome: bool = False) -> pd.DataFrame:
        """A row for each candidate site of the next transcripts."""
        sites, motifs = self._candidates(batch)
        context = sites.context()
        judged = self.judge(sites, context)
        table = pd.DataFrame(
            {
                "transcript": sites.each("name"),
                "position": sites.position + 1,
                "motif": np.asarray(motifs),
                **judged[["score", "specificity", "call"]],
                "padded": sites.is_padded(self.model.length).astype(int),
                **(sites.on_genome() if on_genome else {}),
                "gene": sites.each("gene"),
                "symbol": sites.each("symbol"),
                "region": np.asarray(sites.regions()),
                "context": judged["context"],
                "model": self.model.name,
                "threshold": self.specificity,
                "transcript_length": sites.transcripts.lengths[sites.index],
                "metagene": metagene_positions(context),
            }
        )
        self._count(sites, table)
        return table

    def judge(self, sites: Sites, context: pd.DataFrame) -> pd.DataFrame:
        """The model's verdicts. What it used for them is remembered for the `statement`."""
        shown = _with_orfs(sites).context() if self.model.levels[-1] == "mrna" else context
        judged = self.model.judge(sites.windows(self.model.length), self.specificity, shown)
        self._contexts.update(judged["context"].unique())
        is_placed, is_coding = context["exon_length"].notna(), sites.regions() != ""
        self.counts.update(
            noncoding=int(np.sum(~is_coding)),
            placed=int(is_placed.sum()),
            placed_coding=int(np.sum(is_placed & is_coding)),
        )
        return judged

    def statement(self) -> list[str]:
        """What has been measured of the model, on input like that which it was given."""
        lines = [self.model.describe(self.specificity, self._contexts or None)]
        if not self.model.can_scan:
            lines.append("This scan was forced.")
        if self.counts["noncoding"]:
            lines.append(
                "Where a transcript has no known coding region, the table's column `region` is "
                "empty. No specificity has been measured on such transcripts."
            )
        placed, levels = self.counts["placed"], self.model.levels
        if placed and "exons" not in levels:
            lines.append("This model does not use the exons that the annotation gives.")
        if placed and "exons" in levels and not self.counts["placed_coding"]:
            lines.append(
                "The annotation gives none of these transcripts a coding region. If they are "
                "mRNAs, an annotation with CDS rows would tell the model more."
            )
        return lines

    def account(self) -> list[str]:
        """The statement, and what was and was not scored."""
        counts = self.counts
        lines = [
            *self.statement(),
            f"The scan read {counted(counts['transcripts'], 'transcript')} with "
            f"{counts['bases']:,} nt. It scored {counted(counts['scored'], 'candidate')}, and "
            f"called {counts['called']:,} of them as sites. The window runs past an end of the "
            f"transcript for {counted(counts['padded'], 'candidate')}.",
            f"It passed over {counted(counts['centres'] - counts['scored'], 'other position')} "
            f"with {' or '.join(self.model.centres)}, whose 5-mer is incomplete or is not one that "
            "the model scans.",
        ]
        if drach := counts["drach"]:
            skipped = counts["drach skipped"]
            lines.append(
                "m6A usually lies in one of the 5-mers that are known as DRACH motifs. The scan "
                f"skipped {skipped:,} of the {drach:,} that it met ({skipped / drach:.1%})."
            )
        return lines

    def _candidates(self, batch: Sequence[Transcript]) -> tuple[Sites, pd.Categorical]:
        sites = Sites.candidates(batch, sorted(self.motifs.union(DRACH)))
        motifs = sites.motifs()
        scanned = motifs.isin(self.motifs)
        self.counts["drach"] += int(motifs.isin(DRACH).sum())
        self.counts["drach skipped"] += int(np.sum(~scanned))
        return sites[scanned], motifs[scanned]

    def _count(self, sites: Sites, table: pd.DataFrame) -> None:
        batch, centres = sites.transcripts, map(BASES.index, self.model.centres)
        self.counts.update(
            transcripts=len(batch),
            bases=int(batch.lengths.sum()),
            centres=sum(int(np.count_nonzero(batch.codes == centre)) for centre in centres),
            scored=len(table),
            called=int(table["call"].sum()),
            padded=int(table["padded"].sum()),
        )


def _with_orfs(sites: Sites) -> Sites:
    """For a model that cannot use exons, a transcript with no stop codon is a bare sequence."""
    views = [one.at_level("mrna") if one.stop_codon is None else one for one in sites.transcripts]
    return Sites(views, sites.index, sites.position)
