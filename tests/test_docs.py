"""The sh and python examples of each page run, in order, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bench.report.publishing import read_summary

ROOT = Path(__file__).parents[1]
EXAMPLE = re.compile(
    r"^```(sh|python|toml(?= title=))(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL
)
PAGES = sorted(ROOT.glob("docs/*.md"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text())], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    for language, title, code in EXAMPLE.findall(page.read_text()):
        if title:  # a file that later examples use
            (tmp_path / title).write_text(code)
            continue
        program = ["bash", "-euo", "pipefail"] if language == "sh" else [sys.executable]
        done = subprocess.run(
            [*program, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_the_readmes_tables_are_the_summarys():
    boards = {board["title"]: board for board in read_summary(ROOT / "leaderboards")}
    tables = re.findall(r"^\| AUC \|.*?\n\n", (ROOT / "README.md").read_text(), re.M | re.S)
    assert len(tables) == 2
    for table in tables:
        header, _, *rows = (line.strip("| ").split(" | ") for line in table.strip().splitlines())
        for column, dataset in enumerate(header[1:], 1):
            measured = {row["predictor"]: f"{row['auc']:.3f}" for row in boards[dataset]["rows"]}
            assert {row[0]: row[column] for row in rows} == measured
