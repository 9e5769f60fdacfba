"""`build`: a dataset from a site list, with an account of its rows and the audit's verdict."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bench.audit.auditing import problems
from bench.console import note
from bench.data.building.account import account_lines, row_counts
from bench.data.building.choosing import Design, label_candidates, window_table
from bench.data.building.placing import place
from bench.data.building.reading import read_site_list
from bench.data.building.site_lists import MIN_COVERAGE, SiteList, Thresholds
from bench.data.built_in import choose_reference, read_sites_of
from bench.data.cards import card_names
from bench.data.dataset import Dataset
from bench.delimited import to_csv
from bench.errors import InputError
from bench.files import protect, write_text
from bench.reference import Account, Reference
from bench.reference.account import examples
from bench.report.audit import verdict_text
from bench.text import quoted
from predictors.context import CONTEXT_COLUMNS


def build(
    sites: str | Path,
    *,
    transcripts: str | Path | None = None,
    genome: str | Path | None = None,
    gtf: str | Path | None = None,
    negatives: str = "matched",
    length: int = 101,
    min_coverage: int = MIN_COVERAGE,
    min_level: float | None = None,
    test_chromosomes: str | Sequence[str] = (),
    seed: int = 0,
    sheet: str | None = None,
    data_dir: str | Path | None = None,
    output: str | Path | None = None,
) -> pd.DataFrame:
    """A table of labelled windows with their context, which `run`, `audit` and `train` take.

    `sites` is a file, or a built-in dataset whose sites are wanted. `min_level` is a percentage.
    `output` names a CSV file to write. The account and the verdict go to standard error, and the
    table's ``attrs["rows"]`` counts the list's rows by what became of them.
    """
    if output is not None and Path(output).suffix.lower() != ".csv":
        raise InputError(f"the dataset is written as CSV, so {output} must end in .csv")
    protect([output], [sites, transcripts, genome, gtf])
    thresholds = Thresholds(min_coverage, min_level)
    reference = choose_reference(transcripts, genome, gtf, data_dir)
    design = Design(negatives, length, _spelled(test_chromosomes, reference), seed=seed)

    account = Account()
    [placed] = place([_site_list(sites, thresholds, sheet, data_dir)], reference, account)
    candidates = label_candidates([placed])
    table = window_table(candidates, placed, design)
    for line in (*account.lines(), *account_lines(placed, candidates, table)):
        note(line)
    note(_verdict(table))

    table = table.astype(dict.fromkeys(table.filter([*CONTEXT_COLUMNS, "coverage"]), "Int64"))
    if output is not None:
        write_text(Path(output), to_csv(table))
    table.attrs["rows"] = row_counts(placed)
    return table


def _site_list(
    sites: str | Path, thresholds: Thresholds, sheet: str | None, data_dir: str | Path | None
) -> SiteList:
    path, built_in = Path(sites).expanduser(), {name.lower(): name for name in card_names()}
    if not path.is_file() and (name := built_in.get(str(sites).lower())):
        return read_sites_of(name, thresholds, data_dir)
    return read_site_list(path, thresholds, sheet)


def _spelled(chromosomes: str | Sequence[str], reference: Reference) -> list[str]:
    """The chromosomes as the annotation spells them. Commas may separate them."""
    listed = chromosomes if isinstance(chromosomes, str) else ",".join(map(str, chromosomes))
    spelled = []
    for name in listed.replace(",", " ").split():
        known = reference.chromosomes()
        if not (found := known.find(name)):
            advice = f"It has {examples(known.names)}" if known.names else "Give one with --gtf."
            raise InputError(f"there is no chromosome {quoted(name)} in the annotation. {advice}")
        spelled.append(found)
    return spelled


def _verdict(table: pd.DataFrame) -> str:
    dataset = Dataset("it", table if "part" in table else table.assign(part="train"))
    try:
        return verdict_text(problems(dataset))
    except InputError as error:  # too small to split, which is no reason to withhold it
        return f"The dataset could not be audited: {error}"
