"""The table behind a card."""

from pathlib import Path

import pandas as pd

from bench.data.cards import Card, read_card
from bench.data.fetch import fetch
from bench.data.readers import distinct, read_labelled


def read_built_in(name: str, data_dir: str | Path | None = None) -> tuple[pd.DataFrame, Card]:
    card = read_card(name)
    parts = [
        read_labelled(fetch(name, file, data_dir))[0].assign(part=file.part) for file in card.files
    ]
    windows = pd.concat(parts, ignore_index=True)
    return windows.assign(id=distinct(windows["id"].tolist())), card
