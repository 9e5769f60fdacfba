"""A study's file, read and checked: its datasets, its entries, and what each section covers."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.data.dataset import Dataset
from bench.data.protocols import PROTOCOLS
from bench.data.source import Source, resolve
from bench.data.splits import Split, checked_seed, split
from bench.errors import InputError, choose
from bench.running.lineup import refuse_namesakes
from bench.study.entries import ENTRY_KEYS, Entry, differs_by_seed, read_entrant
from bench.toml import check_table, read_toml

Table = dict[str, Any]

SCOPE_KEYS: Table = {"datasets": list[str], "predictors": list[str], "seeds": list[int]}
SECTION_KEYS = {
    "transfer": SCOPE_KEYS,
    "learning_curve": SCOPE_KEYS | {"shares": list[float]},
    "substitutions": SCOPE_KEYS,
}
STUDY_KEYS = SCOPE_KEYS | {"predictors": dict[str, dict] | list[str], "reference": str}
STUDY_KEYS |= {"title": str, "protocol": str, "folds": int, "part": str}
STUDY_KEYS |= dict.fromkeys(SECTION_KEYS, dict)


@dataclass(frozen=True)
class Scope:
    """What one section covers."""

    datasets: list[Dataset]
    entries: list[Entry]
    options: Table  # the section's own table

    def seeds(self, entry: Entry) -> list[int]:
        return self.options.get("seeds", entry.seeds)

    def runs(self) -> Iterator[tuple[Dataset, Entry, int]]:
        for dataset in self.datasets:
            for entry in self.entries:
                if entry.runs_on(dataset):
                    yield from ((dataset, entry, seed) for seed in self.seeds(entry))


class Plan:
    def __init__(self, file: Path, data_dir: str | Path | None = None, device: str = "cpu") -> None:
        self.file = file
        self.table = read_toml(file)
        entry_tables = self._checked_tables()
        self.title: str = self.table.get("title", "Study")
        self._splits: dict[tuple[Dataset, int], Split] = {}
        with self.within():
            self.reference = choose(
                self.table.get("reference", next(iter(entry_tables))), entry_tables, "reference"
            )
            self._datasets = self._load([*entry_tables.values()], data_dir)
        self.entries = [self._entry(name, table, device) for name, table in entry_tables.items()]

    @property
    def datasets(self) -> list[Dataset]:
        """All that the file names anywhere."""
        return list(self._datasets.values())

    def scope(self, section: str | None = None) -> Scope:
        """What a section leaves out, it takes from the whole study."""
        if section is None:
            return Scope(self._named(self.table["datasets"]), self.entries, {})
        options, by_name = self.table[section], {entry.name: entry for entry in self.entries}
        names = options.get("predictors", [e.name for e in self.entries if e.entrant.trains])
        entries = [by_name[choose(name, by_name, "entry")] for name in names]
        if not entries or not all(entry.entrant.trains for entry in entries):
            raise InputError("this needs entries that are trained, not saved models or score files")
        datasets = self._named(options.get("datasets", self.table["datasets"]))
        return Scope(datasets, list(dict.fromkeys(entries)), options)

    def split(self, dataset: Dataset, seed: int) -> Split:
        """The one that `run --seed` makes."""
        if (dataset, seed) not in self._splits:
            protocol, folds = self.table.get("protocol"), self.table.get("folds")
            self._splits[dataset, seed] = split(dataset, protocol, folds, seed)
        return self._splits[dataset, seed]

    @contextmanager
    def within(self, table: str | None = None) -> Iterator[None]:
        """Says where in the file an error lies."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._place(table)}: {error}") from None

    def _place(self, table: str | None) -> str:
        return f"{self.file}, [{table}]" if table else str(self.file)

    def _checked_tables(self) -> dict[str, Table]:
        """Check all that needs no data and no code, and give the entries' tables by name."""
        self._check(self.table, STUDY_KEYS, None, ("datasets", "predictors"))
        for section in SECTION_KEYS.keys() & self.table:
            self._check(self.table[section], SECTION_KEYS[section], section)
        named = self.table["predictors"]
        entries = named if isinstance(named, dict) else {name: {} for name in named}
        for name, table in entries.items():
            self._check(table, ENTRY_KEYS, f"predictors.{name}")
        with self.within():
            refuse_namesakes(entries)
            protocol = choose(self.table.get("protocol", "cv"), PROTOCOLS, "protocol")
            if PROTOCOLS[protocol].tiny_folds:
                raise InputError("a study compares by AUC, which the jackknife biases. Use cv.")
        return entries

    def _check(
        self, table: Table, kinds: Table, name: str | None, required: tuple[str, ...] = ()
    ) -> None:
        check_table(table, kinds, self._place(name), required)
        with self.within(name):
            for key in ("datasets", "predictors", "seeds", "shares"):
                if key in table and not table[key]:
                    raise InputError(f"{key} is empty")
                if key in table and len(set(table[key])) < len(table[key]):
                    raise InputError(f"{key} lists a value twice")
            for seed in table.get("seeds", ()):
                checked_seed(seed)

    def _entry(self, name: str, table: Table, device: str) -> Entry:
        with self.within(f"predictors.{name}"):
            entrant = read_entrant(name, table, self.file.parent, device)
            seeds = table.get("seeds", self.table.get("seeds", [0]))
            seeds = seeds if differs_by_seed(entrant) else seeds[:1]
            datasets = self._named(table["datasets"]) if "datasets" in table else None
            if not set(datasets or ()) <= set(self._named(self.table["datasets"])):
                raise InputError("its datasets must be among those of the study")
            return Entry(name, entrant, seeds, datasets)

    def _load(self, entries: list[Table], data_dir: str | Path | None) -> dict[Any, Dataset]:
        """All at once, so that each is read once and no two get one name."""
        tables = [self.table, *entries, *(self.table.get(name, {}) for name in SECTION_KEYS)]
        origins = self._origins([name for table in tables for name in table.get("datasets", ())])
        source = Source(list(origins.values()), part=self.table.get("part"), data_dir=data_dir)
        return dict(zip(origins, source.load(), strict=True))

    def _named(self, names: list[str]) -> list[Dataset]:
        return [self._datasets[key] for key in self._origins(names)]

    def _origins(self, names: list[str]) -> dict[Any, Any]:
        """Built-in names and files, each under a key that is the same however it is spelt."""
        with chdir(self.file.parent):
            origins: list[Any] = resolve(names)
            found = [one.absolute() if isinstance(one, Path) else one for one in origins]
        return {one.resolve() if isinstance(one, Path) else one: one for one in found}
