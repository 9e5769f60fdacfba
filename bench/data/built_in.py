"""The table behind a card: read from its files, or built once by its recipe."""

import hashlib
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from bench.console import note
from bench.data.building.choosing import Design, label_candidates, window_table
from bench.data.building.placing import place
from bench.data.building.reading import read_site_list
from bench.data.building.site_lists import SiteList, Thresholds, from_windows
from bench.data.cards import (
    CHECKOUT,
    Card,
    File,
    Recipe,
    read_card,
    read_reference_card,
    reference_names,
)
from bench.data.fetch import fetch, folders, is_at_hand
from bench.data.readers import distinct, read_labelled
from bench.data.table_cache import cached_table
from bench.errors import InputError
from bench.files import digest
from bench.reference import Reference

# A change to any of this code builds the recipes again.
BUILDER = (
    "bench/data/built_in.py",
    "bench/data/building/*.py",
    "bench/data/readers/*.py",
    "bench/reference/*.py",
    "predictors/context.py",
    "predictors/sequences.py",
)

Mirror = str | Path | None


def read_built_in(name: str, data_dir: Mirror = None) -> tuple[pd.DataFrame, Card]:
    card = read_card(name)
    if (recipe := card.recipe) is None:
        return _read_windows(card, data_dir), card
    table = cached_table(_cache_path(card), lambda: _follow(card, recipe, data_dir))
    return (table if "part" in table else table.assign(part="train")), card


def read_reference(name: str, data_dir: Mirror = None) -> Reference:
    """The reference on a reference's card."""
    card = read_reference_card(name)
    annotation = fetch(name, card.annotation, data_dir) if card.annotation else None
    return Reference(transcripts=fetch(name, card.transcripts, data_dir), annotation=annotation)


def choose_reference(
    transcripts: str | Path | None,
    genome: str | Path | None,
    gtf: str | Path | None,
    data_dir: Mirror = None,
) -> Reference:
    """The user's files, or the built-in reference that `transcripts` names."""
    name = str(transcripts).lower()
    if name in reference_names() and not Path(name).is_file():
        built_in = read_reference(name, data_dir)
        return Reference(built_in.transcripts, genome, gtf or built_in.annotation)
    return Reference(transcripts, genome, gtf)


def read_reference_of(name: str, data_dir: Mirror = None) -> Reference:
    """The whole reference from which a built-in dataset is built."""
    if (recipe := read_card(name).recipe) is None:
        raise InputError(f"{name} holds windows only, and has no transcripts")
    return read_reference(recipe.reference, data_dir)


def needed_files(card: Card) -> list[tuple[str, File]]:
    """Each file that a card needs, after the name of its folder in a mirror."""
    if (recipe := card.recipe) is None:
        return [(card.name, file) for file in card.files]
    reference = read_reference_card(recipe.reference)
    lists = map(read_card, [*recipe.sites, *recipe.not_negatives])
    files = [(owner.name, file) for owner in lists for file in owner.files]
    return [*((reference.name, file) for file in reference.files), *files]


def is_built(card: Card) -> bool:
    return card.recipe is not None and _cache_path(card).is_file()


def is_local(name: str, data_dir: Mirror = None) -> bool:
    """Whether the dataset can be used with no download."""
    card = read_card(name)
    return is_built(card) or all(is_at_hand(*needed, data_dir) for needed in needed_files(card))


def read_sites_of(name: str, thresholds: Thresholds, data_dir: Mirror = None) -> SiteList:
    """The site list that a card holds. Of a dataset of windows, that is its positives."""
    card = read_card(name)
    if card.recipe is None:
        return from_windows(name, _read_windows(card, data_dir))
    if not card.files:
        raise InputError(f"{name} has no site list of its own: use {', '.join(card.recipe.sites)}")
    return read_site_list(fetch(name, card.files[0], data_dir), thresholds)


def _read_windows(card: Card, data_dir: Mirror) -> pd.DataFrame:
    parts = [
        read_labelled(fetch(card.name, file, data_dir))[0].assign(part=file.part)
        for file in card.files
    ]
    windows = pd.concat(parts, ignore_index=True)
    return windows.assign(id=distinct(windows["id"].tolist()))


def _follow(card: Card, recipe: Recipe, data_dir: Mirror) -> pd.DataFrame:
    note(f"building {card.name} from its site lists, to be kept in {folders(card.name)[-1]}")
    lists = [
        read_sites_of(name, Thresholds(), data_dir)
        for name in (*recipe.sites, *recipe.not_negatives)
    ]
    placed = place(lists, read_reference(recipe.reference, data_dir))
    candidates = label_candidates(placed[: len(recipe.sites)], placed[len(recipe.sites) :])
    design = Design(
        recipe.negatives, card.length, recipe.test_chromosomes, recipe.max_training_pairs
    )
    return window_table(candidates, placed[0], design)


def _cache_path(card: Card) -> Path:
    assert card.recipe is not None
    code = b"".join(path.read_bytes() for kind in BUILDER for path in sorted(CHECKOUT.glob(kind)))
    inputs = [file.sha256 for _, file in needed_files(card)]
    key = digest(asdict(card.recipe), card.length, inputs, hashlib.sha256(code).hexdigest())
    return folders(card.name)[-1] / "built" / f"{key}.npz"
