"""`run`, `leaderboard` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from bench.cli import options
from bench.cli.output import fail_if, print_json
from bench.console import note
from bench.errors import InputError, choose


def run(
    data: options.Data,
    splitting: options.Splitting,
    predictor: Annotated[
        list[str] | None,
        options.predictor_option(
            metavar="NAME|MODULE:OBJECT|FILE",
            help="A built-in predictor, your own as in my_method:model, or a saved model. "
            "May be repeated.",
            show_default="all the main ones",
        ),
    ] = None,
    scores: Annotated[
        list[str] | None,
        options.predictor_option(
            metavar="NAME=FILE",
            help="Rank another program's scores of the folds that export wrote. May be repeated.",
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        options.predictor_option(
            metavar="SCORE",
            help="Call a site at this score or above. It serves --scores, saved models, and "
            "estimators that have no predict method.",
        ),
    ] = None,
    settings: options.Settings = None,
    imbalance: options.Imbalance = None,
    device: options.Device = "cpu",
    fit_seed: Annotated[
        int | None,
        options.predictor_option(
            metavar="N",
            min=0,
            max=options.LARGEST_SEED,
            help="Give the predictors another seed, and keep the folds.",
            show_default="--seed",
        ),
    ] = None,
    out: options.Out = options.RESULTS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    force: options.Force = False,
    resume: options.Resume = False,
    as_json: options.Json = False,
) -> None:
    """Train and test predictors, and print their leaderboard.

    \b
    Example: m6a-bench run --dataset H41 --predictor ram-npps
    """
    from bench.running.processes import head_start

    with head_start():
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
        print_json(done.rows)
    else:
        for board in done.boards:
            print_board(board)
    if done.boards:
        note(f"Intervals and figures: {out / 'leaderboard.md'} and {out / 'leaderboard.html'}")
    fail_if(done.failures)


def leaderboard(
    out: options.Out = options.RESULTS,
    form: Annotated[
        str, Option("--format", metavar="markdown|html|csv|latex", help="The format to print.")
    ] = "markdown",
    pages: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="The folder of the pages.",
            show_default="--out, or leaderboards with --check",
        ),
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Only check that the pages match their summary.json.")
    ] = False,
) -> None:
    """Print the stored results, and write their pages again.

    \b
    Example: m6a-bench leaderboard --format latex
    """
    from bench import benchmark
    from bench.report.publishing import FILES, outdated

    if check:
        folder = pages or Path("leaderboards")
        fail_if([f"{folder / name} differs from the summary" for name in outdated(folder)])
        print(f"The pages in {folder} match their summary.")
        return
    file = FILES[choose(form, FILES, "format")]
    benchmark.leaderboard(out, pages)
    print(((pages or out).expanduser() / file).read_text(encoding="utf-8"), end="")


def export(
    data: options.Data,
    splitting: options.Splitting,
    features: Annotated[
        bool, Option("--features", help="Add the columns of m6AGE's seven encoders.")
    ] = False,
    encoder: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="Add the columns of this encoder, such as bpb. May be repeated."
        ),
    ] = None,
    out: options.Out = options.RESULTS,
) -> None:
    """Write training and test files for another program to score.

    \b
    Example: m6a-bench export --dataset H41
    """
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
