"""How a command ends: its table, on standard output or in a file, and its failures."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from bench.console import console, note
from bench.errors import InputError, choose
from bench.files import replacing

Output = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        dir_okay=False,
        help="Write the table here, in the format that the name's ending gives.",
        show_default="print it",
    ),
]

COMPRESSED = (".gz", ".bgz")
# Endings that promise a format. Any other, such as .txt or .sites, gets the default one.
FORMAT_ENDINGS = {
    "tables": "tsv csv xls xlsx xlsm xlsb ods parquet feather arrow json jsonl ndjson xml yaml yml",
    "intervals": "bed bed6 bed12 bedpe bedmethyl bb bigbed narrowpeak broadpeak gff gff2 gff3 gtf",
    "signals": "bedgraph bdg bg wig bw bigwig tdf",
    "sequences": "fa fas fasta fna fq fastq gb gbk 2bit sam bam cram vcf bcf maf",
    "objects": "h5 hdf5 h5ad npy npz pkl pickle rds rda rdata mat db sqlite m6a",
    "documents": "html htm md tex doc docx pdf png jpg jpeg svg tif tiff eps",
    "archives": "zip tar tgz bz2 xz zst lz4 7z rar",
}


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def fail_if(problems: list[str]) -> None:
    for problem in problems:
        note(f"error: {problem}")
    if problems:
        raise Exit(1)


def output_format(
    output: Path | None, known: tuple[str, ...] = ("tsv", "csv"), asked: str | None = None
) -> str:
    """The format that was asked for, else the one that the file's ending names, else the first."""
    name = Path(output.name.lower() if output else "")
    ending = (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix[1:]
    if ending not in known and any(ending in kind.split() for kind in FORMAT_ENDINGS.values()):
        endings = ", ".join(f".{form}" for form in known)
        raise InputError(
            f"--output cannot write a .{ending} file. End its name in one of {endings}. A further "
            ".gz compresses it, and spreadsheets open .csv files."
        )
    return choose(asked or (ending if ending in known else known[0]), known, "format")


def write(parts: Iterable[str], output: Path | None) -> None:
    """Write the parts as they come. A file appears whole or not at all."""
    if output is None:
        sys.stdout.writelines(parts)
        return
    with console.status("Working"), replacing(output) as scratch:
        if output.suffix.lower() in COMPRESSED:
            _write_bgzf(parts, scratch)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                file.writelines(parts)


def _write_bgzf(parts: Iterable[str], path: Path) -> None:
    """BGZF is gzip in small blocks: any gzip reader opens it, and tabix can index it."""
    from Bio.bgzf import BgzfWriter

    block = 2**16  # the writer copies all that it still holds after each block of this size
    with BgzfWriter(path, "wb", compresslevel=4) as file:
        for part in parts:
            data = part.encode()
            for start in range(0, len(data), block):
                file.write(data[start : start + block])
