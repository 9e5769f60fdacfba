"""Training a model: one fit on the training part, and held-out fits that calibrate it."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from bench import __version__
from bench.console import note, progress_bars
from bench.data.dataset import Dataset, Numbers
from bench.data.load import load_dataset
from bench.data.source import Origin, Source
from bench.data.splits import Split, split
from bench.errors import InputError
from bench.files import digest, protect
from bench.running.built_in import BuiltIn
from bench.running.entrant import Entrant
from bench.running.lineup import entrants
from bench.sites import held_out, model_file
from bench.sites.choosing import SPECIES, recommended
from bench.sites.model import Model
from bench.sites.own_estimator import OwnEstimator
from bench.sites.provenance import MOST_HASHES, Provenance, centre_bases, organism_of, window_hashes
from predictors.registry import REGISTRY
from predictors.threads import thread_budget

HELD_OUT_FOLDS = 4
FITS = HELD_OUT_FOLDS + 1
# The published methods were made for small datasets, and would take hours on a whole species.
SAMPLED_CANDIDATES = 50_000
SAMPLED_CLASS = 5000


def train(
    dataset: Origin | Source | None = None,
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
    **data_options: Any,
) -> Model:
    """Fit a predictor on the dataset's training part, and save it to `output` if given.

    The predictor is a built-in's name, or your own estimator, which cannot be saved. With `reuse`,
    the model is kept in the user's cache and trained only once. The other options are those of
    `load_dataset`.
    """
    source = _source(Source.of(dataset, **data_options), species)
    (entrant,) = entrants([predictor], settings, seed, imbalance, device)
    if output is not None:
        output = Path(output).expanduser()
        model_file.require_savable(_registry_name(entrant), entrant.label)
        _require_writable(output)
    folds = _folds(load_dataset(source))
    protect([output], folds.dataset.files)
    for text in folds.dataset.notes:
        note(text)
    if species and not getattr(entrant.build(), "uses_context", False):
        folds = _sampled(folds)
    entrant = entrant.on(folds)
    if isinstance(entrant, BuiltIn):  # new windows cannot join a saved graph
        entrant = entrant.given(transductive_graph=False)

    def trained() -> Model:
        with thread_budget(jobs):
            return _trained(entrant, folds, source.data_dir, on_fit)

    model = _kept(entrant, folds, trained) if reuse and _registry_name(entrant) else trained()
    if output is not None:
        _save(model, output)
    return model


def _source(source: Source, species: str | None) -> Source:
    if (source.datasets is not None) + bool(species) + bool(source.pos or source.neg) != 1:
        raise InputError(
            f"Choose the training data in one way: --species ({', '.join(SPECIES)}), --dataset, "
            "or --pos with --neg."
        )
    return replace(source, datasets=recommended(species).dataset) if species else source


def _folds(dataset: Dataset) -> Split:
    """Of the training part. A gene, or overlapping windows, in two folds would flatter a model."""
    protocol = "grouped" if dataset.genes is None else "cv"
    try:
        return split(dataset.subset(~dataset.is_test), protocol, HELD_OUT_FOLDS)
    except InputError:
        raise InputError(
            f"{dataset.name} is too small to train on. Measuring a model needs {HELD_OUT_FOLDS} "
            "sites and as many non-sites that lie in different genes and do not overlap."
        ) from None


def _sampled(folds: Split) -> Split:
    """Whole genes, of which the fits see a sample, and the calibration every candidate."""
    dataset, random = folds.dataset, np.random.default_rng(0)
    if len(dataset) > SAMPLED_CANDIDATES:
        is_drawn = random.random(dataset.groups.max() + 1) < SAMPLED_CANDIDATES / len(dataset)
        folds = _folds(dataset.subset(is_drawn[dataset.groups]))
    labels = folds.dataset.labels
    kept, shuffled = np.zeros(len(labels), bool), random.permutation(len(labels))
    for label in (0, 1):
        kept[shuffled[labels[shuffled] == label][:SAMPLED_CLASS]] = True
    if not kept.all():
        note(f"This method is fitted on a sample: {kept.sum():,} of {len(dataset):,} windows.")
    return replace(folds, trainable=kept)


def _trained(
    entrant: Entrant, folds: Split, data_dir: str | Path | None, on_fit: Callable[[], None]
) -> Model:
    dataset, rows = folds.dataset, folds.training_rows(folds.count)  # no fold has that number
    with progress_bars() as bars, redirect_stdout(sys.stderr):
        bar = bars.add_task(f"Training {entrant.label}", total=FITS)

        def fit(rows: Numbers) -> Any:
            fitted = entrant.fit(dataset, rows)
            bars.advance(bar)
            on_fit()
            return fitted if isinstance(entrant, BuiltIn) else OwnEstimator.of(fitted, dataset)

        try:
            estimator = fit(rows)
            levels = len(getattr(estimator, "levels_", ["none"]))
            calibrations = held_out.calibrate(folds, fit, levels, data_dir)
        except InputError:
            raise
        except Exception as error:  # a setting, a library or the user's code can raise anything
            raise InputError(
                f"{entrant.label} failed on {dataset.name}: {type(error).__name__}: {error}"
            ) from error
    motifs = tuple(dataset.shared_motifs)
    provenance = _provenance(entrant, dataset)
    centres = centre_bases(dataset.codes, motifs)
    return Model(estimator, provenance, dataset.length, motifs, centres, calibrations)


def _provenance(entrant: Entrant, dataset: Dataset) -> Provenance:
    genes = [] if dataset.genes is None else sorted(set(dataset.genes) - {""})
    hashed = not genes or len(dataset) <= MOST_HASHES
    return Provenance(
        predictor=_registry_name(entrant),
        label=entrant.label,
        dataset=dataset.name,
        organism=organism_of(dataset.name) if dataset.built_in else "",
        credit=dataset.credit,
        simulated=dataset.simulated,
        windows=len(dataset),
        genes=genes,
        window_hashes=sorted(set(window_hashes(dataset.codes))) if hashed else [],
        versions={"m6a-bench": __version__, **entrant.versions},
    )


def _registry_name(entrant: Entrant) -> str:
    return entrant.method if isinstance(entrant, BuiltIn) and entrant.method in REGISTRY else ""


def _kept(entrant: Entrant, folds: Split, trained: Callable[[], Model]) -> Model:
    name = folds.dataset.name
    key = digest(__version__, name, folds.checksum, entrant.fingerprint, entrant.label)
    path = user_cache_path("m6a-bench") / "models" / f"{key}.m6a"
    with suppress(InputError, OSError):  # not there yet, or damaged
        return model_file.read(path)
    note(f"Training {entrant.label} on {name}. It will be kept in {path.parent}.")
    model = trained()
    try:
        model_file.save(model, path)
    except OSError as error:
        note(f"The model cannot be kept ({error.strerror}), so its next use will train it again.")
    return model


def _require_writable(path: Path) -> None:
    """Before the training, which may take minutes."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"A model cannot be written to {path}. Choose another place.")


def _save(model: Model, path: Path) -> None:
    model_file.save(model, path)
    note(f"The model was saved as {path}.")
    if REGISTRY[name := model.provenance.predictor].keeps_windows:
        note(
            f"{name} scores a window by comparing it with training windows, so the file holds some "
            "of them, as letters or as features from which the letters may be worked out. "
            "Share it only if you may share them."
        )
