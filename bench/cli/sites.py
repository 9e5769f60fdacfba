"""`scan` and `variants`."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bench.cli import options
from bench.cli.models import ModelChoice
from bench.cli.output import Output, output_format, write
from bench.errors import InputError
from bench.files import protect

if TYPE_CHECKING:
    from bench.reference import Reference
    from bench.sites.scanning import Scan
    from bench.text import Source


@dataclass(frozen=True)
class ReferenceFiles(options.ReferenceFiles):
    """Where the transcripts come from, and which of them are wanted."""

    genes: Annotated[
        list[str] | None,
        options.reference_option(
            "--gene",
            metavar="NAME",
            help="Use only the gene of this symbol or id. May be repeated.",
        ),
    ] = None

    @property
    def inputs(self) -> list[Path | None]:
        return [self.transcripts, self.genome, self.gtf]

    def open(self, choice: ModelChoice) -> "Reference":
        from bench.sites.scanning import open_reference

        if not (self.transcripts or self.genome):
            raise InputError(
                "Name the transcripts with --transcripts: a FASTA file, or the built-in "
                "human-refseq or arabidopsis-cdna. Or give --genome with --gtf."
            )
        transcripts, genome, gtf = map(_source, self.inputs)
        genes = self.genes or ()
        return open_reference(transcripts, genome, gtf, genes, choice.skip_invalid, choice.data_dir)


@dataclass(frozen=True)
class Calling(ModelChoice):
    """The model of a scan, which must be good enough for one."""

    force: Annotated[
        bool,
        options.model_option(
            "--force", help="Use a model even if it is little better than chance."
        ),
    ] = False

    def new_scan(self) -> "Scan":
        from bench.sites.model import as_share
        from bench.sites.scanning import Scan

        specificity = as_share(self.specificity)  # a mistake should show before any training
        return Scan(self.open(), specificity, self.all_motifs, self.force)


def scan(
    files: ReferenceFiles,
    calling: Calling,
    fasta: Annotated[
        Path | None,
        Argument(metavar="FASTA", help="The same as --transcripts. Write - to read a pipe."),
    ] = None,
    form: Annotated[
        str | None,
        Option(
            "--format",
            metavar="tsv|csv|bed",
            help="The table's format.",
            show_default="by --output's ending, else tsv",
        ),
    ] = None,
    calls_only: Annotated[
        bool, Option("--calls-only", help="List only the sites that are called.")
    ] = False,
    output: Output = None,
    plot: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            dir_okay=False,
            help="Draw one gene's sites as PNG, PDF or SVG. For many genes, draw where the calls "
            "lie along an average mRNA.",
        ),
    ] = None,
) -> None:
    """Find likely m6A sites in transcripts, a gene or a genome.

    Choose the model with --species or --model. The options under Labelled data and Predictors
    are only for training another one on first use.

    \b
    Example: m6a-bench scan transcripts.fa --species human --output sites.tsv
    """
    from bench.sites.formats import FORMATS, as_text
    from bench.sites.scanning import scan_reference
    from predictors.threads import thread_budget

    if fasta and files.transcripts:
        raise InputError("Give the transcripts once: as FASTA, or with --transcripts.")
    files = replace(files, transcripts=fasta or files.transcripts)
    protect([output, plot], [*files.inputs, *calling.inputs])
    form = output_format(output, FORMATS, form)
    tables = scan_reference(files.open(calling), calling.new_scan, plot)
    with thread_budget(calling.jobs):
        write(as_text(tables, form, calls_only), output)


def variants(
    files: ReferenceFiles,
    calling: Calling,
    vcf: Annotated[
        Path | None, Argument(metavar="VCF", help="The file of variants. Write - to read a pipe.")
    ] = None,
    site: Annotated[
        str | None,
        Option(
            metavar="TRANSCRIPT:POSITION",
            help="Try every change of one base around this site, in place of a VCF.",
        ),
    ] = None,
    calls_only: Annotated[
        bool, Option("--calls-only", help="List only the sites that are called before or after.")
    ] = False,
    output: Output = None,
    plot: Annotated[
        Path | None,
        Option(
            metavar="FILE", dir_okay=False, help="Draw the changes of --site as PNG, PDF or SVG."
        ),
    ] = None,
) -> None:
    """Predict what genetic variants do to m6A sites.

    It needs a VCF file or --site, and the transcripts and the model as scan takes them.

    \b
    Example: m6a-bench variants a.vcf --genome g.fa --gtf g.gtf --species human
    """
    from bench.sites.formats import as_text
    from bench.sites.variants import judge_variants
    from predictors.threads import thread_budget

    protect([output, plot], [vcf, *files.inputs, *calling.inputs])
    form = output_format(output)
    reference = files.open(calling)
    with thread_budget(calling.jobs):
        table = judge_variants(reference, calling.new_scan, _source(vcf), site, plot)
    if calls_only:
        table = table[table["call_ref"] + table["call_alt"] > 0]
    write(as_text([table], form), output)


def _source(path: Path | None) -> "Source | None":
    return sys.stdin.buffer if str(path) == "-" else path
