"""`train`, `predict`, `scan` and `serve`."""

import typer

app = typer.Typer()
