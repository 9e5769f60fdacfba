"""`scan`."""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bench.cli import options
from bench.cli.models import ModelChoice, Specificity
from bench.cli.output import Output, output_format, write
from bench.console import note
from bench.files import protect

app = typer.Typer()


@app.command()
@options.grouped
def scan(
    source: Annotated[
        Path, Argument(metavar="FASTA", help="Transcripts, 5' to 3'; - reads a pipe.")
    ],
    choice: ModelChoice,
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
    protect([output], [source, gtf, *choice.inputs])
    transcripts = read_transcripts(sys.stdin if str(source) == "-" else source, choice.skip_invalid)
    first = next(transcripts)  # a wrong file should fail before any training
    scanner = Scan(choice.open(), specificity, gtf, all_motifs, force)
    note(scanner.model.describe(specificity))
    tables = scanner.sites(chain([first], transcripts))
    with thread_budget(choice.jobs):
        write(as_text((t[t["call"] == 1] if calls_only else t for t in tables), form), output)
    for line in scanner.account():
        note(line)
