"""The routes. Pages are rendered here, and load nothing from anywhere else."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from jinja2 import Environment, PackageLoader
from starlette.datastructures import UploadFile
from starlette.middleware.trustedhost import TrustedHostMiddleware

from bench.data.cards import CHECKOUT, DEMO, card_names, read_card
from bench.errors import InputError
from bench.report.publishing import FILES
from bench.sites.choosing import SPECIES, load_model
from bench.sites.formats import as_text
from bench.text import opened
from bench.web.jobs import OWN_MODEL, STEPS, Jobs, Query
from predictors.registry import REGISTRY

LIMIT = 10_000_000  # characters of FASTA
TOO_LARGE = f"The limit is {LIMIT // 10**6} MB. For more, use the scan command, which has none."
LOOPBACK = ("127.0.0.1", "localhost")
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
# The wheel carries the published page; a checkout has it in leaderboards/.
PUBLISHED = (Path(__file__).with_name(FILES["html"]), CHECKOUT / "leaderboards" / FILES["html"])


def create_app(
    host: str = "127.0.0.1",
    model: Path | None = None,
    data_dir: Path | None = None,
    out: Path = Path("results"),
    jobs: int | None = None,
) -> FastAPI:
    app = FastAPI(openapi_url=None)
    if host in LOOPBACK:  # or any site could reach this one by pointing its own name here
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK)
    work = Jobs(load_model(model) if model else None, data_dir, jobs)
    datasets = ({OWN_MODEL: f"Your model, {model.name}"} if model else {}) | _dataset_choices()
    predictors = [name for name, entry in REGISTRY.items() if entry.installed]
    own_results = out / FILES["html"]
    templates = Environment(
        loader=PackageLoader("bench.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )

    def page(name: str, status: int = 200, **context: Any) -> Response:
        text = templates.get_template(name).render(has_results=own_results.is_file(), **context)
        return HTMLResponse(text, status)

    def form(query: Query, error: str = "", status: int = 200) -> Response:
        choices = {"datasets": datasets, "predictors": predictors, "megabytes": LIMIT // 10**6}
        return page("form.html", status, query=query, error=error, **choices)

    def blank() -> Query:
        return Query(dataset=next(iter(datasets)))

    def gone() -> Response:
        return form(blank(), "That scan is no longer kept. Please submit it again.", 404)

    @app.middleware("http")
    async def guard(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
        own_origin = f"://{request.headers.get('host')}"
        if not request.headers.get("origin", own_origin).endswith(own_origin):
            return Response("This server takes no requests from other sites.", 403)
        response = await handle(request)
        response.headers["Content-Security-Policy"] = POLICY
        return response

    @app.get("/")
    def home() -> Response:
        return form(blank())

    @app.post("/scan")
    async def submit(request: Request) -> Response:
        size = int(request.headers.get("content-length", 10 * LIMIT))
        if size > 3 * LIMIT:  # too much to parse; nearer the limit, the text is given back
            return form(blank(), TOO_LARGE, 413)
        async with request.form(max_part_size=3 * LIMIT) as fields:
            typed = {
                k: str(fields[k])
                for k in ("text", "dataset", "predictor", "specificity")
                if k in fields
            }
            query = Query(**typed, force="force" in fields, upload=None)
            try:
                if isinstance(file := fields.get("file"), UploadFile) and file.filename:
                    query.upload = file.filename, _uploaded(file.filename, await file.read())
                _check(query, datasets, predictors)
                return RedirectResponse(f"/scan/{work.submit(query)}", 303)
            except InputError as error:
                return form(query, str(error), 400)

    @app.get("/scan/{ticket}")
    def result(ticket: str) -> Response:
        if not (job := work.get(ticket)):
            return gone()
        if not job.done.wait(1):
            return page("progress.html", job=job, steps=STEPS)
        if job.error:
            return form(job.query, job.error, 400)
        return page("result.html", job=job, ticket=ticket)

    @app.get("/scan/{ticket}/sites.tsv")
    def download(ticket: str) -> Response:
        if not (job := work.get(ticket)) or not job.done.is_set() or job.error:
            return gone()
        attachment = {"Content-Disposition": 'attachment; filename="sites.tsv"'}
        return StreamingResponse(as_text([job.sites]), 200, attachment, "text/tab-separated-values")

    def board(*candidates: Path) -> Response:
        if not (file := next((path for path in candidates if path.is_file()), None)):
            return form(blank(), "There is no leaderboard yet. Make one with the run command.", 404)
        links = templates.get_template("links.html").render(has_results=own_results.is_file())
        return HTMLResponse(file.read_text(encoding="utf-8").replace("<body>", f"<body>{links}", 1))

    @app.get("/leaderboards")
    def published() -> Response:
        return board(*PUBLISHED)

    @app.get("/results")
    def results() -> Response:
        return board(own_results)

    return app


def _dataset_choices() -> dict[str, str]:
    """Built-in names only: a visitor must not be able to name a file on this machine."""
    choices = {}
    for name in dict.fromkeys([*(one.dataset for one in SPECIES.values()), *card_names()]):
        card = read_card(name)
        advice = ", recommended" if name in (one.dataset for one in SPECIES.values()) else ""
        choices[name] = f"{card.species} {card.tissue}".strip() + f" ({name}{advice})"
    return choices | {DEMO: "Simulated data (demo), for trying the page only"}


def _uploaded(name: str, content: bytes) -> str:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "upload")).write_bytes(content)
        try:
            with opened(path) as handle:
                return handle.read(LIMIT + 1)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _check(query: Query, datasets: dict[str, str], predictors: list[str]) -> None:
    if bool(query.text.strip()) == bool(query.upload):
        raise InputError("Paste sequences or choose a FASTA file, but not both.")
    if len(query.fasta[1]) > LIMIT:
        raise InputError(TOO_LARGE)
    if query.dataset not in datasets or query.predictor not in predictors:
        raise InputError("Choose a dataset and a predictor from the lists.")
    if not (
        query.specificity.replace(".", "", 1).isdecimal() and 50 <= float(query.specificity) <= 100
    ):
        raise InputError("Specificity is a percentage from 50 to 100.")
