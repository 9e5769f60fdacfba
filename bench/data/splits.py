"""A dataset in folds. Results on one split are paired, and share a leaderboard."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.console import note
from bench.data.dataset import Dataset, Mask, Numbers, numbered
from bench.data.protocols import CV, DEFAULT_FOLDS, HOLDOUT, NEVER_TESTED, PROTOCOLS, Protocol
from bench.errors import InputError, choose
from bench.files import digest
from bench.text import counted

HIGHEST_SEED = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Split:
    """Fold k tests the windows with ``fold_of == k``, and trains on the other `trainable` ones."""

    dataset: Dataset
    protocol: Protocol
    fold_of: Numbers
    seed: int = 0  # of the folds alone: a fit has its own
    trainable: Mask | None = None  # all, unless a learning curve holds some back

    @cached_property
    def count(self) -> int:
        return int(self.fold_of.max()) + 1

    @cached_property
    def is_tested(self) -> Mask:
        return self.fold_of != NEVER_TESTED

    def training_rows(self, fold: int) -> Numbers:
        others = self.fold_of != fold
        return np.flatnonzero(others if self.trainable is None else others & self.trainable)

    def test_rows(self, fold: int) -> Numbers:
        return self.test_order[self.fold_of[self.test_order] == fold]

    @cached_property
    def test_order(self) -> Numbers:
        """The tested rows, fold by fold. Each is shuffled, as files list the classes in turn."""
        order = np.lexsort((np.random.default_rng(0).random(len(self.fold_of)), self.fold_of))
        return order[self.is_tested[order]]

    def also_trained_on(self, group_of: Numbers) -> Mask:
        """The tested windows whose group has a member in another fold, and so in their training."""
        folds = pd.Series(self.fold_of).groupby(group_of).transform("nunique").to_numpy()
        return (folds > 1) & self.is_tested

    @cached_property
    def checksum(self) -> str:
        held_back = [] if self.trainable is None else [self.trainable.tolist()]
        return digest(self.dataset.checksum, self.protocol.name, self.fold_of.tolist(), *held_back)

    def tested(self) -> pd.DataFrame:
        """What scoring needs of each tested window, in the dataset's order: see `metrics`."""
        return self._tested.copy()

    @cached_property
    def _tested(self) -> pd.DataFrame:
        dataset = self.dataset
        columns: dict[str, Any] = {"id": dataset.ids, "fold": self.fold_of}
        columns |= {"label": dataset.labels, "motif": dataset.motifs}
        if dataset.genes is not None:
            transcripts = dataset.column("transcript")
            columns["transcript"] = dataset.genes if transcripts is None else transcripts
        if dataset.groups.max() + 1 < len(dataset):
            columns["group"] = dataset.groups
        if (copied := self.also_trained_on(dataset.copies)).any():
            columns["copied"] = copied
        return pd.DataFrame(columns)[self.is_tested].reset_index(drop=True)

    @cached_property
    def description(self) -> dict[str, Any]:
        """What a leaderboard says of its dataset and folds, as JSON values."""
        dataset, tested = self.dataset, self._tested
        usual = (HOLDOUT.name, 1) if dataset.is_test.any() else (CV.name, DEFAULT_FOLDS)
        changes = []
        if (self.protocol.name, self.count) != usual:
            changes.append(f"{self.protocol.name}{self.count if self.protocol.takes_folds else ''}")
        if self.seed:
            changes.append(f"seed{self.seed}")
        return {
            "name": "-".join([dataset.name, *changes]),
            "standard": not changes,
            "checksum": self.checksum,
            "dataset": dataset.name,
            "dataset_checksum": dataset.checksum,
            "protocol": self.protocol.name,
            "folds": self.count,
            "seed": self.seed,
            "length": dataset.length,
            "windows": len(dataset),
            "tested": len(tested),
            "tested_positives": int(tested["label"].sum()),
            "tested_also_in_training": int(np.sum(tested.get("copied", 0))),
            "has_genes": dataset.genes is not None,
            "simulated": dataset.simulated,
            "credit": dataset.credit,
            "notes": [*dataset.notes, *self._notes()],
            "defects": list(dataset.defects),
        }

    def _notes(self) -> list[str]:
        dataset = self.dataset
        if dataset.genes is not None:
            return self._gene_notes(dataset.genes)
        repeats = len(dataset) - int(dataset.groups.max()) - 1
        if repeats and "copied" not in self._tested:
            return [
                f"The data holds {counted(repeats, 'repeated window')}. Identical windows lie on "
                "the same side of the split."
            ]
        return []

    def _gene_notes(self, genes: NDArray[np.object_]) -> list[str]:
        notes, in_both = [], self.also_trained_on(numbered(genes))
        if (transcripts := self.dataset.column("transcript")) is not None:
            in_both |= self.also_trained_on(numbered(transcripts))
        if shared := int(in_both.sum()):
            notes.append(f"Genes that were trained on also hold {counted(shared, 'test window')}.")
        if unknown := int((genes == "").sum()):
            notes.append(
                f"No gene is known for {counted(unknown, 'window')}, so a gene may lie on both "
                "sides of the split unnoticed."
            )
        return notes or ["No gene lies on both sides of the split."]


def checked_seed(seed: Any) -> int:
    if not (isinstance(seed, Integral) and 0 <= int(seed) <= HIGHEST_SEED):
        raise InputError(f"seeds are whole numbers from 0 to {HIGHEST_SEED:,}, not {seed}")
    return int(seed)


def split(
    dataset: Dataset, protocol: str | None = None, folds: int | None = None, seed: int = 0
) -> Split:
    """By default the dataset's own split where it has one, else stratified cross-validation."""
    seed, has_split = checked_seed(seed), dataset.is_test.any()
    usual = HOLDOUT if has_split else CV
    chosen = PROTOCOLS[choose(protocol, PROTOCOLS, "protocol")] if protocol else usual
    if has_split and dataset.separate_test and chosen is not HOLDOUT:
        raise InputError(
            f"{dataset.name} has a separate test set, which --protocol {chosen.name} would pool "
            "with the training data. Leave out --protocol to test on it, or leave out --test."
        )
    if folds is not None and folds < 2:
        raise InputError(f"cross-validation needs at least 2 folds, not {folds}")
    fold_of = chosen.deal(dataset, folds or DEFAULT_FOLDS, np.random.default_rng(seed))
    return Split(dataset, chosen, fold_of, seed)


def note_unused_folds(splits: Iterable[Split], folds: int | None) -> None:
    if folds and (unfolded := [one.dataset.name for one in splits if not one.protocol.takes_folds]):
        note(f"--folds does not apply to {', '.join(unfolded)}; add --protocol cv to use it.")
