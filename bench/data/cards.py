"""Cards: what a built-in dataset or reference is, and where its files come from."""

from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from bench.toml import check_table, read_toml

DEMO = "demo"
CORE = ("A101", "A25", "H41", "S21", "S51", "M41")
GROUPS = {"core": CORE, "single-base": ("sacseq", "glori", "nanopore-hepg2", "m6ace")}

CHECKOUT = Path(__file__).resolve().parents[2]
_IN_WHEEL = Path(__file__).with_name("builtin")
FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else CHECKOUT / "datasets"

Filled = TypeVar("Filled")


@dataclass(frozen=True)
class File:
    name: str
    sha256: str
    urls: list[str]  # tried in order
    part: str = "train"  # of a file of windows; it overrides whatever the headers say


@dataclass(frozen=True)
class Recipe:
    """How a dataset is built from site lists, which are named by the cards that hold them."""

    reference: str
    sites: list[str]
    negatives: str
    not_negatives: list[str] = field(default_factory=list)  # further lists, whose sites are avoided
    test_chromosomes: list[str] = field(default_factory=list)
    max_training_pairs: int | None = None


@dataclass(frozen=True)
class Card:
    name: str
    species: str
    length: int
    credit: str
    counts: dict[str, dict[str, int]]  # positives and negatives by part
    files: list[File] = field(default_factory=list)  # windows or, beside a recipe, a site list
    recipe: Recipe | None = None
    tissue: str = ""
    defects: dict[str, str] = field(default_factory=dict)  # a sentence by the audit's check
    settings: dict[str, dict] = field(default_factory=dict)  # by predictor


@dataclass(frozen=True)
class ReferenceCard:
    name: str
    species: str
    credit: str
    transcripts: File
    annotation: File | None = None

    @property
    def files(self) -> list[File]:
        return [self.transcripts, *filter(None, [self.annotation])]


def card_names() -> list[str]:
    """The core datasets, then the others alphabetically."""
    return [*CORE, *sorted({path.stem for path in FOLDER.glob("*.toml")} - set(CORE))]


def reference_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("references/*.toml"))


def read_card(name: str) -> Card:
    path = FOLDER / f"{name}.toml"
    table = read_toml(path)
    table["files"] = [_filled(File, file, f"{path}, [[files]]") for file in table.get("files", [])]
    if "recipe" in table:
        table["recipe"] = _filled(Recipe, table["recipe"], f"{path}, [recipe]")
    return _filled(Card, {**table, "name": name}, str(path))


def read_reference_card(name: str) -> ReferenceCard:
    path = FOLDER / "references" / f"{name}.toml"
    table = read_toml(path)
    for role in table.keys() & {"transcripts", "annotation"}:
        table[role] = _filled(File, table[role], f"{path}, [{role}]")
    return _filled(ReferenceCard, {**table, "name": name}, str(path))


def _filled(kind: type[Filled], table: dict[str, Any], where: str) -> Filled:
    """The dataclass that `table` describes. A misspelt, missing or ill-typed key is refused."""
    declared = fields(kind)  # type: ignore[arg-type]
    required = [one.name for one in declared if one.default is one.default_factory is MISSING]
    check_table(table, {one.name: one.type for one in declared}, where=where, required=required)
    return kind(**table)
