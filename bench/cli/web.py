"""`serve`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bench.cli import options
from bench.errors import InputError

app = typer.Typer()

ModelFile = Annotated[Path | None, Option("--model", help="A file saved by train.")]


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    model: ModelFile = None,
    data_dir: options.DataDir = None,
    out: options.Out = Path("results"),
    jobs: options.Jobs = None,
) -> None:
    """Serve the scanning page and the leaderboards."""
    try:
        import uvicorn

        from bench.web.app import create_app
    except ImportError:
        raise InputError('serve needs the web extra: pip install ".[web]"') from None
    site = create_app(host=host, model=model, data_dir=data_dir, out=out, jobs=jobs)
    uvicorn.run(site, host=host, port=port, access_log=False)
