"""`train` and `predict`, and the options with which any command chooses its model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bench.cli import options
from bench.cli.output import Output, output_format, write
from bench.console import note
from bench.errors import InputError
from bench.files import protect

if TYPE_CHECKING:
    from bench.sites.model import Model


@dataclass(frozen=True)
class Training(options.Files):
    """What to train, and on which data."""

    species: Annotated[
        str | None,
        options.model_option(
            metavar="human|mouse|rat|arabidopsis|yeast",
            help="Use the model that we recommend for this organism, or train on its data.",
        ),
    ] = None
    dataset: Annotated[
        str | None,
        options.data_option(
            metavar="NAME|FILE",
            help="Train on a built-in dataset, or on your own file of labelled windows.",
        ),
    ] = None
    predictor: Annotated[
        str, options.predictor_option(metavar="NAME", help="The built-in predictor to train.")
    ] = "mosaic"
    settings: options.Settings = None
    imbalance: options.Imbalance = None
    seed: Annotated[
        int,
        options.predictor_option(
            metavar="N",
            min=0,
            max=options.LARGEST_SEED,
            help="Fixes the training's random choices.",
        ),
    ] = 0
    jobs: options.Jobs = None

    @property
    def inputs(self) -> list[str | Path | None]:
        return [self.dataset, self.pos, self.neg]

    def train(self, **more: Any) -> "Model":
        from bench.running.settings import parse_settings
        from bench.sites.training import train

        return train(
            self.dataset,
            self.predictor,
            species=self.species,
            pos=self.pos,
            neg=self.neg,
            sheet=self.sheet,
            skip_invalid=self.skip_invalid,
            data_dir=self.data_dir,
            settings=parse_settings(self.settings),
            imbalance=self.imbalance,
            seed=self.seed,
            jobs=self.jobs,
            **more,
        )


@dataclass(frozen=True)
class ModelChoice(Training):
    """A model file, an organism's model or one trained on first use, and what it calls."""

    model: options.ModelFile = None
    specificity: Annotated[
        float,
        options.model_option(
            metavar="SHARE",
            help="Call a site if it outscores this share of non-sites. Raise it for a shorter, "
            "surer list.",
        ),
    ] = 0.9
    all_motifs: Annotated[
        bool,
        options.model_option(
            "--all-motifs",
            help="Also judge A's in five-letter words that the model was not trained to judge.",
        ),
    ] = False

    @property
    def inputs(self) -> list[str | Path | None]:
        return [*super().inputs, self.model]

    def open(self) -> "Model":
        from bench.sites.choosing import load_model, species_model

        own_data = self.dataset or self.pos or self.neg
        own_method = self.predictor != "mosaic" or self.settings or self.imbalance or self.seed
        if self.model:
            if self.species or own_data or own_method:
                raise InputError("--model is already trained, so it goes without training options")
            return load_model(self.model)
        if not (self.species or own_data):
            raise InputError(
                "Name the organism, as in --species human, or choose a model with --dataset or "
                "--model."
            )
        if self.species and not (own_data or own_method):
            return species_model(self.species, self.data_dir, self.jobs)
        return self.train(reuse=True)


def train(
    output: Annotated[
        Path, Option(metavar="FILE", dir_okay=False, help="The model file to write.")
    ],
    training: Training,
    device: options.Device = "cpu",
) -> None:
    """Train a predictor, and save it as a model file.

    \b
    Example: m6a-bench train --dataset windows.csv --output mine.m6a
    """
    print(training.train(output=output, device=device).describe())


def predict(
    source: Annotated[Path, Argument(metavar="WINDOWS", help="A FASTA file or table of windows.")],
    choice: ModelChoice,
    output: Output = None,
) -> None:
    """Score the A at the centre of each window in a file.

    \b
    Example: m6a-bench predict windows.fa --species human
    """
    from bench.sites import prediction
    from bench.sites.formats import as_text
    from bench.sites.model import as_share
    from predictors.threads import thread_budget

    # Mistakes in the options and the file should show before any training.
    form, specificity = output_format(output), as_share(choice.specificity)
    protect([output], [source, *choice.inputs])
    windows = prediction.read(source, choice.sheet, choice.skip_invalid)
    model = choice.open()
    with thread_budget(choice.jobs):
        table = prediction.predict(
            model, windows, specificity=specificity, all_motifs=choice.all_motifs
        )
    note(model.describe(specificity, set(table["context"])))
    write(as_text([table], form), output)
