"""`serve`."""

from typing import Annotated

from typer import Option

from bench.cli import options
from bench.errors import InputError


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="The address to listen on. The page has no login.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port to listen on.")
    ] = 8000,
    model: options.ModelFile = None,
    data_dir: options.DataDir = None,
    out: options.Out = options.RESULTS,
    jobs: options.Jobs = None,
) -> None:
    """Start a web page for scanning and for the leaderboards."""
    try:
        import uvicorn

        from bench.web.app import create_app
    except ImportError:
        raise InputError('serve needs the web extra: pip install ".[web]"') from None
    site = create_app(host=host, model=model, data_dir=data_dir, out=out, jobs=jobs)
    uvicorn.run(site, host=host, port=port, access_log=False)
