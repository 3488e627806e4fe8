"""Assembling a report into one file that needs nothing else."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.report.parts import WATERMARK, Section, cell
from common.errors import ParlourError
from common.progress import Progress


class Front(NamedTuple):
    name: str
    subject: str
    lead: str
    notices: Sequence[str]
    simulated: bool = False


def check_path(path: Path) -> None:
    if path.suffix.casefold() not in (".html", ".htm"):
        raise ParlourError(f"The report's name must end in .html, and {path.name} does not.")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ParlourError(f"The report cannot be written to {path}. Name a file in a folder that you can write to.")


def publish(path: Path, front: Front, makers: Sequence[Callable[[], Section]], progress: Progress) -> None:
    """A section that has no parts is left out."""
    templates = Environment(loader=PackageLoader("analysis.report", "."), autoescape=True, undefined=StrictUndefined)
    templates.filters["cell"] = cell
    marked = WATERMARK.set(front.simulated)
    try:
        sections = []
        for done, make in enumerate(makers):
            progress("Drawing the report", done / len(makers))
            sections.append(make())
        html = templates.get_template("report.html").render(front=front, sections=[s for s in sections if s.parts])
        with TemporaryDirectory(prefix=".unfinished-report-", dir=path.parent) as scratch:
            Path(scratch, "report").write_text(html, encoding="utf-8")
            Path(scratch, "report").replace(path)
    except OSError as error:
        raise ParlourError(f"The report was not written to {path}: {error.strerror}.") from error
    finally:
        WATERMARK.reset(marked)
