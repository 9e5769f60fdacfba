import re
import shutil
import subprocess

import pytest

from bench.report import latex
from bench.report.document import Heading, Notes, Paragraph, Table, marked

EVERY_SIGN = "".join(map(chr, [*range(1, 0x500), *range(0x2010, 0x2040), 0x2212, 0x4E2D, 0x1F9EC]))
NAMES = [r"\input{x} 5%_$ #1 &^~", "[a]", "*b", *re.findall(".{1,40}", EVERY_SIGN, re.DOTALL)]


def test_signs_keep_their_meaning():
    assert latex.text("Müller, m⁶A Δ 中 ram-1 -0.5") == (
        r"M\"{u}ller, m\ensuremath{^6}A \ensuremath{\Delta} {[}U+4E2D] ram-1 \ensuremath{-}0.5"
    )
    assert latex.text("--folds a---b 1–2") == "-{}-folds a-{}-{}-b 1--2"


def test_captions_and_labels_are_distinct_and_the_best_is_bold():
    table = Table(["AUC"], [[cell] for cell in marked([0.5, 0.75])])
    written = latex.tables([Heading("S51"), table, table, Heading("s51!"), table])
    assert re.findall(r"\\caption\{(.*)\}\\label\{(.*)\}", written) == [
        ("S51", "tab:s51"),
        ("S51 (2)", "tab:s51:2"),
        ("s51!", "tab:s51:3"),
    ]
    assert set(re.findall(r"\\textbf\{(.*?)\}", written)) == {"0.750"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("whole", [True, False])
def test_any_text_compiles_in_one_pass(tmp_path, whole):
    blocks = []
    for name in NAMES:
        table = Table([name, "AUC"], [[name, "0.9 (0.8, 1.0)"]] * 25)
        blocks += [Heading(name), Paragraph(name), Notes([name]), table]
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    source = latex.document(blocks) if whole else start + latex.tables(blocks) + r"\end{document}"
    (tmp_path / "page.tex").write_text(source, encoding="ascii")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-draftmode", "page.tex"],
        cwd=tmp_path,
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:]
