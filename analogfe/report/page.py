"""Reports as one self-contained HTML page."""

import base64
import io
import re
from collections.abc import Sequence
from pathlib import Path

import jinja2

from analogfe.report.figures import figure
from analogfe.report.parts import Chart, Part


def as_html(title: str, parts: Sequence[Part], whole_page: bool = True) -> str:
    """The page, or a fragment for a notebook. All text is escaped."""
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    templates.filters["unbroken"] = _unbroken
    kinds = [(type(part).__name__, part) for part in parts]
    return templates.get_template("page.html.jinja").render(title=title, parts=kinds, whole_page=whole_page, png=_png)


def _unbroken(cell: str) -> str:
    """Keep a number with its unit, and an interval in one piece, when a cell wraps."""
    return re.sub(r"(?<=\d) (?!\()|(?<=\d to) ", "\N{NO-BREAK SPACE}", cell)


def _png(chart: Chart) -> str:
    image = io.BytesIO()
    figure([chart], titled=False).savefig(image, format="png", dpi=150)
    return base64.b64encode(image.getvalue()).decode()
