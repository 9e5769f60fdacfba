"""`build`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bench.cli import options
from bench.cli.output import Output, output_format, write
from bench.files import protect

app = typer.Typer()

SITES = "What counts as a site"
DATASET = "The dataset"


@dataclass(frozen=True)
class Rules:
    min_coverage: Annotated[
        int, Option(metavar="READS", help="Rows with fewer are not used.", rich_help_panel=SITES)
    ] = 20
    min_level: Annotated[
        float | None,
        Option(
            metavar="PERCENT",
            help="The least methylation level of a site.",
            show_default="10 where the list gives coverage",
            rich_help_panel=SITES,
        ),
    ] = None
    negatives: Annotated[
        str,
        Option(
            metavar="matched|all",
            help="One for each site, with its transcript and 5-mer, or every other candidate.",
            rich_help_panel=DATASET,
        ),
    ] = "matched"
    length: Annotated[int, Option(help="Of a window, in nt.", rich_help_panel=DATASET)] = 101
    test_chromosomes: Annotated[
        str,
        Option(
            metavar="NAME,NAME",
            help="Their genes form the test part.",
            show_default="no test part",
            rich_help_panel=DATASET,
        ),
    ] = ""
    seed: Annotated[
        int, Option(min=0, help="Seeds the draw of matched negatives.", rich_help_panel=DATASET)
    ] = 0


@app.command()
@options.grouped
def build(
    sites: Annotated[
        Path,
        Argument(help="BED, bedMethyl, m6anet's result, a table of positions, or windows."),
    ],
    reference: options.ReferenceFiles,
    rules: Rules,
    sheet: options.Sheet = None,
    data_dir: options.DataDir = None,
    output: Output = None,
) -> None:
    """Make a dataset from a list of m6A sites, with negatives from the same transcripts."""
    from bench import building
    from bench.delimited import csv_parts

    separator = {"csv": ",", "tsv": "\t"}[output_format(output, ("csv", "tsv"))]
    protect([output], [sites, *vars(reference).values()])
    table = building.build(sites, **vars(reference), **vars(rules), sheet=sheet, data_dir=data_dir)
    write(csv_parts(table, separator), output)
