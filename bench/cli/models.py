"""`train` and `predict`, and the options with which any command chooses its model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from bench.cli import options
from bench.cli.output import Output, output_format, write
from bench.console import note
from bench.errors import InputError
from bench.files import protect

if TYPE_CHECKING:
    from bench.sites.model import Model

app = typer.Typer()

Species = Annotated[
    str | None,
    Option(
        metavar="arabidopsis|yeast|human|mouse|rat",
        help="The organism, which chooses the recommended model or its training data.",
        rich_help_panel=options.DATA,
    ),
]
Dataset = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="The dataset, or your labelled file, to train on.",
        rich_help_panel=options.DATA,
    ),
]
Predictor = Annotated[
    str, Option(help="The built-in predictor to train.", rich_help_panel=options.MODELS)
]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="Seeds the predictor.")]
ModelFile = Annotated[Path | None, Option("--model", help="A file saved by train.")]
Specificity = Annotated[float, Option(help="Call the sites that reach this held-out specificity.")]


@dataclass(frozen=True)
class Training(options.Files):
    """What to train, and on which data."""

    species: Species = None
    dataset: Dataset = None
    predictor: Predictor = "mosaic"
    settings: options.Settings = None
    imbalance: options.Imbalance = None
    seed: Seed = 0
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
    """A model file, an organism's model, or one that is trained on first use and then kept."""

    model: ModelFile = None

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


@app.command()
@options.grouped
def train(
    output: Annotated[Path, Option(dir_okay=False, help="The model file to write.")],
    training: Training,
    device: options.Device = "cpu",
) -> None:
    """Train a predictor and save it as one file."""
    print(training.train(output=output, device=device).describe())


@app.command()
@options.grouped
def predict(
    source: Annotated[Path, Argument(metavar="WINDOWS", help="Windows centred on the sites.")],
    choice: ModelChoice,
    specificity: Specificity = 0.9,
    all_motifs: Annotated[
        bool, Option("--all-motifs", help="Also call 5-mers that the model does not scan.")
    ] = False,
    output: Output = None,
) -> None:
    """Score fixed windows, labelled or not: id, score, call."""
    from bench.sites import prediction
    from bench.sites.formats import as_text
    from bench.sites.model import as_share
    from predictors.threads import thread_budget

    # Mistakes in the options and the file should show before any training.
    form, specificity = output_format(output), as_share(specificity)
    protect([output], [source, *choice.inputs])
    windows = prediction.read(source, choice.sheet, choice.skip_invalid)
    model = choice.open()
    with thread_budget(choice.jobs):
        table = prediction.predict(model, windows, specificity=specificity, all_motifs=all_motifs)
    note(model.describe(specificity, set(table["context"])))
    write(as_text([table], form), output)
