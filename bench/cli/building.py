"""`build`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bench.cli import options
from bench.cli.output import Output, output_format, write
from bench.files import protect


@dataclass(frozen=True)
class Rules:
    """Which rows of the list are sites, and how the dataset is made from them."""

    min_coverage: Annotated[
        int, Option(metavar="READS", help="Leave out positions with fewer reads than this.")
    ] = 20
    min_level: Annotated[
        float | None,
        Option(
            metavar="PERCENT",
            help="A site needs at least this share of methylated reads.",
            show_default="10 if the list gives coverage",
        ),
    ] = None
    negatives: Annotated[
        str,
        Option(
            metavar="matched|all",
            help="matched gives each site one non-site with the same transcript and five central "
            "bases. all takes every non-site, as a model for scanning needs.",
        ),
    ] = "matched"
    length: Annotated[int, Option(metavar="NT", help="The length of each window.")] = 101
    test_chromosomes: Annotated[
        str,
        Option(
            metavar="NAME,NAME",
            help="Keep the genes of these chromosomes for testing.",
            show_default="no test part",
        ),
    ] = ""
    seed: Annotated[
        int, Option(metavar="N", min=0, help="Fixes the random draw of matched non-sites.")
    ] = 0


def build(
    sites: Annotated[
        Path,
        Argument(
            metavar="SITES",
            help="A BED or bedMethyl file, m6anet's result, a table of positions, or windows.",
        ),
    ],
    reference: options.ReferenceFiles,
    rules: Rules,
    sheet: options.Sheet = None,
    data_dir: options.DataDir = None,
    output: Output = None,
) -> None:
    """Make a dataset from a list of m6A sites.

    The non-sites come from the same transcripts as the sites.

    \b
    Example: m6a-bench build sites.bed --genome hg38.fa --gtf genes.gtf
    """
    from bench import building
    from bench.delimited import csv_parts

    separator = {"csv": ",", "tsv": "\t"}[output_format(output, ("csv", "tsv"))]
    protect([output], [sites, *vars(reference).values()])
    table = building.build(sites, **vars(reference), **vars(rules), sheet=sheet, data_dir=data_dir)
    write(csv_parts(table, separator), output)
