"""What the variants of a VCF file, or all substitutions around one site, do to a model's calls."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from bench.console import note
from bench.errors import InputError
from bench.files import protect
from bench.reference import Account, Reference, Transcript, TranscriptNames
from bench.reference.account import examples
from bench.sites.choosing import load_model
from bench.sites.edits import LONGEST_CHANGE, Editor, Fate
from bench.sites.effects import effect_table
from bench.sites.model import DEFAULT_SPECIFICITY, Model
from bench.sites.scanning import Scan, open_reference
from bench.sites.site_map import map_named_site
from bench.sites.vcf import Variant, read_vcf
from bench.text import Source, counted, quoted

# A VCF is taken to be of another assembly if both that many and that share of REFs are wrong.
MANY_WRONG, SHARE_WRONG = 5, 0.1
# A variant with several fates is counted under the first.
NOT_JUDGED = {
    Fate.WRONG_REF: "whose REF disagrees with the reference (a genome's plus strand)",
    Fate.EXON_EDGE: "at a splice site or across the end of an exon",
    Fate.CODON: "in a start or stop codon",
    Fate.STRUCTURAL: f"structural (longer than {LONGEST_CHANGE} nt, or not written as bases)",
    Fate.UNCERTAIN: "whose ALT has an uncertain base",
    Fate.NO_CHROMOSOME: "on a chromosome that the reference lacks",
}


def variants(
    model: Model | str | Path,
    vcf: Source | None = None,
    *,
    site: str | None = None,
    transcripts: Source | None = None,
    genome: str | Path | None = None,
    gtf: str | Path | None = None,
    genes: str | Sequence[str] = (),
    specificity: float = DEFAULT_SPECIFICITY,
    all_motifs: bool = False,
    force: bool = False,
    skip_invalid: bool = False,
    plot: str | Path | None = None,
    data_dir: str | Path | None = None,
) -> pd.DataFrame:
    """A row for each variant and each site whose window it changes.

    With `site`, as "TRANSCRIPT:POSITION", the variants are all substitutions around that site,
    and `plot` draws their map.
    """
    protect([plot], [model, vcf, transcripts, genome, gtf])
    reference = open_reference(transcripts, genome, gtf, genes, skip_invalid, data_dir)
    return judge_variants(
        reference, lambda: Scan(load_model(model), specificity, all_motifs, force), vcf, site, plot
    )


def judge_variants(
    reference: Reference,
    new_scan: Callable[[], Scan],
    vcf: Source | None,
    site: str | None,
    plot: str | Path | None,
) -> pd.DataFrame:
    if vcf is not None and site is None:
        if plot:
            raise InputError("--plot draws the substitution map of one site, so it needs --site.")
        table = _judge_vcf(reference, new_scan, read_vcf(vcf))
    elif site is not None and vcf is None:
        table = map_named_site(reference, new_scan, site, plot)
    else:
        raise InputError("Give either a VCF file or --site TRANSCRIPT:POSITION.")
    note(
        "These effects are the model's predictions. They have not been checked against experiments."
    )
    return table


def _judge_vcf(
    reference: Reference, new_scan: Callable[[], Scan], given: list[Variant]
) -> pd.DataFrame:
    reading = Account()
    editor, transcripts = _matched(reference, reading, given)
    scanner = new_scan()
    table = effect_table(scanner, editor, transcripts)
    _check_assembly(editor)
    for line in (*scanner.statement(), *_account(editor, table), *reading.lines()):
        note(line)
    return table.reset_index(drop=True)


def _matched(
    reference: Reference, reading: Account, given: list[Variant]
) -> tuple[Editor, Iterable[Transcript]]:
    """CHROM names a chromosome of the annotation or, if there is none, a transcript."""
    transcripts: Iterable[Transcript] = reference.read(reading)
    if reference.annotation is not None:
        chromosomes = reference.chromosomes()
        known, editor, hint = list(chromosomes.names), Editor(given, chromosomes.find), ""
        transcripts = (transcript for transcript in transcripts if transcript.placement)
    else:
        transcripts = list(transcripts)
        known = [transcript.name for transcript in transcripts]
        editor = Editor(given, partial(_transcript_named, known, TranscriptNames(known)))
        hint = " If the variants lie on a genome, give its annotation with --gtf."
    if len(editor.fates[Fate.NO_CHROMOSOME]) == len(given):
        own = examples(dict.fromkeys(variant.chromosome for variant in given))
        raise InputError(
            f"No CHROM of the VCF ({own}) is a name in the reference ({examples(known)}).{hint}"
        )
    return editor, transcripts


def _transcript_named(known: list[str], names: TranscriptNames, name: str) -> str | None:
    matches = [known[index] for index in names.find(name)]
    if len(matches) > 1:
        raise InputError(
            f"The VCF's CHROM {quoted(name)} could be any of {examples(matches)}. Write the "
            "transcript's whole name."
        )
    return matches[0] if matches else None


def _check_assembly(editor: Editor) -> None:
    right = editor.fates[Fate.EDITED]
    wrong = editor.fates[Fate.WRONG_REF] - right
    checked = len(wrong) + len(right)
    if len(wrong) >= MANY_WRONG and len(wrong) > SHARE_WRONG * checked:
        first = editor.variants[min(wrong)]
        raise InputError(
            f"REF disagrees with the reference for {len(wrong):,} of the {checked:,} variants in "
            f"exons, first at {first.chromosome}:{first.genome_position}. The VCF probably belongs "
            "to another assembly of the genome."
        )


def _account(editor: Editor, table: pd.DataFrame) -> list[str]:
    touching = set(table.index)
    rest = set(range(len(editor.variants))) - touching
    reasons = []
    for fate, reason in NOT_JUDGED.items():
        if numbers := rest & editor.fates[fate]:
            reasons.append(f"{len(numbers):,} {reason}")
            rest -= numbers
    effects = table["effect"].value_counts()
    lines = [
        f"The VCF has {counted(len(editor.variants), 'variant')}: {len(touching):,} within a "
        f"candidate's window, and {len(rest):,} outside every window. They remove "
        f"{counted(effects.get('lost', 0), 'call')} and add {effects.get('gained', 0):,}."
    ]
    if reasons:
        lines.append(f"These variants were not judged: {'; '.join(reasons)}.")
    if partly := touching & set().union(*(editor.fates[fate] for fate in NOT_JUDGED)):
        lines.append(
            f"For {counted(len(partly), 'variant')}, only some transcripts could be judged."
        )
    return lines
