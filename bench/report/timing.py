"""The timing page, from pytest-benchmark's JSON: python -m bench.report.timing FILE FOLDER."""

import csv
import json
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench.files import write_text
from bench.report.document import Block, Figure, Heading, Notes, Paragraph, Table, markdown
from bench.report.figures import Drawing, line_styles

if TYPE_CHECKING:
    import matplotlib.figure

Timing = dict[str, Any]  # size, seconds, windows, megabytes, and perhaps auc, plain and scale
FIGURE = "figures/auc-against-time.png"
METHOD = (
    "Made by tox -e timing, with libraries loaded and numba's code compiled. Times are the best of "
    "three runs, or one run where it takes over two seconds. Memory is the resident set's peak "
    "above its start. Growth is the power of the size that the time follows between the two "
    "largest inputs: 1 means that ten times the input takes ten times as long. The items are "
    "windows, unless a row names others. Whole commands that train use the controls alone, so "
    "they show the time around the fits."
)
OTHER_PROGRAMS = "other-programs.csv"  # beside the page


def write_page(benchmarks: Path, folder: Path) -> None:
    stored = json.loads(benchmarks.read_bytes())["benchmarks"]
    groups: dict[str, dict[str, list[Timing]]] = defaultdict(lambda: defaultdict(list))
    for benchmark in stored:
        info = benchmark["extra_info"]
        seconds = benchmark["stats"]["min"] * info.get("scale", 1)
        groups[benchmark["group"]][info["name"]].append(info | {"seconds": seconds})
    timings = {name: sizes for group in groups.values() for name, sizes in group.items()}

    blocks: list[Block] = [
        Heading("Timing", 1),
        Paragraph(f"Hardware: {stored[0]['extra_info']['hardware']}. {METHOD}"),
        Figure(FIGURE, "Test AUC on A101 against the time to fit"),
        Heading("Against the plain way"),
        _against_plain(timings),
        Notes(["Literal jackknife refits are timed on a few windows and multiplied up."]),
    ]
    for title, group in groups.items():
        blocks += [Heading(title), _table(group)]
    header, *rows = csv.reader((folder / OTHER_PROGRAMS).read_text(encoding="utf-8").splitlines())
    blocks += [
        Heading("Other programs"),
        Paragraph("These were measured separately, in one run each."),
        Table(header, rows),
    ]
    points = {name: sizes[-1] for name, sizes in timings.items() if "predictor" in sizes[-1]}
    Drawing(FIGURE, _auc_against_time, list(points.values()), (9, 5)).save(folder)
    write_text(folder / "timing.md", markdown(blocks))


def _table(group: dict[str, list[Timing]]) -> Table:
    rows = []
    for name, sizes in group.items():
        smaller, largest = sizes[-2:]
        ratio = largest["windows"] / smaller["windows"]
        growth = math.log(largest["seconds"] / smaller["seconds"], ratio)
        times = [text for one in sizes for text in (f"{one['windows']:,}", _seconds(one))]
        rate = largest["windows"] / largest["seconds"]
        rows.append([name, *times, f"{rate:,.0f}", f"{largest['megabytes']:,.0f}", f"{growth:.1f}"])
    header = [text for one in sizes for text in (f"{one['size'].title()}: items", "Seconds")]
    return Table(["", *header, "Items a second", "Peak MB", "Growth"], rows)


def _against_plain(timings: dict[str, list[Timing]]) -> Table:
    rows = []
    for name, sizes in timings.items():
        if "instead_of" in (plain := sizes[-1]):
            ours = timings[plain["instead_of"]][-1]
            ratio = f"{plain['seconds'] / ours['seconds']:,.0f}"
            rows.append(
                [ours["name"], f"{ours['windows']:,}", _seconds(ours), name, _seconds(plain), ratio]
            )
    return Table(["Ours", "Windows", "Seconds", "The plain way", "Seconds", "Times faster"], rows)


def _seconds(timing: Timing) -> str:
    return f"{timing['seconds']:.3g}" if timing["seconds"] < 100 else f"{timing['seconds']:,.0f}"


def _auc_against_time(figure: "matplotlib.figure.Figure", points: list[Timing]) -> None:
    axes = figure.subplots()
    styles = line_styles([point["predictor"] for point in points])
    for point, marker in zip(
        sorted(points, key=lambda p: -p["auc"]), "os^vD<>PX*hpd" * 9, strict=False
    ):
        colour = styles[point["predictor"]]["color"]
        label = f"{point['predictor']}  {point['auc']:.3f}"
        axes.semilogx(
            point["seconds"], point["auc"], marker, color=colour, markersize=9, label=label
        )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Seconds to fit", ylabel="Test AUC", title="A101")
    figure.legend(loc="outside right center")


if __name__ == "__main__":
    write_page(*map(Path, sys.argv[1:]))
