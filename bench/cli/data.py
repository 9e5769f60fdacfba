"""`list`, `download` and `audit`."""

import typer

app = typer.Typer()
