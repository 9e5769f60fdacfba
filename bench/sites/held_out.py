"""Calibrating a model: every training candidate is scored by a fit that never saw its gene."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.data.built_in import read_reference_of
from bench.data.cards import card_names
from bench.data.dataset import Dataset, Numbers
from bench.data.splits import Split
from bench.reference import Sites
from bench.reference.sites import regions
from bench.scoring.metrics import matched_auc, scored_auc
from bench.sites.calibration import Basis, Calibration
from bench.sites.model import score
from predictors.context import LEVELS, InContext
from predictors.sequences import encode, words

INSPECTED_WINDOWS = 2000
LEAST_LISTED = 0.95  # of the candidates that those windows show


def calibrate(
    folds: Split, fit: Callable[[Numbers], Any], levels: int, data_dir: str | Path | None
) -> dict[str, Calibration]:
    """For each of the first `levels` levels of context. `fit` takes rows and gives an estimator."""
    dataset = folds.dataset
    views = _views(dataset, levels, data_dir)
    scores = {level: np.empty(len(dataset)) for level in views}
    for fold in range(folds.count):
        estimator, rows = fit(folds.training_rows(fold)), folds.test_rows(fold)
        for level, (sites, _) in views.items():
            scores[level][rows] = score(estimator, sites[rows])

    # With no shared 5-mer a scan refuses, but `predict` still needs a threshold.
    motifs = dataset.shared_motifs
    scanned = np.isin(dataset.motifs, motifs) if motifs else np.ones(len(dataset), bool)
    context, tested = dataset.context_columns(), folds.tested()
    region = regions(context["from_start_codon"], context["from_stop_codon"])
    calibrations = {}
    for place, (level, (sites, basis)) in enumerate(views.items()):
        rows = scanned & (sites.levels() == place)
        table = tested.assign(score=scores[level])[rows]
        if table["label"].nunique() < 2:
            break
        aucs = [one(table).value for one in (scored_auc, matched_auc)]
        calibrations[level] = Calibration.of(
            table["score"],
            table["label"],
            region[rows],
            basis,
            *(None if np.isnan(value) else value for value in aucs),
        )
    return calibrations


def _views(
    dataset: Dataset, levels: int, data_dir: str | Path | None
) -> Mapping[str, tuple[InContext, Basis]]:
    """At each level, the dataset as a scan would see it, and how faithful that view is."""
    sites = InContext.of(dataset.codes, dataset.context)
    basis: Basis = "transcripts" if holds_every_candidate(dataset) else "windows"
    views = {level: (sites.at_level(level), basis) for level in list(LEVELS)[:levels]}
    # A scan without annotation takes the longest ORF for the coding region, and may be wrong.
    if "exons" in views and basis == "transcripts":
        if dataset.built_in and dataset.name in card_names():
            views["mrna"] = InContext.of(dataset.codes, _bare_context(dataset, data_dir)), basis
        else:
            views["mrna"] = views["mrna"][0], "annotated transcripts"
    return views


def holds_every_candidate(dataset: Dataset) -> bool:
    """Whether the other candidates that its windows show are rows too. If not, it is a sample."""
    transcripts, positions = dataset.column("transcript"), dataset.column("position")
    if transcripts is None or positions is None or not dataset.shared_motifs:
        return False
    rows = np.arange(0, len(dataset), len(dataset) // INSPECTED_WINDOWS + 1)
    wanted = words(encode(dataset.shared_motifs), range(5))
    window, first = np.nonzero(np.isin(words(dataset.codes[rows], range(5)), wanted))
    offset = first + 2 - dataset.length // 2
    row, offset = rows[window][offset != 0], offset[offset != 0]
    shown = pd.MultiIndex.from_arrays([transcripts[row], positions[row] + offset])
    listed = shown.isin(pd.MultiIndex.from_arrays([transcripts, positions]))
    return bool(len(listed) and listed.mean() >= LEAST_LISTED)


def _bare_context(dataset: Dataset, data_dir: str | Path | None) -> pd.DataFrame:
    index, names = pd.factorize(dataset.column("transcript"))
    by_name = {one.name: one for one in read_reference_of(dataset.name, data_dir).read()}
    positions = np.asarray(dataset.column("position")) - 1
    return Sites([by_name[name] for name in names], index, positions).at_level("mrna").context()
