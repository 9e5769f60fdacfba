"""The built-in datasets: what exists, and getting them ahead of offline use."""

from pathlib import Path

import pandas as pd

from bench.data.built_in import is_local, needed_files
from bench.data.cards import CORE, DEMO, card_names, read_card
from bench.data.demo import simulate
from bench.data.fetch import fetch
from bench.data.source import Origins, resolve
from bench.errors import InputError

COLUMNS = ["name", "species", "length", "train", "test", "core", "local", "defects"]


def list_datasets(data_dir: str | Path | None = None) -> pd.DataFrame:
    """A row for each built-in dataset. `local` says whether it can be used offline."""
    demo = simulate()
    tested = int(demo.is_test.sum())
    rows = [(DEMO, "simulated", demo.length, len(demo) - tested, tested, False, True, "")]
    for card in map(read_card, card_names()):
        train, test = (sum(card.counts.get(part, {}).values()) for part in ("train", "test"))
        local = is_local(card.name, data_dir)
        defects = ", ".join(card.defects)
        rows.append(
            (card.name, card.species, card.length, train, test, card.name in CORE, local, defects)
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def download(datasets: Origins = None, data_dir: str | Path | None = None) -> pd.DataFrame:
    """Check each file of `datasets` (default "core"), and download those that are missing."""
    rows = []
    for name in resolve(datasets or "core"):
        if not isinstance(name, str):
            raise InputError("only built-in datasets can be downloaded; `list` names them")
        for owner, file in [] if name == DEMO else needed_files(read_card(name)):
            path = fetch(owner, file, data_dir)
            rows.append((owner, file.name, path.stat().st_size, str(path)))
    return pd.DataFrame(list(dict.fromkeys(rows)), columns=["dataset", "file", "bytes", "path"])
