"""What an edit does to the sites whose windows it changes: their scores before and after."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from bench.reference import Sites, Transcript
from bench.sites.edits import Edit, Editor
from bench.sites.scanning import Scan
from bench.sites.vcf import Variant

EDITED_BASES = 20_000_000  # of the edited copies of transcripts that are held at a time


class Base(NamedTuple):
    """A base of a transcript. `position` is None where it is deleted, or not yet inserted."""

    transcript: Transcript
    position: int | None

    def around(self, reach: int) -> str:
        """The base and `reach` more on each side, with N beyond the transcript's ends."""
        if self.position is None:
            return ""
        first = self.position - reach
        letters = self.transcript.sequence[max(first, 0) : self.position + reach + 1]
        return ("N" * -first + letters).ljust(2 * reach + 1, "N")


class Touch(NamedTuple):
    """One base, before and after a variant, that is a candidate site at least once."""

    variant: int
    ref: Base
    alt: Base


def effect_table(scanner: Scan, editor: Editor, transcripts: Iterable[Transcript]) -> pd.DataFrame:
    """A row for each variant and each site that it touches, indexed by the variant's number."""
    sites = pd.concat(_tables(scanner, editor, transcripts))
    sites = sites.sort_values(["variant", "transcript", "position", "position_alt"])
    numbers = sites.pop("variant").to_numpy()
    own = pd.DataFrame([editor.variants[number] for number in numbers], numbers, Variant._fields)
    ids = own.pop("id")
    table = pd.concat([own, sites.set_axis(numbers)], axis="columns")
    return table.assign(id=ids, model=scanner.model.name, threshold=scanner.specificity)


def _tables(
    scanner: Scan, editor: Editor, transcripts: Iterable[Transcript]
) -> Iterator[pd.DataFrame]:
    touches: list[Touch] = []
    held = 0
    for transcript in transcripts:
        edits = list(editor.edits(transcript))
        sites = Sites.candidates([transcript], scanner.motifs).position.tolist() if edits else []
        for edit in edits:
            touches += _touches(scanner, transcript, sites, edit)
            held += len(transcript.sequence)
            if held >= EDITED_BASES:
                yield _compared(scanner, touches)
                touches, held = [], 0
    yield _compared(scanner, touches)


def _touches(scanner: Scan, ref: Transcript, sites: list[int], edit: Edit) -> Iterator[Touch]:
    half = scanner.model.length // 2
    near = sites[bisect_left(sites, edit.start - half) : bisect_left(sites, edit.end + half)]
    first = max(edit.start - 4, 0)
    letters = (
        ref.sequence[first : edit.start] + edit.letters + ref.sequence[edit.end : edit.end + 4]
    )
    at_edit = [
        first + i + 2 for i in range(len(letters) - 4) if letters[i : i + 5] in scanner.motifs
    ]
    if not (near or at_edit):
        return
    alt = _edited(ref, edit)
    pairs = [(site, _carried(site, edit)) for site in near]
    carried = {after for _, after in pairs}
    new = [site for site in at_edit if site not in carried]
    undoing = Edit(edit.start, edit.end + edit.shift, ref.sequence[edit.start : edit.end], 0)
    for before, after in pairs:
        is_destroyed = new and Base(alt, after).around(2) not in scanner.motifs
        if is_destroyed and (twin := _twin(before, new, ref, alt)) is not None:
            new.remove(twin)
            after = twin
        if Base(ref, before).around(half) != Base(alt, after).around(half):
            yield Touch(edit.variant, Base(ref, before), Base(alt, after))
    for after in new:
        yield Touch(edit.variant, Base(ref, _carried(after, undoing)), Base(alt, after))


def _edited(transcript: Transcript, edit: Edit) -> Transcript:
    edited = transcript.edited(edit.start, edit.end, edit.letters)
    # With no annotation to carry along, the reading frame is found anew, as a scan would.
    return edited if transcript.level == "exons" else edited.unannotated()


def _carried(position: int, edit: Edit) -> int | None:
    """Where a base lies after the edit."""
    if position >= edit.end:
        return position + edit.shift
    return position if position < edit.start + len(edit.letters) else None


def _twin(site: int, new: list[int], ref: Transcript, alt: Transcript) -> int | None:
    """The new site that is the same as a destroyed one, if the indel is written elsewhere.

    Deleting any A of GAAACU gives GAACU, so its site has survived, whichever A the VCF names.
    """
    shifted = site + len(alt.sequence) - len(ref.sequence)
    if shifted in new and alt.sequence[shifted:] == ref.sequence[site:]:
        return shifted
    return site if site in new and alt.sequence[: site + 1] == ref.sequence[: site + 1] else None


def _compared(scanner: Scan, touches: Sequence[Touch]) -> pd.DataFrame:
    ref = _judged(scanner, [touch.ref for touch in touches])
    alt = _judged(scanner, [touch.alt for touch in touches])
    conditions = {
        "lost": ref["call"] > alt["call"],
        "gained": ref["call"] < alt["call"],
        "weaker": alt["score"] < ref["score"],
        "stronger": alt["score"] > ref["score"],
    }
    transcripts = [touch.ref.transcript for touch in touches]
    return pd.DataFrame(
        {
            "variant": np.array([touch.variant for touch in touches], int),
            "transcript": [transcript.name for transcript in transcripts],
            "position": ref["position"],
            "score_ref": ref["score"],
            "score_alt": alt["score"],
            "effect": np.select(list(conditions.values()), list(conditions), "none"),
            "position_alt": alt["position"],
            **{
                f"{column}_{name}": side[column]
                for column in ("motif", "specificity", "call")
                for name, side in (("ref", ref), ("alt", alt))
            },
            "gene": [transcript.gene for transcript in transcripts],
            "symbol": [transcript.symbol for transcript in transcripts],
            "region": ref["region"].fillna(alt["region"]),
            "context": ref["context"].fillna(alt["context"]),
        }
    )


def _judged(scanner: Scan, bases: Sequence[Base]) -> pd.DataFrame:
    """A row for each base. One that is no candidate has no score, and is not called."""
    motifs = [base.around(2) for base in bases]
    rows = [row for row, motif in enumerate(motifs) if motif in scanner.motifs]
    distinct = {id(bases[row].transcript): bases[row].transcript for row in rows}
    numbers = {key: number for number, key in enumerate(distinct)}
    sites = Sites(
        list(distinct.values()),
        [numbers[id(bases[row].transcript)] for row in rows],
        np.array([bases[row].position for row in rows], int),
    )
    judged = scanner.judge(sites, sites.context()).assign(region=sites.regions())
    judged = judged.astype({"context": object, "region": object})
    judged = judged.set_axis(rows).reindex(range(len(bases)))
    return judged.assign(
        position=pd.array([base.position for base in bases], "Int64") + 1,
        motif=motifs,
        call=judged["call"].fillna(0).astype(int),
    )
