"""`run`, `leaderboard` and `export`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bench.cli import options
from bench.console import note
from bench.errors import InputError, choose

app = typer.Typer()

Force = Annotated[bool, Option("--force", help="Run a jackknife estimated at over an hour.")]


@app.command()
@options.grouped
def run(
    data: options.Data,
    splitting: options.Splitting,
    predictor: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|MODULE:OBJECT|FILE",
            help="A built-in predictor, your own, or a model file. Repeatable.",
            show_default="all default ones",
            rich_help_panel=options.MODELS,
        ),
    ] = None,
    scores: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=FILE",
            help="Enter scores made elsewhere on exported folds. Repeatable.",
            rich_help_panel=options.MODELS,
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            help="Call scores at or above this, for --scores and estimators without predict.",
            rich_help_panel=options.MODELS,
        ),
    ] = None,
    settings: options.Settings = None,
    imbalance: options.Imbalance = None,
    device: options.Device = "cpu",
    fit_seed: Annotated[
        int | None,
        Option(min=0, max=2**31 - 1, help="Seeds the predictors alone.", show_default="--seed"),
    ] = None,
    out: options.Out = Path("results"),
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    force: Force = False,
    resume: options.Resume = False,
    as_json: options.Json = False,
) -> None:
    """Train and evaluate predictors, and print the leaderboard."""
    from bench.benchmark import benchmark
    from bench.report.terminal import print_board
    from bench.running.settings import parse_settings

    done = benchmark(
        data.load(),
        predictor or None,
        scores=_named_files(scores or []),
        threshold=threshold,
        **vars(splitting),
        fit_seed=fit_seed,
        settings=parse_settings(settings),
        imbalance=imbalance,
        device=device,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
        force=force,
        resume=resume,
    )
    if as_json:
        print(json.dumps(done.rows, indent=1))
    else:
        for board in done.boards:
            print_board(board)
    if done.boards:
        note(f"Intervals and figures: {out / 'leaderboard.md'} and {out / 'leaderboard.html'}")
    fail_if(done.failures)


@app.command()
def leaderboard(
    out: options.Out = Path("results"),
    form: Annotated[
        str, Option("--format", metavar="markdown|html|csv|latex", help="What to print.")
    ] = "markdown",
    pages: Annotated[
        Path | None,
        Option(help="The folder of the pages.", show_default="--out; leaderboards with --check"),
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Fail if the pages differ from their summary.")
    ] = False,
) -> None:
    """Print the leaderboard of the stored results, and refresh its pages."""
    from bench import benchmark
    from bench.report.publishing import FILES, outdated

    if check:
        folder = pages or Path("leaderboards")
        fail_if([f"{folder / name} differs from the summary" for name in outdated(folder)])
        print(f"The pages in {folder} match their summary.")
        return
    file = FILES[choose(form, FILES, "format")]
    benchmark.leaderboard(out, pages)
    print(((pages or out) / file).read_text(encoding="utf-8"), end="")


@app.command()
@options.grouped
def export(
    data: options.Data,
    splitting: options.Splitting,
    features: Annotated[
        bool, Option("--features", help="Add the features of m6AGE's seven encoders.")
    ] = False,
    encoder: Annotated[
        list[str] | None, Option(metavar="NAME", help="Add this encoder's instead. Repeatable.")
    ] = None,
    out: options.Out = Path("results"),
) -> None:
    """Write the folds, and feature tables, for tools in any language."""
    from bench.report.terminal import print_frame
    from bench.running import exporting

    for loaded in data.load():
        print_frame(
            exporting.export(loaded, **vars(splitting), features=encoder or features, out=out)
        )


def _named_files(entries: list[str]) -> dict[str, Path]:
    files = {}
    for entry in entries:
        # Both a name and a path may hold "=", so take the split that names a file.
        cuts = [i for i, letter in enumerate(entry) if letter == "=" and i]
        if not cuts:
            raise InputError(f"--scores takes NAME=FILE, not {entry!r}")
        cut = next((i for i in cuts if Path(entry[i + 1 :]).expanduser().is_file()), cuts[-1])
        if entry[:cut] in files:
            raise InputError(f"--scores names {entry[:cut]} twice")
        files[entry[:cut]] = Path(entry[cut + 1 :]).expanduser()
    return files


def fail_if(problems: list[str]) -> None:
    for problem in problems:
        note(f"error: {problem}")
    if problems:
        raise typer.Exit(1)
