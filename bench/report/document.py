"""A page as blocks of plain text, and its forms. Escaping happens here and nowhere else."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Notes:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Figure:
    file: str  # relative to the page
    description: str


@dataclass(frozen=True)
class Link:
    file: str
    text: str


Block = Heading | Paragraph | Notes | Table | Figure | Link

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&#$~@]|:(?=//)|(?<=www)\.")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",  # after a row's \\ these two would be read as its options
    "*": "{*}",
    "–": "--",
}


def markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(_markdown_block(block) for block in blocks) + "\n"


def html(blocks: Sequence[Block], folder: Path) -> str:
    """One page that needs no other file: the figures in `folder` travel inside it."""
    images = {
        block.file: b64encode((folder / block.file).read_bytes()).decode()
        for block in blocks
        if isinstance(block, Figure)
    }
    pages = Environment(
        loader=PackageLoader("bench.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    kinds = [(type(block).__name__, block) for block in blocks]
    return pages.get_template("page.html").render(blocks=kinds, images=images) + "\n"


def latex(blocks: Sequence[Block]) -> str:
    """The tables, each captioned with the heading above it. They need booktabs and graphicx."""
    caption = ""
    tables: list[str] = []
    for block in blocks:
        if isinstance(block, Heading):
            caption = _latex_text(block.text)
        elif isinstance(block, Table):
            header, *rows = (
                " & ".join(map(_latex_text, row)) + r" \\" for row in (block.header, *block.rows)
            )
            lines = [
                r"\begin{table}[ht]\centering\small",
                rf"\caption{{{caption}}}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{'l' * len(block.header)}}}",
                *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
                r"\end{tabular}}",
                r"\end{table}\clearpage" if len(tables) % 6 == 5 else r"\end{table}",
            ]
            tables.append("\n".join(lines))
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}", *tables]) + "\n"


def _markdown_block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_markdown_text(text)}"
        case Paragraph(text):
            return _markdown_line(text)
        case Notes(items):
            return "\n".join(f"- {_markdown_line(item)}" for item in items)
        case Figure(file, description):
            return f"![{_markdown_text(description)}]({file})"
        case Link(file, text):
            return f"[{_markdown_text(text)}]({file})"
        case Table(header, rows):
            top, *body = (f"| {' | '.join(map(_markdown_text, row))} |" for row in (header, *rows))
            return "\n".join([top, "|---" * len(header) + "|", *body])


def _markdown_text(text: str) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKDOWN.sub(lambda m: entities.get(m[0], f"\\{m[0]}"), " ".join(text.split()))


def _markdown_line(text: str) -> str:
    """At the start of a line, a dash or a number could open a list."""
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", _markdown_text(text))


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))
