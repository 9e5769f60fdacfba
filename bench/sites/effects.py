"""What an edit does to the sites whose windows it changes: their scores before and after."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.reference import Sites, Transcript, batches
from bench.reference.placement import Integers
from bench.sites.edits import Edit, Editor
from bench.sites.scanning import Scan
from bench.sites.vcf import Variant
from predictors.sequences import UNKNOWN, Codes

BASES_AT_A_TIME = 50_000_000  # in edited copies of transcripts, and in their sites' windows
ABSENT = -1  # the position of a base that is deleted, or not yet inserted


class Edited(NamedTuple):
    """A transcript before and after a variant, and where each site near it lies on both."""

    variant: int
    ref: Transcript
    alt: Transcript
    positions: list[tuple[int, int]]


def effect_table(scanner: Scan, editor: Editor, transcripts: Iterable[Transcript]) -> pd.DataFrame:
    """A row for each variant and each site that it touches, indexed by the variant's number."""
    tables = (_compared(scanner, group) for group in _groups(scanner, editor, transcripts))
    sites = pd.concat(tables).sort_values(["variant", "transcript", "position", "position_alt"])
    numbers, rows = np.unique(sites.index, return_inverse=True)
    own = pd.DataFrame([editor.variants[number] for number in numbers], numbers, Variant._fields)
    own = own.iloc[rows]
    table = pd.concat([own.drop(columns="id"), sites, own["id"]], axis="columns")
    return table.assign(model=scanner.model.name, threshold=scanner.specificity)


def _groups(
    scanner: Scan, editor: Editor, transcripts: Iterable[Transcript]
) -> Iterator[list[Edited]]:
    group: list[Edited] = []
    bases = 0
    for ref, sites in _with_sites(scanner, transcripts):
        for edit in editor.edits(ref):
            alt = _edited(ref, edit)
            if positions := _followed(scanner, ref, alt, sites, edit):
                group.append(Edited(edit.variant, ref, alt, positions))
                bases += len(alt.sequence) + len(positions) * scanner.model.length
            if bases >= BASES_AT_A_TIME:
                yield group
                group, bases = [], 0
    yield group


def _with_sites(
    scanner: Scan, transcripts: Iterable[Transcript]
) -> Iterator[tuple[Transcript, list[int]]]:
    for batch in batches(transcripts):
        sites = Sites.candidates(batch, scanner.motifs)
        firsts = np.searchsorted(sites.index, range(1, len(batch)))
        for transcript, own in zip(batch, np.split(sites.position, firsts), strict=True):
            yield transcript, own.tolist()


def _edited(transcript: Transcript, edit: Edit) -> Transcript:
    edited = transcript.edited(edit.start, edit.end, edit.letters)
    # With no annotation to carry along, the reading frame is found anew, as a scan would.
    return edited if transcript.level == "exons" else edited.unannotated()


def _followed(
    scanner: Scan, ref: Transcript, alt: Transcript, sites: list[int], edit: Edit
) -> list[tuple[int, int]]:
    """The positions before and after the edit of the sites near it, and of those that it makes."""
    half = scanner.model.length // 2
    near = sites[bisect_left(sites, edit.start - half) : bisect_left(sites, edit.end + half)]
    after = {site: _carried(site, edit) for site in near}
    at_edit = range(max(edit.start - 2, 2), edit.end + edit.shift + 2)
    new = [at for at in at_edit if _is_site(scanner, alt, at) and at not in after.values()]
    for site in near if new else ():
        twin = _twin(site, new, ref.sequence, alt.sequence)
        if twin != ABSENT and not _is_site(scanner, alt, after[site]):
            after[site] = twin
            new.remove(twin)
    undoing = Edit(edit.start, edit.end + edit.shift, ref.sequence[edit.start : edit.end], 0)
    return [*after.items(), *((_carried(site, undoing), site) for site in new)]


def _is_site(scanner: Scan, transcript: Transcript, position: int) -> bool:
    return position >= 2 and transcript.sequence[position - 2 : position + 3] in scanner.motifs


def _carried(position: int, edit: Edit) -> int:
    """Where a base lies after the edit."""
    if position >= edit.end:
        return position + edit.shift
    return position if position < edit.start + len(edit.letters) else ABSENT


def _twin(site: int, new: list[int], ref: str, alt: str) -> int:
    """The new site that `site` would have become, had the same indel been written elsewhere.

    Deleting any A of GAAACU gives GAACU, so its site survives, whichever A the VCF names.
    """
    shifted = site + len(alt) - len(ref)
    if shifted in new and alt[shifted:] == ref[site:]:
        return shifted
    return site if site in new and alt[: site + 1] == ref[: site + 1] else ABSENT


def _compared(scanner: Scan, group: Sequence[Edited]) -> pd.DataFrame:
    owner = np.repeat(np.arange(len(group)), [len(one.positions) for one in group])
    positions = np.array([pair for one in group for pair in one.positions], int).reshape(-1, 2)
    # Many variants share a transcript, and its sites are scored once for them all.
    refs = {one.ref.name: one.ref for one in group}
    ref_of = pd.Index(refs).get_indexer([one.ref.name for one in group])[owner]
    ref, ref_windows = _judged(scanner, list(refs.values()), ref_of, positions[:, 0])
    alt, alt_windows = _judged(scanner, [one.alt for one in group], owner, positions[:, 1])
    names = pd.DataFrame(
        [(one.name, one.gene, one.symbol) for one in refs.values()],
        columns=["transcript", "gene", "symbol"],
    )
    names = names.iloc[ref_of].reset_index(drop=True)
    table = pd.DataFrame(
        {
            "variant": np.array([one.variant for one in group], int)[owner],
            "transcript": names["transcript"],
            "position": ref["position"],
            "score_ref": ref["score"],
            "score_alt": alt["score"],
            "effect": _effects(ref, alt),
            "position_alt": alt["position"],
            **{
                f"{column}_{name}": side[column]
                for column in ("motif", "specificity", "call")
                for name, side in (("ref", ref), ("alt", alt))
            },
            **names[["gene", "symbol"]],
            "region": ref["region"].fillna(alt["region"]),
            "context": ref["context"].fillna(alt["context"]),
        }
    )
    # An indel in a repeat can leave a window as it was.
    return table[(ref_windows != alt_windows).any(axis=1)].set_index("variant")


def _effects(ref: pd.DataFrame, alt: pd.DataFrame) -> NDArray[np.object_]:
    """The first word that fits. A missing score is neither lower nor higher."""
    fits = {
        "lost": ref["call"] > alt["call"],
        "gained": ref["call"] < alt["call"],
        "weaker": alt["score"] < ref["score"],
        "stronger": alt["score"] > ref["score"],
        "none": np.ones(len(ref), bool),
    }
    return np.array(list(fits), object)[np.argmax(list(fits.values()), axis=0)]


def _judged(
    scanner: Scan, transcripts: Sequence[Transcript], index: Integers, position: Integers
) -> tuple[pd.DataFrame, Codes]:
    """A row and a window for each base. One that is no candidate has no score and no call."""
    lengths = np.array([len(one.sequence) for one in transcripts], int)
    exists = (position != ABSENT) & (position < lengths[index])
    span = lengths.max(initial=1)  # a base that comes several times is scored once
    places, rows = np.unique((index * span + position)[exists], return_inverse=True)
    bases = Sites(transcripts, *np.divmod(places, span))
    motifs = bases.motifs()
    scored = np.flatnonzero(motifs.isin(scanner.motifs))
    sites = bases[scored]
    judged = scanner.judge(sites, sites.context()).assign(region=np.asarray(sites.regions()))
    judged = judged.set_axis(scored).reindex(range(len(bases)))
    judged = judged.assign(position=pd.array(bases.position + 1, "Int64"), motif=np.asarray(motifs))
    judged = judged.iloc[rows].set_axis(np.flatnonzero(exists)).reindex(range(len(index)))

    windows = np.full((len(index), scanner.model.length), UNKNOWN, np.uint8)
    windows[exists] = bases[rows].windows(scanner.model.length)
    return judged.assign(call=judged["call"].fillna(0).astype(int)), windows
