"""`scan` and `variants`."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from bench.cli import options
from bench.cli.models import ModelChoice, Specificity
from bench.cli.output import Output, output_format, write
from bench.errors import InputError
from bench.files import protect

if TYPE_CHECKING:
    from bench.reference import Reference
    from bench.sites.scanning import Scan
    from bench.text import Source

app = typer.Typer()


@dataclass(frozen=True)
class ReferenceFiles(options.ReferenceFiles):
    """And which of them are wanted."""

    genes: Annotated[
        list[str] | None,
        Option(
            "--gene",
            metavar="NAME",
            help="Only this gene, by its symbol or id. Repeatable.",
            rich_help_panel=options.REFERENCE,
        ),
    ] = None

    @property
    def inputs(self) -> list[Path | None]:
        return [self.transcripts, self.genome, self.gtf]

    def open(self, skip_invalid: bool) -> "Reference":
        from bench.reference import Reference

        transcripts, genome, gtf = map(_source, self.inputs)
        return Reference(transcripts, genome, gtf, self.genes or (), skip_invalid)


@dataclass(frozen=True)
class Calling(ModelChoice):
    """The model, and which sites it scores and calls."""

    specificity: Specificity = 0.9
    all_motifs: Annotated[
        bool, Option("--all-motifs", help="Also score 5-mers that a training class lacks.")
    ] = False
    force: Annotated[bool, Option("--force", help="Use a model below AUC 0.65.")] = False

    def new_scan(self) -> "Scan":
        from bench.sites.model import as_share
        from bench.sites.scanning import Scan

        specificity = as_share(self.specificity)  # a mistake should show before any training
        return Scan(self.open(), specificity, self.all_motifs, self.force)


@app.command()
@options.grouped
def scan(
    files: ReferenceFiles,
    calling: Calling,
    fasta: Annotated[
        Path | None, Argument(metavar="[FASTA]", help="Short for --transcripts; - reads a pipe.")
    ] = None,
    form: Annotated[
        str | None,
        Option("--format", metavar="tsv|csv|bed", show_default="by --output's ending, else tsv"),
    ] = None,
    calls_only: Annotated[bool, Option("--calls-only", help="List only called sites.")] = False,
    output: Output = None,
    plot: Annotated[
        Path | None,
        Option(dir_okay=False, help="Draw one gene's sites, or the metagene profile of many."),
    ] = None,
) -> None:
    """Find and score candidate sites in transcripts, a gene or a genome."""
    from bench.sites.formats import FORMATS, as_text
    from bench.sites.scanning import scan_reference
    from predictors.threads import thread_budget

    if fasta and files.transcripts:
        raise InputError("Give the transcripts once: as FASTA, or with --transcripts.")
    files = replace(files, transcripts=fasta or files.transcripts)
    protect([output, plot], [*files.inputs, *calling.inputs])
    form = output_format(output, FORMATS, form)
    tables = scan_reference(files.open(calling.skip_invalid), calling.new_scan, plot)
    with thread_budget(calling.jobs):
        write(as_text(tables, form, calls_only), output)


@app.command()
@options.grouped
def variants(
    files: ReferenceFiles,
    calling: Calling,
    vcf: Annotated[
        Path | None, Argument(metavar="[VCF]", help="The variants; - reads a pipe.")
    ] = None,
    site: Annotated[
        str | None,
        Option(metavar="TRANSCRIPT:POSITION", help="Try every substitution around this site."),
    ] = None,
    calls_only: Annotated[
        bool, Option("--calls-only", help="List only sites that are called before or after.")
    ] = False,
    output: Output = None,
    plot: Annotated[
        Path | None, Option(dir_okay=False, help="Draw the substitution map of --site.")
    ] = None,
) -> None:
    """Predict which sites a variant removes, creates, weakens or strengthens."""
    from bench.sites.formats import as_text
    from bench.sites.variants import judge_variants
    from predictors.threads import thread_budget

    protect([output, plot], [vcf, *files.inputs, *calling.inputs])
    form = output_format(output)
    reference = files.open(calling.skip_invalid)
    with thread_budget(calling.jobs):
        table = judge_variants(reference, calling.new_scan, _source(vcf), site, plot)
    if calls_only:
        table = table[table["call_ref"] + table["call_alt"] > 0]
    write(as_text([table], form), output)


def _source(path: Path | None) -> "Source | None":
    return sys.stdin.buffer if str(path) == "-" else path
