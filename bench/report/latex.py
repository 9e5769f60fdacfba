"""Blocks as LaTeX. It is plain ASCII and refers to no label, so that one pass compiles it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from bench.report.document import Best, Block, Figure, Heading, Notes, Paragraph, Table

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}\sloppy
\begin{document}"""
FLOATS_TO_A_PAGE_BREAK = 6  # LaTeX stops when too many tables wait for a place

_MATHS = {"−": "-", "±": r"\pm", "×": r"\times", "≤": r"\leq", "≥": r"\geq", "→": r"\to"}
_MATHS |= {"\N{PRIME}": "'", "²": "^2", "³": "^3", "⁶": "^6", "°": r"^\circ", "µ": r"\mu"}
_MATHS |= {
    unicodedata.lookup(f"greek {case} letter {name.replace('ambda', 'amda')}"): f"\\{name}"
    for case, names in {
        "small": "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
        "sigma tau upsilon phi chi psi omega",
        "capital": "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega",
    }.items()
    for name in names.split()
}
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: rf"\ensuremath{{{maths}}}" for sign, maths in _MATHS.items()},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", '"': r'\texttt{"}'},
    **{"[": "{[}", "*": "{*}"},  # after a row's \\ these two would be read as its options
    **{"`": "{`}", "–": "--", "—": "---", "…": r"\dots{}", "“": "``", "”": "''"},
    **{"\N{LEFT SINGLE QUOTATION MARK}": "{`}", "\N{RIGHT SINGLE QUOTATION MARK}": "'"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def tables(blocks: Sequence[Block]) -> str:
    """The tables alone, for another document to input."""
    writer = _Writer()
    written = [(block, writer.write(block)) for block in blocks]
    parts = [part for block, part in written if isinstance(block, Table)]
    for last in range(FLOATS_TO_A_PAGE_BREAK - 1, len(parts), FLOATS_TO_A_PAGE_BREAK):
        parts[last] += r"\clearpage"
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}", *parts]) + "\n"


def document(blocks: Sequence[Block]) -> str:
    """A whole document, which takes its figures from their PDF files."""
    parts = filter(None, map(_Writer().write, blocks))
    return "\n\n".join([PREAMBLE, *parts, r"\end{document}"]) + "\n"


def text(words: str) -> str:
    """`words` as they read. A sign that TeX's own fonts lack is written as its Unicode number."""
    plain = unicodedata.normalize("NFC", " ".join(words.split()))
    # TeX would join two hyphens into a dash.
    signs = "{}".join("".join(map(_sign, part)) for part in re.split("(?<=-)(?=-)", plain))
    return re.sub(r"(?<![^\s(])-(?=\d)", lambda _: _SIGNS["−"], signs)


def _sign(sign: str) -> str:
    if sign in _SIGNS or " " <= sign <= "~":
        return _SIGNS.get(sign, sign)
    parts = unicodedata.normalize("NFD", sign)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(sign):04X}]"


class _Writer:
    """Remembers the heading that it is under, and the captions and labels that are taken."""

    def __init__(self) -> None:
        self.heading = ""
        self.taken: Counter[str] = Counter()
        self.floats_waiting = False

    def write(self, block: Block) -> str:
        match block:
            case Heading(words, level):
                self.heading = words
                page_break, self.floats_waiting = r"\clearpage" * self.floats_waiting, False
                return rf"{page_break}\{'sub' * min(level - 1, 2)}section*{{{text(words)}}}"
            case Paragraph(words):
                return text(words)
            case Notes(items) if items:
                lines = [rf"\item {text(item)}" for item in items]
                return "\n".join([r"\begin{itemize}", *lines, r"\end{itemize}"])
            case Table():
                caption = self._caption(block.caption or self.heading, "tab", self.heading)
                return self._float("table", caption, _fitted(_tabular(block)))
            case Figure(file, description):
                self.floats_waiting = True
                path = PurePosixPath(file).with_suffix(".pdf")
                picture = _fitted(rf"\includegraphics[scale=0.65]{{{path}}}")
                return self._float("figure", picture, self._caption(description, "fig", path.stem))
        return ""

    def _float(self, kind: str, *lines: str) -> str:
        return "\n".join([rf"\begin{{{kind}}}[!htbp]\centering\small", *lines, rf"\end{{{kind}}}"])

    def _caption(self, words: str, kind: str, name: str) -> str:
        label = f"{kind}:{'-'.join(re.findall('[a-z0-9]+', name.lower()))}"
        caption = self._distinct(text(words), "{} ({})")
        return rf"\caption{{{caption}}}\label{{{self._distinct(label, '{}:{}')}}}"

    def _distinct(self, name: str, numbered: str) -> str:
        self.taken[name] += 1
        return name if self.taken[name] == 1 else numbered.format(name, self.taken[name])


def _tabular(table: Table) -> str:
    header, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in (table.header, *table.rows))
    begin = rf"\begin{{tabular}}{{{'l' * len(table.header)}}}"
    lines = [begin, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines)


def _cell(cell: str) -> str:
    """A figure's interval goes on a second line, so that a wide table stays readable."""
    figure = re.fullmatch(r"([-+]?[\d.]+) (\([-+\d., ]+\).*)", cell)
    value = text(figure[1] if figure else cell)
    value = rf"\textbf{{{value}}}" if isinstance(cell, Best) else value
    if not figure:
        return value
    lines = rf"{value}\\[-0.5ex]\scriptsize {text(figure[2])}"
    return r"\begin{tabular}[t]{@{}l@{}}" + lines + r"\end{tabular}"


def _fitted(content: str) -> str:
    """Shrunk to the page's width, if it is wider."""
    width = r"\ifdim\width>\linewidth\linewidth\else\width\fi"
    return f"\\smallskip\\resizebox{{{width}}}{{!}}{{%\n{content}}}"
