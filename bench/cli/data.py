"""`list`, `download` and `audit`."""

from typing import Annotated

from typer import Option

from bench.cli import options
from bench.cli.output import print_json
from bench.console import note


def list_all(data_dir: options.DataDir = None, as_json: options.Json = False) -> None:
    """Show the built-in datasets and predictors.

    The columns train and test count a dataset's windows, which are short stretches of RNA. The
    core datasets are those of --dataset core, a local one needs no download, and audit explains
    the defects. The default predictors take part in a run without --predictor.
    """
    from bench.data.catalogue import list_datasets
    from bench.report.terminal import print_frame
    from bench.running.built_in import list_predictors

    tables = {"datasets": list_datasets(data_dir), "predictors": list_predictors()}
    if as_json:
        print_json({kind: table.to_dict("records") for kind, table in tables.items()})
        return
    print_frame(tables["datasets"])
    print()
    print_frame(tables["predictors"])


def download(
    datasets: Annotated[
        list[str] | None,
        Option(
            "--dataset",
            metavar="NAME",
            help="A built-in dataset. May be repeated.",
            show_default="core",
        ),
    ] = None,
    data_dir: options.DataDir = None,
    as_json: options.Json = False,
) -> None:
    """Download datasets now, so that you can work offline later.

    \b
    Example: m6a-bench download --dataset H41
    """
    from bench.data import catalogue
    from bench.report.terminal import print_frame

    files = catalogue.download(datasets, data_dir)
    if as_json:
        print_json(files.to_dict("records"))
    elif files.empty:
        note("demo is simulated, and needs no download")
    else:
        print_frame(files)


def audit(
    data: options.Data,
    splitting: options.Splitting,
    reference: options.ReferenceFiles,
    out: options.Out = options.RESULTS,
    as_json: options.Json = False,
) -> None:
    """Find the flaws of a dataset, such as shortcuts and copies.

    Transcripts are optional. With them, it also checks whether the sites and the non-sites come
    from different regions of mRNAs.

    \b
    Example: m6a-bench audit --dataset windows.csv
    """
    from bench.audit import auditing
    from bench.report.audit import audit_text

    loaded = data.load()
    findings = auditing.audit(
        loaded, **vars(splitting), **vars(reference), data_dir=data.data_dir, out=out
    )
    if as_json:
        rows = findings.astype(object).where(findings.notna(), None)  # JSON has no NaN
        print_json(rows.to_dict("records"))
    else:
        reports = (audit_text(one, findings[findings["dataset"] == one.name]) for one in loaded)
        print("\n\n".join(reports))
    for dataset in loaded:
        for remark in dataset.notes if as_json else ():
            note(remark)
        note(f"sequence logo: {auditing.logo_path(dataset, out)}")
