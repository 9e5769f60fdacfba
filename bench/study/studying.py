"""`study`: check the whole file, run what the store lacks, and write the page and its tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bench.delimited import to_csv
from bench.errors import InputError
from bench.files import protect, write_text
from bench.report import document, latex
from bench.report.document import Heading, Link, Notes, Paragraph
from bench.running.runner import PredictorError
from bench.running.store import Store
from bench.study.comparison import Comparison
from bench.study.learning_curve import LearningCurve
from bench.study.measuring import measure
from bench.study.methods import methods
from bench.study.plan import Plan
from bench.study.section import FIGURES, Report, Section
from bench.study.substitutions import Substitutions
from bench.study.transfer import Transfer

SECTIONS: tuple[type[Section], ...] = (Comparison, Transfer, LearningCurve, Substitutions)
PAGE, LATEX = "study.md", "study.tex"
FOR_PAPERS = (".pdf", ".svg")  # beside the PNG that the page shows


@dataclass(frozen=True)
class Study:
    page: Path
    results: pd.DataFrame  # a row for each dataset, predictor and seed
    failures: list[str]


def study(file: str | Path, **options: Any) -> pd.DataFrame:
    """Run the study in a TOML file; one row for each dataset, predictor and seed.

    See `conduct` for the options. Raises `PredictorError`, after the others have finished and the
    page is written, if a predictor fails.
    """
    done = conduct(file, **options)
    if done.failures:
        raise PredictorError("\n".join(done.failures))
    return done.results


def conduct(
    file: str | Path,
    *,
    out: str | Path = "results",
    pages: str | Path | None = None,
    data_dir: str | Path | None = None,
    device: str = "cpu",
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
) -> Study:
    """Fits are stored under `out`, as `run` stores them. The rest goes to `pages`, or to `out`."""
    plan = Plan(Path(file).expanduser(), data_dir, device)
    sections = [kind(plan) for kind in SECTIONS if kind.key is None or kind.key in plan.table]
    store, folder = Store(out), Path(pages or out).expanduser()
    _protect(plan, sections, folder)
    for place in (store.out, folder):
        place.mkdir(parents=True, exist_ok=True)

    rows, failures = measure(sections, store, resume, jobs=jobs, scheduler=scheduler)
    tables = {section: pd.DataFrame(own) for section, own in zip(sections, rows, strict=True)}
    report = _report(plan, tables, failures)
    files = {
        section.csv: table.drop(columns="curves", errors="ignore")
        for section, table in tables.items()
    }
    _write(report, files, folder)
    return Study(folder / PAGE, files[Comparison.csv], failures)


def _protect(plan: Plan, sections: Sequence[Section], folder: Path) -> None:
    inputs = [plan.file, *(file for dataset in plan.datasets for file in dataset.files)]
    inputs += [file for run in sections[0].runs for file in run.trial.inputs if file]
    outputs = [folder / name for name in (PAGE, LATEX, *(section.csv for section in sections))]
    protect([*outputs, *_own_files(folder)], inputs)
    if foreign := sorted({file for file in outputs if file.exists()} - _own_files(folder)):
        raise InputError(
            f"{foreign[0]} was not written by a study, and would be replaced. Move it, or choose "
            "another folder."
        )


def _report(plan: Plan, tables: dict[Section, pd.DataFrame], failures: list[str]) -> Report:
    whole = Report([Heading(plan.title, 1)])
    if failures:
        whole.blocks += [Paragraph("This study is incomplete:"), Notes(failures)]
    for section, table in tables.items():
        if not table.empty:
            whole += section.report(table)
    whole.blocks += [Heading("Methods"), *map(Paragraph, methods(plan, list(tables)))]
    whole.blocks += [Link(section.csv, f"Download {section.csv}") for section in tables]
    return whole


def _write(report: Report, tables: dict[str, pd.DataFrame], folder: Path) -> None:
    earlier = _own_files(folder)
    write_text(folder / PAGE, document.markdown(report.blocks))  # first, as it vouches for the rest
    for name, table in tables.items():
        write_text(folder / name, to_csv(table.round(6)))
    for drawing in report.drawings:
        drawing.save(folder, also=FOR_PAPERS)
    write_text(folder / LATEX, latex.document(report.blocks))
    for outdated in earlier - _own_files(folder):
        outdated.unlink(missing_ok=True)


def _own_files(folder: Path) -> set[Path]:
    """The files of an earlier study in `folder`, which its page links to."""
    page = (folder / PAGE).read_text("utf-8", "replace") if (folder / PAGE).is_file() else ""
    if f"]({Comparison.csv})" not in page:
        return set()
    tables = {folder / kind.csv for kind in SECTIONS if f"]({kind.csv})" in page}
    stems = re.findall(rf"\]\(({FIGURES}/[\w-]+)\.png\)", page)
    figures = {folder / f"{stem}{end}" for stem in stems for end in (".png", *FOR_PAPERS)}
    return {folder / PAGE, folder / LATEX, *tables, *figures}
