"""The routes of the leaderboards: the published ones, and those of the user's own runs."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, RedirectResponse
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from bench.data.cards import CHECKOUT, card_names, read_card
from bench.report import publishing
from bench.web.pages import Pages

_IN_WHEEL = Path(__file__).with_name("published")
PUBLISHED = _IN_WHEEL if _IN_WHEEL.is_dir() else CHECKOUT / "leaderboards"
FRONT = publishing.FILES["markdown"]
REPRODUCTION = "reproduction.md"
# Nothing else in a folder is served.
PAGE = re.compile(r"(leaderboard|reproduction|dataset-[\w-]+)\.md")
FIGURE = re.compile(r"[\w-]+\.png")


def board_routes(prefix: str, folder: Path, page: Pages) -> APIRouter:
    """The pages keep their files' names, so that the links between them work as on disk."""
    router = APIRouter(prefix=prefix)

    @router.get("")
    def front() -> Response:
        return RedirectResponse(f"{prefix}/{FRONT}")

    @router.get("/{name}")
    def document(name: str) -> Response:
        if not PAGE.fullmatch(name):
            raise HTTPException(404)
        title, _, body = _markdown(folder, name).partition("\n")
        tokens = _RENDERER.parse(body)
        return page(
            "board.html",
            title=_RENDERER.renderInline(title.removeprefix("# ")),
            sections=_anchor_sections(tokens),
            body=_RENDERER.renderer.render(tokens, _RENDERER.options, {}),
            is_published=folder == PUBLISHED,
            has_reproduction=(folder / REPRODUCTION).is_file(),
            name=name,
            cards=map(read_card, card_names()),
        )

    @router.get("/figures/{name}")
    def figure(name: str) -> Response:
        if not (FIGURE.fullmatch(name) and (file := folder / "figures" / name).is_file()):
            raise HTTPException(404)
        return FileResponse(file)

    return router


def _markdown(folder: Path, name: str) -> str:
    """Made from the summary. The reproduction report, and an older release's pages, are files."""
    boards = publishing.read_summary(folder) if name != REPRODUCTION else []
    if boards and (text := publishing.pages(boards).get(name)):
        return text
    if not (folder / name).is_file():
        raise HTTPException(404, "There is no such leaderboard. Running a benchmark makes one.")
    return (folder / name).read_text(encoding="utf-8")


def _anchor_sections(tokens: Sequence[Token]) -> dict[str, str]:
    """Gives each section's heading an id, and returns their titles as HTML, by id."""
    titles = {}
    for number, (token, following) in enumerate(pairwise(tokens)):
        if token.type == "heading_open" and token.tag == "h2":
            token.attrSet("id", f"s{number}")
            titles[f"s{number}"] = _RENDERER.renderInline(following.content)
    return titles


def _table(_: RendererHTML, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A row that begins with its rank is named in its second column, which must stay in view."""
    first_heading = next(token for token in tokens[index:] if token.type == "inline")
    return '<table class="ranked">' if first_heading.content == "Rank" else "<table>"


def _image(renderer: RendererHTML, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A figure is too small on a phone, so it links to itself."""
    link = Token("link_open", "a", 1, {"href": tokens[index].attrs["src"]})
    return f"<a{renderer.renderAttrs(link)}>{renderer.image(tokens, index, *rest)}</a>"


_RENDERER = MarkdownIt(options_update={"html": False}).enable("table")
_RENDERER.add_render_rule("table_open", _table)
_RENDERER.add_render_rule("image", _image)
