"""A page as blocks of plain text, and its forms. Only the forms escape the text."""

import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader

ABSENT = "–"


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
    caption: str = ""  # for LaTeX, where a table floats away from its heading


class Best(str):
    """A cell that holds the best value among those compared. It is set in bold."""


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


def marked(
    values: Iterable[float], form: str = "{:.3f}", best: Callable[..., float] = max
) -> list[str]:
    """A cell for each value, with the best marked. NaN is absent."""
    values = list(values)
    cells = [ABSENT if math.isnan(value) else form.format(value) for value in values]
    return mark_best(cells, values, best)


def mark_best(
    cells: Iterable[str], values: Sequence[float | None], best: Callable[..., float] = max
) -> list[str]:
    """`cells`, with those marked whose value is the best of several."""
    known = [value for value in values if value is not None and not math.isnan(value)]
    top = best(known) if len(set(known)) > 1 else math.nan
    return [Best(cell) if value == top else cell for cell, value in zip(cells, values, strict=True)]


def markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_markdown_block, blocks))) + "\n"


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
    pages.tests["best"] = lambda cell: isinstance(cell, Best)
    kinds = [(type(block).__name__, block) for block in blocks]
    return pages.get_template("page.html").render(blocks=kinds, images=images) + "\n"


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
            top, *body = (f"| {' | '.join(map(_markdown_cell, row))} |" for row in (header, *rows))
            return "\n".join([top, "|---" * len(header) + "|", *body])


def _markdown_cell(cell: str) -> str:
    return f"**{_markdown_text(cell)}**" if isinstance(cell, Best) else _markdown_text(cell)


def _markdown_text(text: str) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKDOWN.sub(lambda m: entities.get(m[0], f"\\{m[0]}"), " ".join(text.split()))


def _markdown_line(text: str) -> str:
    """At the start of a line, a dash or a number could open a list."""
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", _markdown_text(text))
