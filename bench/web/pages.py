"""Templates into responses."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from bench.drawing import short
from bench.sites.figures import REGION_NAMES
from bench.text import counted


class Pages:
    def __init__(self, has_results: Callable[[], bool]) -> None:
        self._templates = Environment(
            loader=ChoiceLoader([PackageLoader("bench.web"), PackageLoader("bench.report")]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals["has_results"] = has_results
        self._templates.filters |= {
            "counted": counted,
            "short": short,
            "whole": "{:,.0f}".format,
            "percent": "{:.2%}".format,
            "score": "{:.3f}".format,
            "region": lambda name: REGION_NAMES.get(name, "–"),
            "on_genome": _on_genome,
        }

    def __call__(self, template: str, status: int = 200, **context: Any) -> HTMLResponse:
        return HTMLResponse(self._templates.get_template(template).render(context), status)

    def compile_all(self) -> None:
        for name in self._templates.list_templates():
            self._templates.get_template(name)


def _on_genome(site: Any) -> str:
    if pd.isna(site.genome_position):
        return "unknown"
    return f"{site.chromosome}:{site.genome_position:,} ({site.strand})"
