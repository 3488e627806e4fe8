"""What a report is made of: text, figures and tables, each of which can be saved on its own."""

import csv
import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure as Canvas

from analysis.estimates import Estimate
from db.export_layout import inert

COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933", "#444444"
GREY = "#b8b8b8"
MOST_POINTS = 2000
MOST_ROWS = 60
WATERMARK = ContextVar("watermark", default=False)
"""Set while a report counts simulated people, so that a figure or table still says so once it is saved apart."""

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "parlour",
    "text.parse_math": False,
}


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


@dataclass
class Figure:
    kind = "figure"

    name: str
    title: str
    caption: str
    address: str = ""

    @contextmanager
    def drawing(self, panels: int = 1, columns: int = 1, height: float = 2.6, **shared: Any) -> Iterator[list[Any]]:
        """Gives the axes to draw on. No text on them is read as matplotlib's markup."""
        rows = -(-panels // columns)
        with rc_context(_STYLE):
            # Fixed margins, in inches: solving for a layout would draw every figure twice.
            tall = rows * height + 0.25
            canvas = Canvas(figsize=(9, tall))
            margins = {"left": 0.075, "right": 0.98, "bottom": 0.5 / tall, "top": 1 - 0.4 / tall}
            gaps = {"wspace": 0.1 + 0.06 * columns, "hspace": 0.8 / (height - 0.8)}
            axes = list(canvas.subplots(rows, columns, squeeze=False, gridspec_kw=margins | gaps, **shared).flat)
            for unused in axes[panels:]:
                unused.remove()
            yield axes[:panels]
            if WATERMARK.get():
                canvas.text(0.995, 1 - 0.04 / tall, "simulated data", ha="right", va="top", color="#777", size=7)
            canvas.savefig(drawn := io.BytesIO(), format="svg", metadata={"Date": None})
        self.address = _address("image/svg+xml", drawn.getvalue())


@dataclass(frozen=True)
class Table:
    kind = "table"

    name: str
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    shown: int = MOST_ROWS
    short: Sequence[str] = ()
    """Headings for the page, where those of the CSV would make it too wide."""

    @property
    def address(self) -> str:
        """Every row, at full precision. The margins of estimates get columns of their own."""
        rows = [list(self.header), *map(list, self.rows)]
        for column in reversed(range(len(self.header))):
            if any(isinstance(row[column], Estimate) for row in self.rows):
                rows[0].insert(column + 1, f"{self.header[column]} ±")
                for row in rows[1:]:
                    value = row[column]
                    row[column : column + 1] = (
                        (value.mean, value.margin) if isinstance(value, Estimate) else (value, None)
                    )
        if WATERMARK.get():
            rows = [[*rows[0], "data"], *([*row, "simulated"] for row in rows[1:])]
        csv.writer(text := io.StringIO()).writerows(map(inert, rows))
        return _address("text/csv", text.getvalue().encode())


class Section(NamedTuple):
    title: str
    parts: Sequence[str | Figure | Table]


def cell(value: Any) -> str:
    if isinstance(value, Estimate):
        return cell(value.mean)
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
