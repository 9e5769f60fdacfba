import csv
import json
import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from sklearn.metrics import roc_auc_score

import bench
from bench.data.demo import simulate
from bench.data.splits import split
from bench.files import slug
from bench.report import document
from bench.report.comparison import compare
from bench.report.document import Notes, Paragraph, Table
from bench.report.leaderboard import mean_rank_table
from bench.report.publishing import outdated, publish
from bench.report.verdict import verdict
from bench.running.store import Result, Store
from bench.running.trials import Course

HOSTILE = "=a|b <script>x</script> 5%_$ ../../up"
DATA = replace(simulate(800, 11, test=0.5), name="mine", simulated=False)


def results(skills, dataset=DATA):
    course = Course(dataset, split(dataset))
    found = []
    for seed, (name, skill) in enumerate(skills.items()):
        tested = course.tested
        score = skill * (tested["label"] - 0.5) + np.random.default_rng(seed).normal(
            size=len(tested)
        )
        found.append(
            Result(course.description, name, {}, tested.assign(score=score, call=1 * (score > 0)))
        )
    return found


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = set(), []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += [data] * bool(data.strip())


@given(st.text("ab1 .-+=|<>&*_`[]()!#\\~:/", min_size=1).filter(str.strip))
@example(HOSTILE)
@example("1. [a](b) &amp;")
def test_text_stays_text_in_markdown(text):
    blocks = [Paragraph(f"{text} end"), Notes([f"{text} end"]), Table([text, "x"], [["y", text]])]
    page = Parsed(MarkdownIt().enable(["table", "strikethrough"]).render(document.markdown(blocks)))
    plain = " ".join(text.split())
    assert page.text == [f"{plain} end"] * 2 + [plain, "x", "y", plain]
    assert page.tags == {"p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}


@given(st.text(), st.text())
def test_file_names_are_harmless_and_distinct(first, second):
    assert re.fullmatch(r"\w[\w-]*", slug(first), re.ASCII)
    assert (slug(first) == slug(second)) == (first == second)


def test_hostile_names_stay_text_and_inside_the_folder(tmp_path):
    out = tmp_path / "a" / "b" / "out"
    dataset = replace(DATA, name=HOSTILE, windows=DATA.windows.assign(id="=" + DATA.windows["id"]))
    Store(out).keep(*results({HOSTILE: 1}, dataset))
    publish(Store(out), out)
    assert all(file.is_relative_to(out) for file in tmp_path.rglob("*") if file.is_file())
    page = Parsed((out / "leaderboard.html").read_text())
    assert HOSTILE in page.text and "script" not in page.tags
    latex = (out / "leaderboard.tex").read_text()
    assert r"=a\textbar{}b \textless{}script\textgreater{}x" in latex and r"5\%\_\$" in latex
    for file in out.rglob("*.csv"):
        cells = [cell for row in csv.reader(file.read_text().splitlines()) for cell in row]
        assert any(c.startswith("'=") for c in cells) and not any(c.startswith("=") for c in cells)


@pytest.mark.parametrize(
    ("skills", "words"),
    [
        (
            {"a": 1.1, "control-motif": 1},
            "is not distinguishable from it. No predictor beats the 5-mer",
        ),
        (
            {"a": 3, "b": 1.5, "control-motif": 0},
            "ahead of every other entry. Every predictor beats",
        ),
        (
            {"a": 3, "b": 1, "control-motif": 0, "control-composition": 1},
            "Only a beats the composition",
        ),
    ],
)
def test_the_verdict_follows_the_results(skills, words):
    assert words in verdict(compare(results(skills)))


def test_gaps_widen_with_the_number_of_pairs():
    def width(skills):
        row = next(row for row in compare(results(skills))["rows"] if row["predictor"] == "b")
        return row["leader_gap_high"] - row["leader_gap_low"]

    two = {"a": 2, "b": 1}
    assert width(two | {"c": 0, "d": 0, "e": 0}) / width(two) == pytest.approx(
        2.807 / 1.960, rel=1e-3
    )


def test_an_incomplete_row_has_no_mean_rank():
    skills = [{"a": 2, "b": 1, "c": 3}, {"a": 2, "b": 0}, {"a": 0, "b": 2}]
    boards = [compare(results(one)) | {"title": str(i)} for i, one in enumerate(skills)]
    assert [row[:2] for row in mean_rank_table(boards).rows] == [
        ["a", "1.33"],
        ["b", "1.67"],
        ["c", "–"],
    ]


def test_check_notices_edits_to_pages_and_to_the_summary(command):
    for result in results({"a": 2, "b": 1}):
        Store(Path("results")).keep(result)
    folder = Path("leaderboards")
    assert command("leaderboard", "--pages", folder, "--format", "csv")[1].startswith(
        "dataset,predictor"
    )
    assert command("leaderboard", "--check")[0] == 0
    (folder / "dataset-mine.md").write_text("We win.")
    status, _, err = command("leaderboard", "--check")
    assert status == 1 and "dataset-mine.md" in err

    summary = json.loads((folder / "summary.json").read_text())
    summary["boards"][0]["rows"][0]["auc"] = 0.999
    (folder / "summary.json").write_text(json.dumps(summary))
    assert outdated(folder)
    assert bench.leaderboard(pages=folder)["auc"].max() < 0.999 and not outdated(folder)


def test_an_edited_dataset_gets_its_own_board(tmp_path):
    for dataset in (DATA, replace(DATA, windows=DATA.windows[1:].reset_index(drop=True))):
        Store(tmp_path).keep(*results({"a": 1}, dataset))
    assert len({board["title"] for board in publish(Store(tmp_path), tmp_path)}) == 2


def test_a_result_of_a_later_format_is_refused(tmp_path):
    Store(tmp_path).keep(*results({"a": 1}))
    (file,) = tmp_path.glob("scores/*/*.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 2}))
    with pytest.raises(bench.InputError, match="upgrade"):
        bench.leaderboard(tmp_path)


def test_a_result_of_format_1_opens(tmp_path):
    """The file was stored by release 0.1.0 from simulated windows, and must never be remade."""
    (board := tmp_path / "scores" / "board").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("format-1.json"), board)
    (row,) = bench.leaderboard(tmp_path).to_dict("records")
    stored = json.loads((board / "format-1.json").read_text())["content"]["scores"]
    assert (row["predictor"], row["n"]) == ("ram-npps", 20)
    assert row["auc"] == pytest.approx(roc_auc_score(stored["label"], stored["score"]))
