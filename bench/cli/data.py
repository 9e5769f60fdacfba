"""`list`, `download` and `audit`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bench.cli import options
from bench.console import note

app = typer.Typer()

BuiltIns = Annotated[
    list[str] | None,
    typer.Option(
        "--dataset", metavar="NAME", help="A built-in dataset. Repeatable.", show_default="core"
    ),
]


@app.command("list")
def list_all(data_dir: options.DataDir = None, as_json: options.Json = False) -> None:
    """Show the built-in datasets and predictors."""
    from bench.data.catalogue import list_datasets
    from bench.report.terminal import print_frame
    from bench.running.built_in import list_predictors

    tables = {"datasets": list_datasets(data_dir), "predictors": list_predictors()}
    if as_json:
        print(json.dumps({kind: t.to_dict("records") for kind, t in tables.items()}, indent=2))
        return
    print_frame(tables["datasets"])
    print()
    print_frame(tables["predictors"])


@app.command()
def download(
    datasets: BuiltIns = None, data_dir: options.DataDir = None, as_json: options.Json = False
) -> None:
    """Get datasets into the cache, and check them, ahead of offline use."""
    from bench.data import catalogue
    from bench.report.terminal import print_frame

    files = catalogue.download(datasets, data_dir)
    if as_json:
        print(json.dumps(files.to_dict("records"), indent=2))
    elif files.empty:
        note("demo is simulated, and needs no download")
    else:
        print_frame(files)


@app.command()
@options.grouped
def audit(
    data: options.Data,
    splitting: options.Splitting,
    reference: options.ReferenceFiles,
    out: options.Out = Path("results"),
    as_json: options.Json = False,
) -> None:
    """Find what is wrong with a dataset: shortcuts, overlap, duplicates, too few windows."""
    from bench.audit import auditing
    from bench.report.audit import audit_text

    loaded = data.load()
    findings = auditing.audit(
        loaded, **vars(splitting), **vars(reference), data_dir=data.data_dir, out=out
    )
    if as_json:
        rows = findings.astype(object).where(findings.notna(), None)  # JSON has no NaN
        print(json.dumps(rows.to_dict("records"), indent=2))
    else:
        reports = (audit_text(one, findings[findings["dataset"] == one.name]) for one in loaded)
        print("\n\n".join(reports))
    for dataset in loaded:
        for remark in dataset.notes if as_json else ():
            note(remark)
        note(f"sequence logo: {auditing.logo_path(dataset, out)}")
