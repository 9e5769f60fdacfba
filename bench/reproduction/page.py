"""The reproduction report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bench.errors import choose
from bench.files import write_text
from bench.report.document import Block, Heading, Notes, Paragraph, markdown
from bench.reproduction import m6age_paper, ram_esvm_paper
from bench.reproduction.quoted import REPRODUCED, controls_for, verdicts
from bench.reproduction.runs import measure
from bench.reproduction.tables import verdict_table
from bench.running.runner import PredictorError

PAPERS = {"m6age": m6age_paper, "ram-esvm": ram_esvm_paper}
METHOD = (
    "Quoted figures are the papers'; all others are our runs at seed 0. A figure is reproduced if "
    "ours lies within the tolerance on either side. A control or a whole-set fit reaches it if it "
    "is no more than the tolerance below. A claim is supported if the paired 95% interval of every "
    "gap, corrected for the number of rivals, lies above zero."
)


@dataclass(frozen=True)
class Reproduction:
    page: Path
    verdicts: pd.DataFrame
    failures: list[str]


def reproduce(papers: str | Sequence[str] | None = None, **options: Any) -> pd.DataFrame:
    """Write the report, and return a row for each quoted figure. See `rebuild` for the options."""
    done = rebuild(papers, **options)
    if done.failures:
        raise PredictorError("\n".join(done.failures))
    return done.verdicts


def rebuild(
    papers: str | Sequence[str] | None = None,
    *,
    pages: str | Path = "leaderboards",
    data_dir: str | Path | None = None,
    out: str | Path = "results",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Reproduction:
    """Run what `papers` ("m6age", "ram-esvm" or both) need, reusing the fits stored in `out`."""
    listed = [papers] if isinstance(papers, str) else papers or PAPERS
    names = sorted({choose(name, PAPERS, "paper") for name in listed})
    chosen = [PAPERS[name] for name in names]
    quoted = [quote for paper in chosen for quote in paper.quoted()]
    runs = [run for paper in chosen for run in paper.runs()]
    runs += [run for quote in quoted for run in (quote.run, *controls_for(quote.run))]
    measured = measure(runs, out, data_dir, jobs, scheduler)

    judged = verdicts(quoted, measured)
    blocks: list[Block] = [
        Heading("The papers, reproduced", 1),
        Paragraph(_tally(judged)),
        Paragraph(METHOD),
    ]
    for paper in chosen:
        blocks += [Heading(paper.TITLE), Heading("Claims", 3), Notes(paper.claims(measured))]
        blocks += [Heading("Quoted figures", 3), verdict_table(verdicts(paper.quoted(), measured))]
        blocks += paper.sections(measured)
        for drawing in paper.drawings(measured):
            drawing.save(Path(pages))
    # One paper's report must not replace that of both.
    page = Path(pages, "reproduction.md" if len(names) > 1 else f"reproduction-{names[0]}.md")
    write_text(page, markdown(blocks))
    return Reproduction(page, judged, measured.failures)


def _tally(judged: pd.DataFrame) -> str:
    counts = "; ".join(f"{n} {verdict}" for verdict, n in judged["verdict"].value_counts().items())
    shared = ((judged["verdict"] == REPRODUCED) & (judged["control"] != "")).sum()
    return (
        f"Of {len(judged)} quoted figures: {counts}. A control that knows only the central 5-mer "
        f"or the base composition also reaches {shared} of the reproduced ones."
    )
