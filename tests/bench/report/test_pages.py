import csv
import json
import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from scipy import stats
from sklearn.metrics import roc_auc_score

import bench
from bench.data.demo import simulate
from bench.data.splits import split
from bench.files import slug
from bench.report import document
from bench.report.comparison import compare
from bench.report.document import Notes, Paragraph, Table
from bench.report.publishing import outdated, publish
from bench.report.terminal import print_board
from bench.report.verdict import verdict
from bench.running.store import Result, Store

HOSTILE = "=a|b <script>x</script> 5%_$ ../../up"
DATA = replace(simulate(800, 11, test=0.5), name="mine", simulated=False)


def results(skills, dataset=DATA, seed=0):
    division = split(dataset, seed=seed)
    tested, found = division.tested(), []
    run = {"kind": "estimator", "fit_seed": 0, "version": bench.__version__}
    for number, (name, skill) in enumerate(skills.items()):
        noise = np.random.default_rng(number).normal(size=len(tested))
        score = skill * (tested["label"] - 0.5) + noise
        scores = tested.assign(score=score, call=1 * (score > 0))
        found.append(Result(division.description, name, run, scores))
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
            "is not distinguishable from it. a is not shown to beat the 5-mer",
        ),
        (
            {"a": 3, "b": 1.5, "control-motif": 0},
            "ahead of every other entry. Every predictor beats",
        ),
        (
            {"a": 3, "b": 1, "control-motif": 0, "control-composition": 1},
            "; b is not shown to beat it.",
        ),
    ],
)
def test_the_verdict_follows_the_results(skills, words):
    assert words in verdict(compare(results(skills)))


@pytest.mark.parametrize(("rare", "noun"), [(1, "site"), (0, "non-site")])
def test_no_winner_is_declared_on_a_handful_of_one_class(rare, noun):
    """With one site tested, a guess would be said to beat a constant in 37% of runs."""
    scarce = np.flatnonzero(DATA.is_test & (DATA.labels == rare))

    def said(count):
        dataset = DATA.subset(np.setdiff1d(np.arange(len(DATA)), scarce[count:]))
        return verdict(compare(results({"a": 9, "control-motif": 0}, dataset)))

    assert f"With only 9 {noun}s tested" in said(9) and not re.search("ahead|beats", said(9))
    assert "a beats" in said(10) and "With only" not in said(10)


def test_gaps_are_corrected_within_their_family():
    def widths(skills):
        row = next(row for row in compare(results(skills))["rows"] if row["predictor"] == "b")
        return np.array([row[f"{r}_gap_high"] - row[f"{r}_gap_low"] for r in ("leader", "control")])

    few = {"a": 2, "b": 1, "control-motif": 0.5}
    more = few | {"c": 0, "d": 0, "e": 0, "control-composition": 0}
    # Six comparisons with the leader in place of two, and five with the control in place of two.
    expected = stats.norm.isf(0.025 / np.array([6, 5])) / stats.norm.isf(0.025 / 2)
    assert widths(more) / widths(few) == pytest.approx(expected)


def test_a_fall_in_the_matched_auc_is_never_the_controls_own():
    board = compare(results({"control-motif": 3, "a": 2}))
    for row in board["rows"]:
        row["matched_auc"] = 0.5 if row["predictor"] == "control-motif" else 0.6
    assert re.search(r"the AUC of a falls from 0\.9\d\d to 0\.600", verdict(board))


def test_copies_across_a_given_split_are_counted_in_every_format(tmp_path, capsys):
    windows = DATA.windows.drop_duplicates("sequence")
    copies = windows[windows["part"] == "train"][:37].assign(
        part="test", id=lambda t: t["id"] + "c"
    )
    dataset = replace(DATA, windows=pd.concat([windows, copies]))
    (result,) = results({"a": 1}, dataset)
    Store(tmp_path).keep(result)
    (board,) = publish(Store(tmp_path), tmp_path)
    unseen = result.scores[~result.scores["id"].str.endswith("c")]
    fair = roc_auc_score(unseen["label"], unseen["score"])
    assert verdict(board).startswith(f"a has an AUC of {fair:.3f} without the 37 of ")
    for ending in ("md", "html", "tex"):
        assert "without the 37 copies" in (tmp_path / f"leaderboard.{ending}").read_text()
    (row,) = pd.read_csv(tmp_path / "leaderboard.csv").to_dict("records")
    assert (row["tested_also_in_training"], row["auc_without_copies"]) == (37, round(fair, 6))
    print_board(board)
    assert re.search(rf"^a .* {fair:.3f} *$", capsys.readouterr().out, re.MULTILINE)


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


def test_the_board_of_earlier_data_is_marked(tmp_path):
    edited = replace(DATA, windows=DATA.windows[1:])
    for dataset in (DATA, edited, DATA):
        Store(tmp_path).keep(*results({"a": 1}, dataset))
        current, *earlier = publish(Store(tmp_path), tmp_path)
        assert (current["title"], current["windows"]) == ("mine", len(dataset))
        assert "outdated" not in (tmp_path / "dataset-mine.md").read_text()
        assert len(list(tmp_path.glob("dataset-*.md"))) == 1 + len(earlier)
    assert verdict(earlier[0]).startswith("This board is outdated")
    assert pd.read_csv(tmp_path / "leaderboard.csv")["outdated"].tolist() == [False, True]


def test_an_edit_outdates_every_board_of_the_dataset_and_only_a_known_edit_does(tmp_path):
    def marks():
        return sorted((b["name"], b["outdated"]) for b in publish(Store(tmp_path), tmp_path))

    edited = replace(DATA, windows=DATA.windows[1:])
    for dataset, seed in ((DATA, 0), (DATA, 1), (edited, 0)):
        Store(tmp_path).keep(*results({"a": 1}, dataset, seed))
    assert marks() == [("mine", False), ("mine", True), ("mine-seed1", True)]
    for record in tmp_path.glob("scores/mine*.*"):  # the first release kept none
        record.unlink()
    assert marks() == [("mine", False), ("mine", False), ("mine-seed1", False)]


def test_pages_go_with_their_board_and_no_others(tmp_path):
    Store(tmp_path).keep(*results({"a": 1}))
    (board,) = publish(Store(tmp_path), tmp_path)
    (tmp_path / "dataset-notes.md").write_text("my own notes")
    shutil.rmtree(tmp_path / "scores" / board["id"])
    with pytest.raises(bench.InputError, match="no results"):
        bench.leaderboard(tmp_path)
    assert [file.name for file in tmp_path.rglob("dataset-*")] == ["dataset-notes.md"]
    assert "mine" not in (tmp_path / "leaderboard.md").read_text()


@pytest.mark.parametrize(
    "name", ["summary.json", "leaderboard.csv", "leaderboard.tex", "dataset-demo.md"]
)
def test_a_foreign_file_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"my": "work"}')
    with pytest.raises(bench.InputError, match="not made by m6a-bench"):
        bench.run("demo", "control-motif", out=tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ['{"my": "work"}']


def test_the_html_page_is_made_from_a_summary_alone(command):
    Store("results").keep(*results({"a": 1}))
    bench.leaderboard(pages="published")
    page = Path("published/leaderboard.html")
    expected = page.read_text()
    page.unlink()
    assert not outdated(page.parent)
    assert command("leaderboard", "--out", "published", "--format", "html")[1] == expected


def test_a_result_of_a_later_format_is_refused(tmp_path):
    Store(tmp_path).keep(*results({"a": 1}))
    (file,) = tmp_path.glob("scores/*/*.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 3}))
    with pytest.raises(bench.InputError, match="upgrade"):
        bench.leaderboard(tmp_path)


def test_a_result_of_format_1_opens(tmp_path):
    """The file was stored by release 0.1.0 from simulated windows, and must never be remade."""
    (board := tmp_path / "scores" / "board").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("format-1.json"), board)
    (row,) = bench.leaderboard(tmp_path).to_dict("records")
    stored = json.loads((board / "format-1.json").read_text())["content"]["scores"]
    assert (row["predictor"], row["n"]) == ("ram-npps", 20)
    assert (row["version"], row["kind"]) == ("0.1.0", "built-in")
    assert row["auc"] == pytest.approx(roc_auc_score(stored["label"], stored["score"]))
