"""The site and its guards. Pages are rendered here, and load nothing from anywhere else."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware

from bench.errors import InputError
from bench.web.boards import FRONT, PUBLISHED, board_routes
from bench.web.choices import Models
from bench.web.pages import Pages
from bench.web.scanning import ScanRoutes

LOOPBACK = ("127.0.0.1", "localhost")
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
)
NO_PAGE = "There is no page at this address. Check it for a typing mistake."


def create_app(
    host: str = "127.0.0.1",
    model: Path | None = None,
    data_dir: Path | None = None,
    out: Path = Path("results"),
    jobs: int | None = None,
) -> FastAPI:
    page = Pages(has_results=(out / FRONT).is_file)
    scans = ScanRoutes(Models(model, data_dir, jobs), page)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        scans.warm_up()
        yield

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.include_router(scans.router)
    app.include_router(board_routes("/leaderboards", PUBLISHED, page))
    app.include_router(board_routes("/results", out, page))
    _add_guards(app, host)
    _add_error_pages(app, page)
    return app


def _add_guards(app: FastAPI, host: str) -> None:
    if host in LOOPBACK:  # or any site could reach this one by pointing its own name here
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK)

    @app.middleware("http")
    async def guard(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
        own_origin = f"://{request.headers.get('host')}"
        if not request.headers.get("origin", own_origin).endswith(own_origin):
            return Response("This server takes no requests from other sites.", 403)
        response = await handle(request)
        response.headers["Content-Security-Policy"] = POLICY
        return response


def _add_error_pages(app: FastAPI, page: Pages) -> None:
    @app.exception_handler(HTTPException)
    def failed(_: Request, error: HTTPException) -> Response:
        is_explained = error.detail != HTTPStatus(error.status_code).phrase
        message = error.detail if is_explained else NO_PAGE
        response = page("error.html", error.status_code, error=message)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def mistyped(_: Request, error: RequestValidationError) -> Response:
        return page("error.html", 404, error=NO_PAGE)

    @app.exception_handler(InputError)
    def refused(_: Request, error: InputError) -> Response:
        return page("error.html", 400, error=str(error))
