"""A trained model as an entrant. It is scored as it stands, and never refitted."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from bench.data.dataset import Dataset, Rows
from bench.data.splits import Split
from bench.errors import InputError
from bench.files import digest
from bench.running import lineup
from bench.running.entrant import Entrant, Scores
from bench.sites.choosing import load_model
from bench.sites.model import Model
from bench.sites.provenance import window_hashes
from predictors.registry import REGISTRY

SUFFIX = ".m6a"


def any_entrant(predictor: Any) -> Entrant:
    """A model or its file, or else whatever `lineup.entrant` takes."""
    if isinstance(predictor, str) and predictor.lower() not in REGISTRY:
        if predictor.endswith(".py"):
            raise InputError(
                f"{predictor} is a Python file. Name the estimator in it too, as in "
                f"{Path(predictor).stem}:model."
            )
        is_saved = predictor.lower().endswith(SUFFIX) or Path(predictor).is_file()
    else:
        is_saved = isinstance(predictor, Model | Path)
    return SavedModel.of(predictor) if is_saved else lineup.entrant(predictor)


@dataclass(frozen=True, eq=False, kw_only=True)
class SavedModel(Entrant):
    kind = "saved model"
    trains = False
    reusable = False  # its file may have been replaced, and scoring is quick

    model: Model
    path: Path | None = None

    @classmethod
    def of(cls, source: Model | str | Path) -> Self:
        if isinstance(source, Model):
            return cls(name=source.name, model=source)
        path = Path(source)
        name = f"{path.name}{SUFFIX}" if path.name.lower() in REGISTRY else path.name
        return cls(name=name, model=load_model(path), path=path)

    @property
    def identity(self) -> str:
        cuts = [calibration.cuts for calibration in self.model.calibrations.values()]
        return digest(self.kind, self.model.name, cuts)

    @property
    def process(self) -> str:
        return self.model.provenance.label  # its libraries may not get on with another's

    def with_threshold(self, threshold: float | None) -> Self:
        return self if threshold is None else replace(self, threshold=threshold)

    def on(self, split: Split) -> Self:
        if split.dataset.length < self.model.shortest:
            raise InputError(
                f"{self.name} needs windows of {self.model.shortest} nt or more, and those of "
                f"{split.dataset.name} have {split.dataset.length}."
            )
        return self

    def score(self, model: Any, dataset: Dataset, rows: Rows) -> Scores:
        """It calls what a scan would: its own 5-mers, at the default specificity."""
        codes = self.model.resized(dataset.codes[rows])
        judged = self.model.judge(codes, context=dataset.context_columns().iloc[rows])
        scanned = np.isin(dataset.motifs[rows], self.model.motifs)
        return judged["score"].to_numpy(), judged["call"].to_numpy() * scanned

    def about(self, model: Any, dataset: Dataset) -> dict[str, Any]:
        uses_context = dataset.has_context and len(self.model.levels) > 1
        return super().about(model, dataset) | {"uses_context": uses_context}

    def facts(self, split: Split) -> dict[str, Any]:
        seen, how = self.overlap(split.dataset.subset(split.is_tested))
        overlap = (
            "Its overlap with the test windows could not be counted, and may flatter it."
            if seen is None
            else f"Of the {split.is_tested.sum():,} test windows, {seen:,} {how}."
        )
        trained_on = self.model.provenance.dataset
        remark = f"{self.label} is a saved model from {trained_on}, and was not refitted. {overlap}"
        remark += " That flatters its figures." * bool(seen)
        return super().facts(split) | {"trained_on_tested": seen, "remark": remark}

    def overlap(self, tested: Dataset) -> tuple[int | None, str]:
        """How many of these windows it may have learnt, and how they were recognised."""
        provenance, ways = self.model.provenance, {}
        if provenance.genes and tested.genes is not None:
            genes = pd.Index(tested.genes)
            ways["lie in genes that it was trained on"] = genes.isin(provenance.genes)
        if provenance.window_hashes and tested.length >= self.model.length:
            hashes = window_hashes(self.model.resized(tested.codes))
            ways["are among its training windows"] = np.isin(hashes, provenance.window_hashes)
        count = int(np.any(list(ways.values()), axis=0).sum()) if ways else None
        return count, " or ".join(ways)
