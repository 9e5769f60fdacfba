"""The report on a user's claims, and that on the two papers whose methods we rebuilt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bench.console import note
from bench.data.splits import Split
from bench.delimited import to_csv
from bench.errors import InputError, choose
from bench.files import protect, slug, write_text
from bench.report.document import Block, Heading, Notes, Paragraph, markdown
from bench.reproduction import evidence, m6age_paper, ram_esvm_paper
from bench.reproduction.arithmetic import IMPOSSIBLE
from bench.reproduction.claims import PUBLISHED, Claim, read_claims
from bench.reproduction.runs import Planner
from bench.reproduction.verdicts import Judgement, figure_rows, runs_for
from bench.running.lineup import default_predictors, entrants, practical
from bench.running.runner import PredictorError
from predictors.registry import REGISTRY

PAPERS = {"m6age": m6age_paper, "ram-esvm": ram_esvm_paper}
PAPERS_METHOD = (
    "A figure that a paper gives in words is taken as rounded to the nearest five points. The "
    "graph's share of m6AGE's features describes the model and not its predictions, so it is "
    "judged among the conclusions, and is not part of a claim.",
    "A conclusion that one method beats others is supported if the paired 95% interval of every "
    "gap, corrected for the number of rivals, lies above zero.",
)


@dataclass(frozen=True)
class Reproduction:
    files: list[Path]  # the page comes first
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
    claims: str | Path | None = None,
    predictors: str | Sequence[str] | None = None,
    pages: str | Path | None = None,
    data_dir: str | Path | None = None,
    out: str | Path = "results",
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> Reproduction:
    """Judge quoted figures, reusing the fits that are stored in `out`.

    Parameters
    ----------
    papers
        "m6age", "ram-esvm" or, by default, both.
    claims
        A TOML file of any paper's figures, to judge in their place.
    predictors
        The built-in predictors that `claims` are compared with; by default, all default ones.
    pages
        The folder for the report; by default "leaderboards", or `out` with `claims`.
    """
    planner = Planner(data_dir, Path(out), jobs, scheduler, force)
    folder = Path(pages or ("leaderboards" if claims is None else out)).expanduser()
    if claims is None:
        if predictors:
            raise InputError("--predictor chooses the baselines for --claims, and needs it")
        return _on_papers(_listed(papers or list(PAPERS)), planner, folder)
    if papers:
        raise InputError("give either --paper or --claims")
    return _on_claims(Path(claims).expanduser(), predictors, planner, folder)


def _baselines(
    predictors: str | Sequence[str] | None, claims: list[Claim]
) -> dict[Split, list[str]]:
    """The names of those to run on each of the claims' splits."""
    names = default_predictors() if predictors is None else _listed(predictors)
    asked = entrants([choose(name, REGISTRY, "predictor") for name in names])
    return {
        split: [one.name for one in (practical(asked, split) if predictors is None else asked)]
        for split in dict.fromkeys(claim.split for claim in claims)
    }


def _on_claims(
    path: Path, predictors: str | Sequence[str] | None, planner: Planner, pages: Path
) -> Reproduction:
    claims = read_claims(path, planner)
    baselines = _baselines(predictors, claims)
    page, table = (pages / f"claims-{slug(path.stem)}{ending}" for ending in (".md", ".csv"))
    protect([page, table], [path, *(file for one in claims for file in one.split.dataset.files)])
    pages.mkdir(parents=True, exist_ok=True)  # a folder that cannot be made fails before the fits
    for claim in claims:  # this takes no time, and the fits may take long
        note(f"{claim.title}: the arithmetic is {claim.arithmetic.verdict}.")
    runs = [run for one in claims for run in runs_for(one, baselines[one.split], whole_set=True)]
    measured = planner.measure(runs)

    judgements = [Judgement(claim, measured, baselines[claim.split]) for claim in claims]
    blocks: list[Block] = [
        Heading(f"The claims in {path.name}", 1),
        Paragraph(evidence.tally(judgements)),
        evidence.claim_table(judgements),
        *(block for one in judgements for block in evidence.section(one)),
        Heading("How to read this"),
        Notes([*evidence.METHOD, *measured.failures]),
    ]
    verdicts = figure_rows(judgements)
    write_text(page, markdown(blocks))
    write_text(table, to_csv(verdicts))
    return Reproduction([page, table], verdicts, measured.failures)


def _on_papers(listed: list[str], planner: Planner, pages: Path) -> Reproduction:
    names = sorted({choose(name, PAPERS, "paper") for name in listed})
    claims = {PAPERS[n]: read_claims(PUBLISHED, planner, PAPERS[n].DATASETS) for n in names}
    runs = [run for paper in claims for run in paper.runs()]
    runs += [run for own in claims.values() for claim in own for run in runs_for(claim)]
    measured = planner.measure(runs)

    judgements: list[Judgement] = []
    sections: list[Block] = []
    for paper, own in claims.items():
        judged = [Judgement(claim, measured, paper.METHODS) for claim in own]
        judgements += judged
        sections += [Heading(paper.TITLE), *_verdict_blocks(judged)]
        sections += [Heading("The paper's conclusions", 3), Notes(paper.conclusions(measured, own))]
        sections += paper.sections(measured, own)
        for drawing in paper.drawings(measured):
            drawing.save(pages)
    opening: list[Block] = [
        Heading("The papers, reproduced", 1),
        Paragraph(evidence.tally(judgements)),
        Notes([*evidence.METHOD, *PAPERS_METHOD]),
    ]
    # One paper's report must not replace that of both.
    page = pages / ("reproduction.md" if len(names) > 1 else f"reproduction-{names[0]}.md")
    write_text(page, markdown(opening + sections))
    return Reproduction([page], figure_rows(judgements), measured.failures)


def _verdict_blocks(judged: list[Judgement]) -> list[Block]:
    impossible = [
        f"{one.claim.title}: {one.claim.arithmetic.reason}"
        for one in judged
        if one.claim.arithmetic.verdict == IMPOSSIBLE
    ]
    blocks: list[Block] = [Heading("Claims", 3), evidence.claim_table(judged)]
    if impossible:
        blocks.append(Notes(impossible))
    return [*blocks, Heading("Quoted figures", 3), evidence.figure_table(judged)]


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
