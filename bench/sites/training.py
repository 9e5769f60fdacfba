"""Getting a model: train one, open a file, or take the one kept from its first use."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

from bench.console import note
from bench.data.dataset import Dataset
from bench.data.load import load_dataset
from bench.data.splits import split
from bench.errors import InputError, choose
from bench.files import digest
from bench.running.entrants import Entrant, entrants
from bench.running.runner import evaluate
from bench.running.store import Store
from bench.running.trials import Course, Trial
from bench.sites import model_file
from bench.sites.model import Calibration, Model
from predictors.registry import REGISTRY
from predictors.threads import thread_budget

HUMAN = "clsm6a-hek293"
SPECIES = {"arabidopsis": "A101", "yeast": "S51", "human": HUMAN, "mouse": HUMAN, "rat": HUMAN}
HELD_OUT_FOLDS = 4
FITS = HELD_OUT_FOLDS + 1


def train(
    dataset: Dataset | str | Path | None = None,
    predictor: str = "mosaic",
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
) -> Model:
    """Fit a built-in predictor on the dataset's training part, and save it to `output` if given.

    With `reuse`, the model is kept in the user's cache and trained only once.
    """
    loaded = load_dataset(training_source(dataset, species))
    name = choose(predictor, REGISTRY, "built-in predictor")
    (recipe,) = entrants(name, settings, seed, imbalance, device)
    # New windows cannot join a saved graph, so the held-out folds must be placed too.
    recipe = recipe.on(loaded).given(transductive_graph=False)
    training = replace(loaded, windows=loaded.windows[~loaded.is_test].reset_index(drop=True))
    model = (_kept if reuse else _fit)(recipe, training, jobs, on_fit)
    if output is not None:
        model_file.save(model, Path(output))
        note(
            f"Saved {output}. It holds the {len(training):,} training windows, so that it can be "
            "refitted under other library versions: share it only if you may share them."
        )
    return model


def load_model(source: Model | str | Path) -> Model:
    """Open a model file, refitting it if it was made by other code or library versions."""
    opened = source if isinstance(source, Model) else model_file.read(Path(source))
    if isinstance(opened, Model):
        return opened
    note(
        f"{source} was saved with another version of {', '.join(opened.changes)}. Using a refit "
        "from its settings and training windows; scores may differ slightly."
    )
    return _kept(opened.entrant.given(device="cpu"), opened.training, None, lambda: None)


def training_source(
    dataset: Dataset | str | Path | None, species: str | None, class_files: bool = False
) -> Dataset | str | Path | None:
    """The dataset, or the one recommended for the species. There is no default."""
    if bool(dataset) + bool(species) + class_files != 1:
        raise InputError(
            f"choose the training data in one way: --species ({', '.join(SPECIES)}), --dataset, "
            "or --pos with --neg"
        )
    if not species:
        return dataset
    species = choose(species, SPECIES, "species")
    if species != "human" and SPECIES[species] == HUMAN:
        note(
            f"Using the human model ({HUMAN}) for {species}: no rodent dataset here can teach a "
            "model to rank GGACU sites."
        )
    return SPECIES[species]


def _kept(
    recipe: Entrant, training: Dataset, jobs: int | None, on_fit: Callable[[], None]
) -> Model:
    key = digest(training.name, training.checksum, recipe.fingerprint, recipe.label, HELD_OUT_FOLDS)
    path = user_cache_path("m6a-bench") / "models" / f"{key}.m6a"
    with suppress(InputError):  # not there yet, or damaged
        if isinstance(model := model_file.read(path), Model):
            return model
    note(f"Training {recipe.label} on {training.name}, once. It is kept in {path.parent}.")
    model = _fit(recipe, training, jobs, on_fit)
    model_file.save(model, path)
    return model


def _fit(recipe: Entrant, training: Dataset, jobs: int | None, on_fit: Callable[[], None]) -> Model:
    # Grouped folds: overlapping windows on both sides of a split would flatter the model.
    trial = Trial(Course(training, split(training, "grouped", HELD_OUT_FOLDS)), recipe)
    with TemporaryDirectory() as folder:
        held_out = evaluate([trial], Store(Path(folder)), jobs, on_fit=on_fit)
    if held_out.failures:
        raise InputError(held_out.failures[0])
    with thread_budget(jobs):
        estimator = recipe.build().fit(training.codes, training.labels)
    on_fit()
    return Model(recipe, training, estimator, Calibration.of(held_out.results[trial].scores))
