"""`run`, `leaderboard`, `reproduce` and `export`."""

import typer

app = typer.Typer()
