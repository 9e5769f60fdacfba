"""The options that several commands share, so that they mean the same in each."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from bench.data.dataset import Dataset

# The headings of a command's help, in their order.
SECTIONS = ("Transcripts", "Model", "Labelled data", "Predictors", "Training and test windows")
reference_option, model_option, data_option, predictor_option, split_option = (
    partial(Option, rich_help_panel=section) for section in SECTIONS
)
LARGEST_SEED = 2**31 - 1
RESULTS = Path("results")

Sheet = Annotated[
    str | None, Option(metavar="NAME", help="The sheet to read, if the file is a workbook.")
]
DataDir = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help="Look here for the built-in data before downloading it.",
        show_default="$M6A_BENCH_DATA",
    ),
]
ModelFile = Annotated[
    Path | None, model_option("--model", metavar="FILE", help="A model that train has saved.")
]
Settings = Annotated[
    list[str] | None,
    predictor_option(
        "--set",
        metavar="PREDICTOR.PARAMETER=VALUE",
        help="Change a parameter, as in m6age.iterations=200. May be repeated.",
    ),
]
Imbalance = Annotated[
    str | None,
    predictor_option(
        metavar="weights|undersample|smote|none",
        help="How to even out the classes if one is over 1.5 times as large as the other.",
        show_default="weights",
    ),
]
Device = Annotated[
    str,
    predictor_option(metavar="cpu|cuda", help="With cuda, DeepM6ASeq and m6AGE train on a GPU."),
]
Out = Annotated[Path, Option(metavar="FOLDER", help="The folder of results.", file_okay=False)]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, help="How many cores to use.", show_default="all")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Train on the Dask cluster at this address.")
]
Force = Annotated[
    bool, Option("--force", help="Run a jackknife even if it would take over an hour.")
]
Resume = Annotated[
    bool,
    Option("--resume", help="Reuse your own estimators' stored fits, if their code is unchanged."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]


@dataclass(frozen=True)
class Files:
    """The user's own windows, and how they and the built-in datasets are read."""

    pos: Annotated[
        Path | None,
        data_option(metavar="FILE", help="Windows centred on sites, in place of --dataset."),
    ] = None
    neg: Annotated[
        Path | None,
        data_option(metavar="FILE", help="Windows centred on non-sites, to go with --pos."),
    ] = None
    sheet: Sheet = None
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="Leave out sequences that are invalid, and count them.")
    ] = False
    data_dir: DataDir = None


@dataclass(frozen=True)
class Data(Files):
    """The datasets to evaluate on."""

    dataset: Annotated[
        list[str] | None,
        data_option(
            metavar="NAME|FILE",
            help="A built-in dataset, the group core or single-base, or your own file of "
            "labelled windows. May be repeated.",
            show_default="demo",
        ),
    ] = None
    test: Annotated[
        str | None, split_option(metavar="NAME|FILE", help="Test on this other dataset.")
    ] = None
    part: Annotated[
        str | None,
        split_option(
            metavar="train|all",
            help="With train, the dataset's own test part is not used at all.",
            show_default="all",
        ),
    ] = None

    def load(self) -> list["Dataset"]:
        from bench.data.load import load_datasets

        options = dict(vars(self))
        return load_datasets(options.pop("dataset"), **options)


@dataclass(frozen=True)
class ReferenceFiles:
    """Where the transcripts come from."""

    transcripts: Annotated[
        Path | None,
        reference_option(
            metavar="FASTA|NAME",
            help="Spliced transcripts, from 5' to 3', or the built-in human-refseq or "
            "arabidopsis-cdna.",
        ),
    ] = None
    genome: Annotated[
        Path | None,
        reference_option(metavar="FASTA", help="A genome to splice them from. It needs --gtf."),
    ] = None
    gtf: Annotated[
        Path | None,
        reference_option(
            metavar="FILE", help="A GTF, GFF3 or genePred file that says where their exons lie."
        ),
    ] = None


@dataclass(frozen=True)
class Splitting:
    """Which windows are trained on, and which are tested."""

    protocol: Annotated[
        str | None,
        split_option(
            metavar="holdout|cv|grouped|jackknife",
            help="holdout tests one part, and cv each fold in turn. grouped is cv with similar "
            "windows in one fold. jackknife tests each window alone.",
            show_default="holdout if the dataset has a test part, else cv",
        ),
    ] = None
    folds: Annotated[
        int | None,
        split_option(metavar="N", min=2, help="How many folds to make.", show_default="10"),
    ] = None
    seed: Annotated[
        int,
        split_option(
            metavar="N", min=0, max=LARGEST_SEED, help="Fixes the folds and other random choices."
        ),
    ] = 0
