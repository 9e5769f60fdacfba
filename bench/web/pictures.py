"""The figures of a scan, as SVG."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from bench.drawing import new_figure
from bench.sites.figures import draw_metagene, draw_substitutions
from bench.sites.site_map import SiteMap

# On a phone and a desktop: the size in inches, and the bases that fit on each side of the site.
NARROW, WIDE = ((3.8, 2.4), 10), ((10, 2.6), 50)


def metagene_picture(profile: pd.DataFrame) -> bytes:
    return _svg((4.8, 3.2), draw_metagene, profile)


def map_picture(found: SiteMap, narrow: bool) -> bytes:
    size, reach = NARROW if narrow else WIDE
    picture = _svg(size, draw_substitutions, *found.near(reach))
    # Smoothed edges would let the grey background show between the cells.
    return picture.replace(b"<svg ", b'<svg shape-rendering="crispEdges" ', 1)


def _svg(size: tuple[float, float], draw: Callable[..., None], *data: Any) -> bytes:
    with TemporaryDirectory() as folder:
        with new_figure(size, path := Path(folder, "figure.svg")) as figure:
            draw(figure, *data)
        return path.read_bytes()
