"""`study`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bench.cli import options
from bench.cli.benchmark import fail_if
from bench.console import note

app = typer.Typer()


@app.command()
def study(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="What to compare, and on what.")],
    out: options.Out = Path("results"),
    pages: Annotated[
        Path | None,
        Option(help="The folder for the page, tables and figures.", show_default="--out"),
    ] = None,
    data_dir: options.DataDir = None,
    device: options.Device = "cpu",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    resume: options.Resume = False,
) -> None:
    """Run a whole paper's comparison from one file, and write its tables and figures."""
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
