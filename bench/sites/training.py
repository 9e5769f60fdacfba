"""Training a model: one fit on all training windows, and held-out fits that calibrate it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from bench.console import note
from bench.data.dataset import Dataset
from bench.data.load import load_dataset
from bench.data.splits import split
from bench.errors import InputError, choose
from bench.files import digest, protect
from bench.running.entrant import Entrant
from bench.running.lineup import entrants
from bench.running.runner import evaluate
from bench.running.store import Store
from bench.running.trials import Trial
from bench.scoring.statistics import auc
from bench.sites import model_file
from bench.sites.calibration import Calibration
from bench.sites.choosing import SPECIES, recommended
from bench.sites.model import DECIMALS, Model
from bench.sites.origin import Origin, centre_bases, organism_of, window_hashes
from predictors.registry import REGISTRY
from predictors.threads import thread_budget

HELD_OUT_FOLDS = 4
FITS = HELD_OUT_FOLDS + 1


def train(
    dataset: Dataset | str | Path | None = None,
    predictor: Any = "mosaic",
    *,
    species: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    imbalance: str | None = None,
    device: str = "cpu",
    jobs: int | None = None,
    output: str | Path | None = None,
    reuse: bool = False,
    on_fit: Callable[[], None] = lambda: None,
    **reading: Any,
) -> Model:
    """Fit a predictor on the dataset's training part, and save it to `output` if given.

    With `reuse`, the model is kept in the user's cache and trained only once. The other options
    are those of `load_dataset`.
    """
    class_files = [reading.get("pos"), reading.get("neg")]
    if (dataset is not None) + bool(species) + any(class_files) != 1:
        raise InputError(
            f"choose the training data in one way: --species ({', '.join(SPECIES)}), --dataset, "
            "or --pos with --neg"
        )
    protect([output], [dataset, *class_files])
    loaded = load_dataset(recommended(species).dataset if species else dataset, **reading)
    name = choose(predictor, REGISTRY, "built-in predictor")
    (recipe,) = entrants(name, settings, seed, imbalance, device)
    # New windows cannot join a saved graph, so the held-out folds must be placed too.
    recipe = recipe.given(transductive_graph=False)
    training = replace(loaded, windows=loaded.windows[~loaded.is_test].reset_index(drop=True))
    model = (_kept if reuse else _fit)(recipe, training, jobs, on_fit)
    if output is not None:
        model_file.save(model, Path(output))
        note(f"Saved {output}.")
    return model


def _kept(
    recipe: Entrant, training: Dataset, jobs: int | None, on_fit: Callable[[], None]
) -> Model:
    key = digest(training.name, training.checksum, recipe.fingerprint, recipe.label, HELD_OUT_FOLDS)
    path = user_cache_path("m6a-bench") / "models" / f"{key}.m6a"
    with suppress(InputError):  # not there yet, or damaged
        return model_file.read(path)
    note(f"Training {recipe.label} on {training.name}, once. It is kept in {path.parent}.")
    model = _fit(recipe, training, jobs, on_fit)
    model_file.save(model, path)
    return model


def _fit(recipe: Entrant, training: Dataset, jobs: int | None, on_fit: Callable[[], None]) -> Model:
    # Grouped folds: overlapping windows on both sides of a split would flatter the model.
    trial = Trial(split(training, "grouped", HELD_OUT_FOLDS), recipe)
    with TemporaryDirectory() as folder:
        held_out = evaluate([trial], Store(Path(folder)), jobs, on_fit=on_fit)
    if held_out.failures:
        raise InputError(held_out.failures[0])
    with thread_budget(jobs):
        estimator = trial.entrant.fit(training, slice(None))
    on_fit()
    scores = held_out.results[trial].scores
    in_both = scores.groupby("motif")["label"].transform("nunique") == 2
    shared = scores[in_both & ~scores["motif"].str.contains("N")]
    kept = shared if len(shared) else scores
    matched = auc(kept["label"], kept["score"], kept["fold"], kept["motif"].to_numpy(str)).value
    calibration = Calibration.of(
        kept["score"].round(DECIMALS),
        kept["label"],
        matched_auc=None if np.isnan(matched) else matched,
    )
    motifs = tuple(sorted(set(shared["motif"])))
    origin = Origin(
        recipe.name,
        recipe.label,
        training.name,
        organism_of(training.name),
        training.credit,
        training.simulated,
        len(training),
        [],
        sorted(set(window_hashes(training.codes))),
        recipe.versions,
    )
    centres = centre_bases(training.codes, motifs)
    return Model(estimator, origin, training.length, motifs, centres, {"none": calibration})
