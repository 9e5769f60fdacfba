"""Dataset cards: what a built-in dataset is, and where its files come from."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DEMO = "demo"
CORE = ("A101", "A25", "H41", "S21", "S51", "M41")
GROUPS = {"core": CORE}

CHECKOUT = Path(__file__).resolve().parents[2]
_IN_WHEEL = Path(__file__).with_name("builtin")
FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else CHECKOUT / "datasets"


@dataclass(frozen=True)
class File:
    name: str
    part: str  # "train" or "test"; it overrides whatever the headers say
    sha256: str
    urls: list[str]  # tried in order


@dataclass(frozen=True)
class Card:
    name: str
    species: str
    length: int
    credit: str
    counts: Mapping[str, Mapping[str, int]]  # positives and negatives by part
    files: list[File]
    tissue: str = ""
    defects: Mapping[str, str] = field(default_factory=dict)  # a sentence by the audit's check
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by predictor


def card_names() -> list[str]:
    """The core datasets, then the others alphabetically."""
    return [*CORE, *sorted({path.stem for path in FOLDER.glob("*.toml")} - set(CORE))]


def read_card(name: str) -> Card:
    fields = tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    files = [File(**file) for file in fields.pop("files")]
    return Card(name, files=files, **fields)
