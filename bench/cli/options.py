"""The options that several commands share, so that they mean the same in each."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option
from typer.core import TyperCommand

from bench.errors import InputError

if TYPE_CHECKING:
    from bench.data.dataset import Dataset

DATA = "Data"
MODELS = "Predictors"
REFERENCE = "Reference"

Datasets = Annotated[
    list[str] | None,
    Option(
        "--dataset",
        metavar="NAME|FILE",
        help="A built-in dataset, 'core', 'single-base', or your own labelled file. Repeatable.",
        show_default="demo",
        rich_help_panel=DATA,
    ),
]
Pos = Annotated[Path | None, Option(help="Your positive windows.", rich_help_panel=DATA)]
Neg = Annotated[Path | None, Option(help="Your negative windows.", rich_help_panel=DATA)]
Test = Annotated[
    str | None, Option(metavar="FILE|NAME", help="A separate test set.", rich_help_panel=DATA)
]
Part = Annotated[
    str | None,
    Option(
        metavar="train|all",
        help="train leaves a dataset's test part out, as a paper's cross-validation does.",
        show_default="all",
        rich_help_panel=DATA,
    ),
]
Sheet = Annotated[str | None, Option(help="The workbook sheet to read.", rich_help_panel=DATA)]
SkipInvalid = Annotated[
    bool,
    Option("--skip-invalid", help="Drop and count invalid records.", rich_help_panel=DATA),
]
DataDir = Annotated[
    Path | None,
    Option(help="A local mirror of the datasets (or set M6A_BENCH_DATA).", rich_help_panel=DATA),
]

Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="PREDICTOR.PARAMETER=VALUE",
        help="Any estimator parameter. Repeatable.",
        rich_help_panel=MODELS,
    ),
]
Imbalance = Annotated[
    str | None,
    Option(
        metavar="weights|undersample|smote|none",
        help="What to do above a class ratio of 1.5.",
        show_default="weights",
        rich_help_panel=MODELS,
    ),
]
Device = Annotated[
    str, Option(metavar="cpu|cuda", help="Where torch and CatBoost train.", rich_help_panel=MODELS)
]

Protocol = Annotated[
    str | None,
    Option(
        metavar="holdout|cv|jackknife|grouped",
        help="How to split.",
        show_default="the published split, else cv",
    ),
]
Folds = Annotated[int | None, Option(min=2, help="Folds of cv and grouped.", show_default="10")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="Seeds the folds and the predictors.")]
Out = Annotated[Path, Option(help="The folder for results.", file_okay=False)]
Jobs = Annotated[int | None, Option(min=1, help="Cores to use.", show_default="all")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Resume = Annotated[
    bool, Option("--resume", help="Use the stored fits of your own estimators, as they were.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


@dataclass(frozen=True)
class Files:
    """The user's own windows, and how they and the built-in datasets are read."""

    pos: Pos = None
    neg: Neg = None
    sheet: Sheet = None
    skip_invalid: SkipInvalid = False
    data_dir: DataDir = None


@dataclass(frozen=True)
class Data(Files):
    """The datasets to evaluate on."""

    dataset: Datasets = None
    test: Test = None
    part: Part = None

    def load(self) -> list["Dataset"]:
        from bench.data.load import load_datasets

        options = dict(vars(self))
        return load_datasets(options.pop("dataset"), **options)


@dataclass(frozen=True)
class ReferenceFiles:
    """Where the transcripts come from."""

    transcripts: Annotated[
        Path | None,
        Option(metavar="FASTA", help="Spliced transcripts, 5' to 3'.", rich_help_panel=REFERENCE),
    ] = None
    genome: Annotated[
        Path | None,
        Option(metavar="FASTA", help="A genome, which needs --gtf.", rich_help_panel=REFERENCE),
    ] = None
    gtf: Annotated[
        Path | None,
        Option(help="The annotation: GTF, GFF3 or genePred.", rich_help_panel=REFERENCE),
    ] = None


@dataclass(frozen=True)
class Splitting:
    protocol: Protocol = None
    folds: Folds = None
    seed: Seed = 0


class EachOnce(TyperCommand):
    """Refuses an option that takes one value and is given two, where the last would win."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                raise InputError(f"{option.opts[0]} is given {count} times, and takes one value")
        return super().parse_args(ctx, args)


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command take a dataclass, whose fields the user sees as separate options."""
    declared = signature(command).parameters
    kinds: dict[str, Any] = {name: one.annotation for name, one in declared.items()}
    groups: dict[str, Any] = {name: kind for name, kind in kinds.items() if is_dataclass(kind)}
    options = [
        option.replace(kind=Parameter.KEYWORD_ONLY)
        for name, parameter in declared.items()
        for option in (_fields(groups[name]).values() if name in groups else [parameter])
    ]

    @wraps(command)
    def with_groups(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in _fields(group)})
        command(**given)

    with_groups.__annotations__ = {option.name: option.annotation for option in options}
    with_groups.__signature__ = signature(command).replace(parameters=options)  # type: ignore[attr-defined]
    return with_groups


def _fields(group: Any) -> dict[str, Parameter]:
    return dict(signature(group).parameters)
