"""The command line. Commands are thin, and import their work only when they run."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from bench import __version__
from bench.cli import benchmark, building, data, models, reproduction, sites, study, web
from bench.cli.options import EachOnce
from bench.console import note
from bench.errors import InputError

app = typer.Typer(
    help="Reproduce, compare and use predictors of m6A sites in RNA.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
for commands in (
    benchmark.app,
    study.app,
    reproduction.app,
    data.app,
    building.app,
    models.app,
    sites.app,
    web.app,
):
    for command in commands.registered_commands:
        command.cls = EachOnce
    app.add_typer(commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"m6a-bench {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Imports and annotations make many lasting objects. Searching them slows a scan by a fifth.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # as in our files, whatever the locale is
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except (InputError, OSError) as error:
        note(f"error: {error}")
        sys.exit(2)
