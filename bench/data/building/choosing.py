"""From placed sites to a table of windows: which candidates are negatives, and which are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench.data.building.placing import Placed
from bench.data.building.site_lists import Fate, SiteList
from bench.data.dataset import OUTCOME_COLUMNS, Mask, Numbers
from bench.data.readers import distinct
from bench.errors import InputError, choose
from bench.reference import Sites
from bench.reference.letters import LONGEST, SHORTEST
from predictors.sequences import decode

NEGATIVES = ("matched", "all")
MAX_BASES = 500_000_000


@dataclass(frozen=True)
class Design:
    """What the table should be like."""

    negatives: str = "matched"
    length: int = 101
    test_chromosomes: Sequence[str] = ()  # as the annotation spells them
    max_training_pairs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "negatives", choose(self.negatives, NEGATIVES, "--negatives"))
        if self.length % 2 == 0 or not SHORTEST <= self.length <= LONGEST:
            raise InputError(
                f"--length must be odd, so that a window has a centre, and from {SHORTEST} "
                f"to {LONGEST:,}"
            )


def label_candidates(lists: Sequence[Placed], avoided: Sequence[Placed] = ()) -> pd.DataFrame:
    """The sites of `lists`, and the negatives that their transcripts offer.

    The columns are `index` (of the transcript), `position`, `motif`, `label` and the outcomes.
    """
    transcripts = lists[0].sites.transcripts
    listed = pd.concat(map(_listed, lists))
    holding = np.unique(listed["index"][listed["fate"] == Fate.SITE])
    if not len(holding):
        raise InputError(
            f"{lists[0].site_list.name} has no site on these transcripts: none of its rows is at "
            "a DRACH motif and reaches --min-coverage and --min-level"
        )
    sites = Sites.candidates([transcripts[index] for index in holding])
    table = pd.DataFrame(
        {"index": holding[sites.index], "position": sites.position, "motif": sites.motifs()}
    )
    places = ["index", "position"]
    # Of several rows at one place, a site outweighs the others, and a doubt outweighs a non-site.
    listed["weight"] = listed["fate"].map({Fate.SITE: 0, Fate.LOW_LEVEL: 1, Fate.NON_SITE: 2})
    listed = listed.sort_values("weight", kind="stable").drop_duplicates(places)
    table = table.merge(listed.drop(columns="weight"), on=places, how="left")

    is_site = table["fate"] == Fate.SITE
    is_negative = (
        table["fate"] == Fate.NON_SITE
        if lists[0].site_list.has_non_sites
        else (table["fate"].isna())
    )
    is_negative &= table["motif"].isin(table["motif"][is_site].unique())
    for other in avoided:
        is_negative &= ~np.isin(_keys(table), _keys(_listed(other)))
    if not is_negative.any():
        raise InputError(_why_no_negatives(lists[0].site_list))
    table["label"] = is_site.astype(np.int64)
    return table[is_site | is_negative].drop(columns="fate").reset_index(drop=True)


def _why_no_negatives(site_list: SiteList) -> str:
    if not site_list.has_non_sites:
        return f"{site_list.name} lists every candidate of its transcripts, so none is a negative"
    return (
        f"{site_list.name} has no unmethylated row with a site's transcript and a site's 5-mer, "
        "so there are no negatives. Give the whole list, before any filter. If it has sites only, "
        "keep just its coordinates, and the candidates that it lacks become the negatives."
    )


def _listed(placed: Placed) -> pd.DataFrame:
    rows = placed.site_list.rows.filter(["fate", *OUTCOME_COLUMNS]).iloc[placed.rows]
    return rows.assign(index=placed.sites.index, position=placed.sites.position)


def _keys(table: pd.DataFrame) -> Numbers:
    return table["index"].to_numpy(np.int64) << 32 | table["position"].to_numpy(np.int64)


def window_table(candidates: pd.DataFrame, placed: Placed, design: Design) -> pd.DataFrame:
    """The dataset, in order of transcript and position."""
    sites = Sites(
        placed.sites.transcripts, candidates["index"].to_numpy(), candidates["position"].to_numpy()
    )
    chromosomes = [one.placement and one.placement.chromosome for one in sites.transcripts]
    chromosome = pd.Series(chromosomes).fillna("").to_numpy()[sites.index]
    candidates = candidates.assign(
        chromosome=chromosome, is_test=pd.Series(chromosome).isin(design.test_chromosomes)
    )
    if design.negatives == "matched":
        is_matched = _matched(candidates, design)
        candidates, sites = candidates[is_matched].reset_index(drop=True), sites[is_matched]
    _check(candidates, design)

    names, genes = sites.each("name"), sites.each("gene")
    ids = sites.each("accession") + ":" + (sites.position + 1).astype(str).astype(object)
    table = pd.DataFrame(
        {
            "id": distinct(ids.tolist()),
            "sequence": decode(sites.windows(design.length)),
            "label": candidates["label"],
            "part": np.where(candidates["is_test"], "test", "train"),
            "transcript": names,
            "gene": np.where(genes == "", names, genes),
            "position": sites.position + 1,
            "chromosome": candidates["chromosome"],
        }
    )
    unused = {"part": not design.test_chromosomes, "chromosome": not any(chromosomes)}
    table = table.drop(columns=[column for column, drop in unused.items() if drop])
    return pd.concat([table, sites.context(), candidates.filter(OUTCOME_COLUMNS)], axis=1)


def _check(chosen: pd.DataFrame, design: Design) -> None:
    if chosen.empty:
        raise InputError(
            "no site has a negative with its transcript and 5-mer. Use --negatives all."
        )
    if design.test_chromosomes and chosen["is_test"].nunique() == 1:
        raise InputError(
            f"{'every' if chosen['is_test'].all() else 'no'} window lies on --test-chromosomes "
            f"{','.join(design.test_chromosomes)}, so one part of the split would be empty"
        )
    if len(chosen) * design.length > MAX_BASES:
        raise InputError(
            f"{len(chosen):,} windows of {design.length} nt are over the limit of {MAX_BASES:,} "
            "bases. Use a shorter --length, or --negatives matched."
        )


def _matched(candidates: pd.DataFrame, design: Design) -> Mask:
    """Pairs of a site and a negative with one transcript and 5-mer, drawn without replacement."""
    random = np.random.default_rng(design.seed)
    shuffled = candidates.iloc[np.argsort(random.random(len(candidates)))]
    # The nth site and the nth negative of a transcript and 5-mer are partners.
    turn = shuffled.groupby(["index", "motif", "label"], observed=True).cumcount()
    pair = shuffled.groupby(["index", "motif", turn], observed=True).ngroup().sort_index()
    pair = pair.to_numpy()
    is_matched = np.bincount(pair)[pair] == 2
    if design.max_training_pairs is not None:
        training = np.unique(pair[is_matched & ~candidates["is_test"].to_numpy()])
        surplus = training[np.argsort(random.random(len(training)))][design.max_training_pairs :]
        is_matched &= ~np.isin(pair, surplus)
    return is_matched
