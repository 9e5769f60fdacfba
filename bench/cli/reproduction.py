"""`reproduce`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bench.cli import options
from bench.cli.benchmark import Force, fail_if
from bench.console import note

app = typer.Typer()


@app.command()
def reproduce(
    paper: Annotated[
        list[str] | None, Option(metavar="m6age|ram-esvm", help="Repeatable.", show_default="both")
    ] = None,
    claims: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Judge any paper's figures instead.")
    ] = None,
    predictor: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A built-in predictor to compare the --claims with. Repeatable.",
            show_default="all default ones",
        ),
    ] = None,
    pages: Annotated[
        Path | None,
        Option(
            help="The folder for the report.",
            show_default="leaderboards; --out with --claims",
            file_okay=False,
        ),
    ] = None,
    data_dir: options.DataDir = None,
    out: options.Out = Path("results"),
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    force: Force = False,
) -> None:
    """Check a paper's figures, or rebuild the tables of the m6AGE and RAM-ESVM papers."""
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
