"""Finding a site list's rows on the transcripts of a reference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.data.building.site_lists import Fate, SiteList
from bench.data.dataset import Numbers
from bench.errors import InputError
from bench.reference import (
    Account,
    Reference,
    Sites,
    Transcript,
    TranscriptNames,
    batches,
    one_per_gene,
)
from bench.reference.batch import Batch
from bench.text import quoted
from predictors.sequences import DRACH, Codes, central_motifs
from predictors.threads import blocks

MIN_SHARE_OF_A = 0.9
SHIFTS = (1, -1, 2, -2)  # tried to explain a refusal
BLOCK_ROWS = 1_000_000

Found = tuple[Sites, Numbers]  # sites, and the row that each comes from
Finder = Callable[[pd.DataFrame], Found]


@dataclass(frozen=True, eq=False)
class Placed:
    """A list's rows that lie at a DRACH motif, and the fate of every row."""

    site_list: SiteList
    sites: Sites
    rows: Numbers
    fates: NDArray[np.int8]
    origin: int = 0

    @property
    def share_of_a(self) -> float:
        return self.count_past(Fate.NOT_AN_A) / max(self.count_past(Fate.NO_TRANSCRIPT), 1)

    def count_past(self, fate: Fate) -> int:
        """How many rows escape `fate` and those before it."""
        return int(np.count_nonzero(self.fates > fate))


def place(
    site_lists: Sequence[SiteList], reference: Reference, account: Account | None = None
) -> list[Placed]:
    """The lists on one transcript a gene. They all give their places as the first one does."""
    transcripts, first = Batch(reference.read(account)), site_lists[0]
    if first.windows is not None:
        kept = Batch(one_per_gene(transcripts))
        return [_place_windows(one, kept) for one in site_lists]
    kept, find = _finder(first, transcripts, reference)
    return [_place_coordinates(one, kept, find) for one in site_lists]


def find_windows(windows: Codes, transcripts: Sequence[Transcript]) -> Found:
    """Every place at which one of `windows` is centred."""
    motifs = sorted({motif for motif in central_motifs(windows) if motif[2] == "A"})
    wanted = pd.DataFrame({"bases": as_bytes(windows), "row": np.arange(len(windows))})
    hits, done = [], 0
    for batch in batches(transcripts):
        sites = Sites.candidates(batch, [motif for motif in motifs if "N" not in motif])
        bases = as_bytes(sites.windows(windows.shape[1]))
        table = {"bases": bases, "index": sites.index + done, "position": sites.position}
        hits.append(pd.DataFrame(table).merge(wanted, on="bases"))
        done += len(batch)
    index, position, rows = pd.concat(hits)[["index", "position", "row"]].to_numpy(np.int64).T
    return Sites(transcripts, index, position), rows


def as_bytes(windows: Codes) -> NDArray[np.object_]:
    """Each window as one value, to be looked up."""
    return np.ascontiguousarray(windows).view(f"V{windows.shape[1]}").ravel().astype(object)


def _place_windows(site_list: SiteList, kept: Batch) -> Placed:
    assert site_list.windows is not None
    placed = _judged(site_list, kept, iter([find_windows(site_list.windows, kept)]))
    if not placed.share_of_a:
        raise InputError(
            f"no positive window of {site_list.name} lies on these transcripts. "
            "Are they of the same species?"
        )
    return placed


def _finder(site_list: SiteList, transcripts: Batch, reference: Reference) -> tuple[Batch, Finder]:
    """The transcripts to keep, and how to find rows on them: by chromosome or by transcript."""
    names = site_list.rows["name"].cat.categories
    lookup = TranscriptNames([transcript.name for transcript in transcripts])
    named = {name: found[0] for name in names if len(found := lookup.find(name)) == 1}
    placed = [transcript for transcript in transcripts if transcript.placement]
    chromosomes = reference.chromosomes() if placed else None

    if chromosomes and sum(chromosomes.find(name) is not None for name in names) > len(named):
        kept = Batch(one_per_gene(placed))
        return kept, lambda rows: Sites.from_genome(
            kept, rows["name"].array, rows["position"].to_numpy(), rows.get("strand"), chromosomes
        )
    if not named:
        raise InputError(_unmatched(site_list, transcripts, placed))
    # Which isoforms are covered says nothing of the labels. Which ones hold a site does.
    covered = [transcripts[index] for index in sorted(set(named.values()))]
    kept = Batch(one_per_gene(covered if site_list.has_non_sites else transcripts))
    return kept, lambda rows: _on_transcripts(rows, named, transcripts, kept)


def _on_transcripts(
    rows: pd.DataFrame, named: dict[str, int], transcripts: Batch, kept: Batch
) -> Found:
    """Rows on an isoform that is not kept reach the one that is by way of the genome."""
    names = rows["name"].cat
    index = np.array([named.get(name, -1) for name in names.categories])[names.codes]
    position = rows["position"].to_numpy()
    inside = (index >= 0) & (position >= 0) & (position < transcripts.lengths[index])
    number_of = {id(transcript): number for number, transcript in enumerate(kept)}
    kept_index = np.array([number_of.get(id(one), -1) for one in transcripts])[index]
    is_placed = np.array([one.placement is not None for one in transcripts])[index]

    direct = np.flatnonzero(inside & (kept_index >= 0))
    others = np.flatnonzero(inside & (kept_index < 0) & is_placed)
    genome = Sites(transcripts, index[others], position[others]).on_genome()
    carried, hit = Sites.from_genome(
        kept,
        genome["chromosome"],
        genome["genome_position"].to_numpy(np.int64) - 1,
        genome["strand"],
    )
    sites = Sites(
        kept,
        np.concatenate([kept_index[direct], carried.index]),
        np.concatenate([position[direct], carried.position]),
    )
    return sites, np.concatenate([direct, others[hit]])


def _place_coordinates(site_list: SiteList, kept: Batch, find: Finder) -> Placed:
    def attempt(origin: int, flipped: bool = False) -> Placed:
        return _judged(site_list, kept, _found(site_list, find, origin, flipped), origin)

    if not (site_list.rows["fate"] > Fate.LOW_COVERAGE).any():
        raise InputError(
            f"no row of {site_list.name} has the reads that --min-coverage asks for"
            if (site_list.rows["fate"] == Fate.LOW_COVERAGE).any()
            else f"no row of {site_list.name} is of m6A, whose modification code is a"
        )
    attempts = [attempt(origin) for origin in site_list.origins]
    best = max(attempts, key=lambda one: (one.share_of_a >= MIN_SHARE_OF_A, len(one.rows)))
    if best.share_of_a >= MIN_SHARE_OF_A:
        return best
    placed = best.count_past(Fate.NO_TRANSCRIPT)
    problem = (
        f"only {best.share_of_a:.0%} of the {placed:,} rows of {site_list.name} that lie on a "
        f"transcript are at an A, where {MIN_SHARE_OF_A:.0%} are needed"
        if placed
        else f"no row of {site_list.name} lies on a transcript"
    )
    raise InputError(f"{problem}. {_likely_cause(site_list, attempt)}")


def _found(site_list: SiteList, find: Finder, origin: int, flipped: bool) -> Iterator[Found]:
    # Where a negative is only "not reported", a row with too few reads must not become one.
    passed_over = Fate.LOW_COVERAGE if site_list.has_non_sites else Fate.OTHER_MODIFICATION
    usable = np.flatnonzero(site_list.rows["fate"] > passed_over)
    for block in blocks(len(usable), BLOCK_ROWS):
        rows = site_list.rows.iloc[usable[block]]
        rows = rows.assign(position=rows["position"] - origin)
        if flipped:
            rows["strand"] = rows["strand"].map({"+": "-", "-": "+", ".": "."})
        sites, hit = find(rows)
        yield sites, usable[block][hit]


def _judged(site_list: SiteList, kept: Batch, found: Iterator[Found], origin: int = 0) -> Placed:
    """A row that lies on several transcripts has the best of its fates there."""
    stated = site_list.rows["fate"].to_numpy()
    fates = np.minimum(stated, np.int8(Fate.NO_TRANSCRIPT))
    hits = []
    for sites, rows in found:
        motifs = sites.motifs()
        is_a = np.array([motif[2] == "A" for motif in motifs.categories], bool)[motifs.codes]
        is_drach = motifs.isin(DRACH)
        here = np.select([is_drach, is_a], [Fate.SITE, Fate.NOT_DRACH], Fate.NOT_AN_A)
        np.maximum.at(fates, rows, np.minimum(stated[rows], here.astype(np.int8)))
        hits.append(np.stack([sites.index, sites.position, rows])[:, is_drach])
    index, position, rows = np.concatenate(hits, axis=1)
    return Placed(site_list, Sites(kept, index, position), rows, fates, origin)


def _likely_cause(site_list: SiteList, attempt: Callable[..., Placed]) -> str:
    """The first repair of the list after which its rows are at an A."""
    origins = site_list.origins
    if "strand" in site_list.rows and any(
        attempt(origin, flipped=True).share_of_a >= MIN_SHARE_OF_A for origin in origins
    ):
        return "They are on the opposite strand, so the list's strands are probably reversed."
    for shift in SHIFTS:
        if shift not in origins and attempt(shift).share_of_a >= MIN_SHARE_OF_A:
            change = f"{shift} is taken from" if shift > 0 else f"{-shift} is added to"
            return (
                f"The list is shifted: its rows are at an A once {change} each position. "
                "A BED file counts its starts from 0, unless each start equals its end."
            )
    return "The list is probably of another assembly or release than the reference."


def _unmatched(site_list: SiteList, transcripts: Batch, placed: list[Transcript]) -> str:
    advice = (
        f"Its chromosomes have names such as {quoted(placed[0].placement.chromosome)}."
        if placed and placed[0].placement
        else "If the list names transcripts, give the FASTA file on which its positions were "
        "found. If it names chromosomes, give a --gtf that fits the transcripts."
    )
    return (
        f"{site_list.name} has names such as {quoted(site_list.rows['name'].iloc[0])}, and the "
        f"reference's transcripts have names such as {quoted(transcripts[0].name)}. {advice}"
    )
