"""Whether a user's dataset is a built-in one under another name."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from bench.audit.finding import Finding
from bench.data.building.placing import as_bytes
from bench.data.built_in import is_built, is_local, read_built_in
from bench.data.cards import Card, card_names, read_card
from bench.data.dataset import Dataset
from bench.data.fetch import folders
from bench.data.table_cache import cached_table
from bench.errors import InputError
from bench.files import digest
from predictors.sequences import Codes, centre, encode

LARGELY = 0.5  # of the windows of either dataset
SAME = 0.99  # of the windows of both
SHORTEST = 15  # shorter windows are shared by chance


def built_in_overlap(dataset: Dataset, data_dir: str | Path | None) -> Finding:
    """The value is the largest share of windows, of either side, that a built-in has in common."""
    if dataset.length < SHORTEST:
        return Finding(False, np.nan, f"Not checked: windows under {SHORTEST} nt match by chance.")
    named = dataset.name.split("-tested-on-") if dataset.separate_test else []
    shares = {
        name: _shares(dataset.codes, codes)
        for name, codes in _at_hand(data_dir)
        if name not in named
    }
    large = [name for name in shares if max(shares[name]) >= LARGELY]
    large.sort(key=lambda name: -sum(shares[name]))
    details = {
        "compared": list(shares),
        "overlaps": {name: {"ours": shares[name][0], "theirs": shares[name][1]} for name in large},
    }
    text = " ".join(_sentence(name, *shares[name]) for name in large) or (
        f"It largely overlaps none of the {len(shares)} built-in datasets that are at hand."
    )
    return Finding(bool(large), max(map(max, shares.values()), default=0.0), text, details)


def _at_hand(data_dir: str | Path | None) -> Iterator[tuple[str, Codes]]:
    """The built-ins that need no download and no building.

    One that holds every candidate of its transcripts would overlap any dataset of its species.
    """
    for card in map(read_card, card_names()):
        if card.recipe is None:
            is_ready = is_local(card.name, data_dir)
        else:
            is_ready = card.recipe.negatives == "matched" and is_built(card)
        if is_ready:
            with suppress(InputError):  # a damaged copy of one is no fault of the user's file
                yield card.name, encode(_sequences(card, data_dir).tolist())


def _sequences(card: Card, data_dir: str | Path | None) -> pd.Series:
    """Reading every built-in's files would take longer than the audit, so they are cached."""

    def read() -> pd.DataFrame:
        return read_built_in(card.name, data_dir)[0][["sequence"]]

    key = digest([file.sha256 for file in card.files])
    path = folders(card.name)[-1] / "sequences" / f"{key}.npz"
    return (read() if card.recipe else cached_table(path, read))["sequence"]


def _shares(ours: Codes, theirs: Codes) -> tuple[float, float]:
    """The share of each side's windows that the other has, once both are cropped alike."""
    length = min(ours.shape[1], theirs.shape[1])
    first, second = (as_bytes(centre(codes, length)) for codes in (ours, theirs))
    common = set(first).intersection(second)
    own, other = (sum(map(common.__contains__, side)) / len(side) for side in (first, second))
    return own, other


def _sentence(name: str, ours: float, theirs: float) -> str:
    if min(ours, theirs) >= SAME:
        return f"It is the built-in dataset {name}."
    return (
        f"It largely overlaps the built-in dataset {name}: {ours:.0%} of its windows are in "
        f"{name}, and it holds {theirs:.0%} of {name}'s."
    )
