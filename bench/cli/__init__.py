"""The command line. Commands are thin, and import their work only when they run."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from bench import __version__
from bench.cli import benchmark, building, data, models, papers, sites, web
from bench.cli.command import Command, grouped
from bench.console import note
from bench.errors import InputError

COMMANDS: dict[str, Callable[..., None]] = {
    "run": benchmark.run,
    "leaderboard": benchmark.leaderboard,
    "export": benchmark.export,
    "study": papers.study,
    "reproduce": papers.reproduce,
    "list": data.list_all,
    "download": data.download,
    "audit": data.audit,
    "build": building.build,
    "train": models.train,
    "predict": models.predict,
    "scan": sites.scan,
    "variants": sites.variants,
    "serve": web.serve,
}

app = typer.Typer(
    help="Reproduce, compare and use predictors of m6A sites in RNA.",
    epilog="Add --help to a command to see its options.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
for name, function in COMMANDS.items():
    app.command(name, cls=Command)(grouped(function))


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
    # Idle BLAS threads would spin for 2²⁸ cycles in each process, while others wait for a core.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    if isinstance(sys.stdout, io.TextIOWrapper):  # as in our files, whatever the locale is
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except (InputError, OSError) as error:
        note(f"error: {error}")
        sys.exit(2)
