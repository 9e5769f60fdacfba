"""The one way to make a figure: a shared style, saved whole as PNG, PDF or SVG."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench.errors import InputError
from bench.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
SKY, AMBER, GREY = "#56B4E9", "#E69F00", "#666666"

_STYLE: Any = {
    "text.parse_math": False,  # a $ in a user's name stays a $
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # text stays text, in the kind of font that journals ask for
    "svg.fonttype": "none",
    "svg.hashsalt": "m6a-bench",  # otherwise the ids in an SVG are random
}
# For each format, the fields that would make the same figure give other bytes on another day.
_UNDATED: dict[str, dict[str, None]] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}
_ONE_AT_A_TIME = threading.RLock()  # matplotlib's style is shared by all threads


def figure_format(path: Path) -> str:
    """The format that the name's ending asks for. Call it early to refuse a name before work."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in _UNDATED:
        raise InputError(f"The name of the figure {path} must end in .png, .pdf or .svg.")
    return ending


def load_libraries() -> None:
    """Worth calling while workers are busy, since this takes as long as drawing a board."""
    for name in ("figure", "style", "backends.backend_agg"):
        import_module(f"matplotlib.{name}")


@contextmanager
def new_figure(size: tuple[float, float], *paths: Path, stamp: str = "") -> Iterator["Figure"]:
    """An empty figure of `size` inches, which is saved at each of `paths` if the block succeeds.

    A `stamp` is written into the files' metadata, where a search of their bytes finds it.
    """
    from matplotlib import style
    from matplotlib.figure import Figure

    formats = [figure_format(path) for path in paths]
    with _ONE_AT_A_TIME, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(size, dpi=110, layout="constrained")
        yield figure
        for path, ending in zip(paths, formats, strict=True):
            metadata = {**_UNDATED[ending], **({"Keywords": stamp} if stamp else {})}
            with replacing(path) as scratch:
                figure.savefig(scratch, format=ending, metadata=metadata)
            figure.set_layout_engine("none")  # lay out once, so that all formats look alike


def short(name: str, most: int = 40) -> str:
    """`name` with its middle left out, if it is too long for a label."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"
