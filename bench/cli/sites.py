"""`train`, `predict` and `scan`."""

import sys
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from bench.cli import options
from bench.cli.output import Output, output_format, write
from bench.console import note
from bench.errors import InputError

if TYPE_CHECKING:
    from bench.sites.model import Model

app = typer.Typer()

Dataset = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="The dataset, or your labelled file, to train on.",
        rich_help_panel=options.DATA,
    ),
]
Species = Annotated[
    str | None,
    Option(
        metavar="arabidopsis|yeast|human|mouse|rat",
        help="Train on the recommended dataset.",
        rich_help_panel=options.DATA,
    ),
]
Predictor = Annotated[
    str | None,
    Option(help="A built-in predictor.", show_default="mosaic", rich_help_panel=options.MODELS),
]
ModelFile = Annotated[Path | None, Option("--model", help="A file saved by train.")]
Specificity = Annotated[float, Option(help="Call the sites that reach this held-out specificity.")]


@app.command()
def train(
    context: typer.Context,
    output: Annotated[Path, Option(dir_okay=False, help="The model file to write.")],
    species: Species = None,
    dataset: Dataset = None,
    pos: options.Pos = None,
    neg: options.Neg = None,
    sheet: options.Sheet = None,
    skip_invalid: options.SkipInvalid = False,
    data_dir: options.DataDir = None,
    predictor: Predictor = None,
    settings: options.Settings = None,
    imbalance: options.Imbalance = None,
    device: options.Device = "cpu",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
) -> None:
    """Train a predictor and save it as one file."""
    _protect_inputs(context.params)
    print(_trained(context.params, output=output, device=device).describe())


@app.command()
def predict(
    context: typer.Context,
    source: Annotated[Path, Argument(metavar="WINDOWS", help="Windows centred on the sites.")],
    model: ModelFile = None,
    species: Species = None,
    dataset: Dataset = None,
    pos: options.Pos = None,
    neg: options.Neg = None,
    sheet: options.Sheet = None,
    skip_invalid: options.SkipInvalid = False,
    data_dir: options.DataDir = None,
    predictor: Predictor = None,
    settings: options.Settings = None,
    imbalance: options.Imbalance = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    specificity: Specificity = 0.9,
    output: Output = None,
) -> None:
    """Score fixed windows, labelled or not: id, score, call."""
    from bench.sites import prediction
    from bench.sites.formats import as_text
    from predictors.threads import thread_budget

    form = output_format(output)
    chosen = _model(context.params)
    note(chosen.describe(specificity))
    with thread_budget(jobs):
        table = prediction.predict(
            chosen, source, specificity=specificity, sheet=sheet, skip_invalid=skip_invalid
        )
    write(as_text([table], form), output)


@app.command()
def scan(
    context: typer.Context,
    source: Annotated[
        Path, Argument(metavar="FASTA", help="Transcripts, 5' to 3'; - reads a pipe.")
    ],
    model: ModelFile = None,
    species: Species = None,
    dataset: Dataset = None,
    pos: options.Pos = None,
    neg: options.Neg = None,
    sheet: options.Sheet = None,
    skip_invalid: options.SkipInvalid = False,
    data_dir: options.DataDir = None,
    predictor: Predictor = None,
    settings: options.Settings = None,
    imbalance: options.Imbalance = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    specificity: Specificity = 0.9,
    gtf: Annotated[Path | None, Option(help="Add genome coordinates from this annotation.")] = None,
    form: Annotated[
        str | None,
        Option("--format", metavar="tsv|csv|bed", show_default="by --output's ending, else tsv"),
    ] = None,
    calls_only: Annotated[bool, Option("--calls-only", help="List only called sites.")] = False,
    all_motifs: Annotated[
        bool, Option("--all-motifs", help="Also score 5-mers that a training class lacks.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Scan with a model below AUC 0.65.")] = False,
    output: Output = None,
) -> None:
    """Find and score candidate sites in transcripts."""
    from bench.reference.fasta import read_transcripts
    from bench.sites.formats import FORMATS, as_text
    from bench.sites.scanning import Scan
    from predictors.threads import thread_budget

    form = output_format(output, FORMATS, form)
    transcripts = read_transcripts(sys.stdin if str(source) == "-" else source, skip_invalid)
    first = next(transcripts)  # a wrong file should fail before any training
    scanner = Scan(_model(context.params), specificity, gtf, all_motifs, force)
    note(scanner.model.describe(specificity))
    tables = scanner.sites(chain([first], transcripts))
    with thread_budget(jobs):
        write(as_text((t[t["call"] == 1] if calls_only else t for t in tables), form), output)
    for line in scanner.account():
        note(line)


def _model(given: dict[str, Any]) -> "Model":
    from bench.sites.model import as_share
    from bench.sites.training import load_model

    as_share(given["specificity"])
    _protect_inputs(given)
    choices = ("species", "dataset", "pos", "neg", "predictor", "settings", "imbalance", "seed")
    if not any(given[name] for name in ("model", *choices[:4])):
        raise InputError("choose a model with --species, --dataset or --model")
    if not given["model"]:
        return _trained(given, reuse=True)
    if any(given[name] for name in choices):
        raise InputError("--model is already trained, so it goes without training options")
    return load_model(given["model"])


def _trained(given: dict[str, Any], **more: Any) -> "Model":
    from bench.data.load import load_dataset
    from bench.running.entrants import parse_settings
    from bench.sites import training

    reading = {name: given[name] for name in ("pos", "neg", "sheet", "skip_invalid", "data_dir")}
    own = bool(given["pos"] or given["neg"])
    source = training.training_source(given["dataset"], given["species"], own)
    return training.train(
        load_dataset(source, **reading),
        given["predictor"] or "mosaic",
        settings=parse_settings(given["settings"]),
        **{name: given[name] for name in ("seed", "imbalance", "jobs")},
        **more,
    )


def _protect_inputs(given: dict[str, Any]) -> None:
    inputs = (given.get(name) for name in ("source", "model", "gtf", "dataset", "pos", "neg"))
    if given["output"] and Path(given["output"]).resolve() in {
        Path(p).resolve() for p in inputs if p
    }:
        raise InputError(f"--output would overwrite the input {given['output']}")
