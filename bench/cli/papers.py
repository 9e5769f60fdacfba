"""`study` and `reproduce`: the figures of your own paper, and those of others."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bench.cli import options
from bench.cli.output import fail_if
from bench.console import note


def study(
    file: Annotated[
        Path,
        Argument(metavar="FILE.toml", help="The file that names the datasets and the predictors."),
    ],
    out: options.Out = options.RESULTS,
    pages: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="The folder for the page, tables and figures.",
            show_default="--out",
        ),
    ] = None,
    data_dir: options.DataDir = None,
    device: options.Device = "cpu",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    resume: options.Resume = False,
) -> None:
    """Make a whole paper's tables and figures from one file.

    \b
    Example: m6a-bench study study.toml --out paper
    """
    from bench.study.studying import conduct

    done = conduct(
        file,
        out=out,
        pages=pages,
        data_dir=data_dir,
        device=device,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
    )
    print(done.page.read_text(encoding="utf-8"), end="")
    note(f"Wrote {done.page}, and the same as LaTeX in {done.page.with_suffix('.tex')}.")
    fail_if(done.failures)


def reproduce(
    claims: Annotated[
        Path | None, Option(metavar="FILE.toml", help="The figures that you copied from a paper.")
    ] = None,
    predictor: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A built-in predictor to compare the claims with. May be repeated.",
            show_default="all the main ones",
        ),
    ] = None,
    paper: Annotated[
        list[str] | None,
        Option(
            metavar="m6age|ram-esvm", help="Rebuild only this paper's tables.", show_default="both"
        ),
    ] = None,
    pages: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="The folder for the report.",
            show_default="leaderboards, or --out with --claims",
            file_okay=False,
        ),
    ] = None,
    data_dir: options.DataDir = None,
    out: options.Out = options.RESULTS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    force: options.Force = False,
) -> None:
    """Check the figures that a paper reports.

    Without --claims, it rebuilds the tables of the m6AGE and RAM-ESVM papers, which is slow.

    \b
    Example: m6a-bench reproduce --claims paper.toml --predictor ram-npps
    """
    from bench.reproduction.page import rebuild

    done = rebuild(
        paper,
        claims=claims,
        predictors=predictor or None,
        pages=pages,
        data_dir=data_dir,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
        force=force,
    )
    print(done.files[0].read_text(encoding="utf-8"), end="")
    note(f"Wrote {' and '.join(map(str, done.files))}")
    fail_if(done.failures)
