"""Assembling the report into one file that needs nothing else."""

import os
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from shlex import join
from tempfile import TemporaryDirectory

from jinja2 import Environment, PackageLoader, StrictUndefined
from sklearn.metrics import adjusted_rand_score

from analysis.decisions import Decisions
from analysis.groups.base import Grouping
from analysis.groups.paper.method import PaperGrouping
from analysis.report import groups, maps, questionnaires, stability
from analysis.report.parts import WATERMARK, Section, Table, cell
from analysis.saved import Analysis
from analysis.summary import distinct_names
from common.errors import ParlourError
from common.progress import Progress
from db.studies.scores import Scores

_MAP = (
    "Players searched for a whole number from 1 to 1000 by asking whether it was bigger than, or equal to, a number of "
    "their choice. The Decision Map follows Zhou and Khatibi (Eq. 1 to 6), with a floor of 0.01 on each cluster's "
    "standard deviation. "
)
_METHODS = {
    "mixture": "Players were grouped by a mixture over the kind of question and its place in the range, at three "
    "stages (over 100, 31 to 100 and 11 to 30 numbers left), fitted by leave-one-player-out expectation-maximisation. ",
    "paper": "Each decision was placed by its order-free and order-related commonality and assigned to one of six "
    "clusters, and players were grouped by k-means on {features}. ",
}
_COUNT = {
    "mixture": "The number of groups was the one with the best leave-one-out likelihood among those whose groups were "
    "all distinct. ",
    "paper": "The number of groups was chosen by the elbow rule. ",
}


def check_path(path: Path) -> None:
    if path.suffix.casefold() not in (".html", ".htm"):
        raise ParlourError(f"The report's name must end in .html, and {path.name} does not.")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ParlourError(f"The report cannot be written to {path}. Name a file in a folder that you can write to.")


def write(
    path: Path, analysis: Analysis, decisions: Decisions, estimator: Grouping, scores: Scores, progress: Progress
) -> None:
    paper = estimator if isinstance(estimator, PaperGrouping) else PaperGrouping(random_state=analysis.seed)
    if paper is not estimator:
        paper.fit_regardless(decisions, progress)
    names = distinct_names(decisions.people)
    makers: list[Callable[[], Section]] = [
        lambda: groups.who(analysis, decisions),
        lambda: groups.groups(analysis, decisions, estimator),
        *[lambda: questionnaires.section(analysis, decisions, estimator.labels_, scores)] * bool(scores),
        lambda: groups.agents(analysis),
        lambda: maps.decision_maps(paper, names),
        lambda: maps.feature_spaces(paper, names),
        lambda: stability.section(paper),
        lambda: _methods(analysis, estimator, paper),
    ]
    templates = Environment(loader=PackageLoader("analysis.report", "."), autoescape=True, undefined=StrictUndefined)
    templates.filters["cell"] = cell
    marked = WATERMARK.set(analysis.simulated)
    try:
        sections = []
        for done, make in enumerate(makers):
            progress("Drawing the report", done / len(makers))
            sections.append(make())
        html = templates.get_template("report.html").render(analysis=analysis, sections=sections)
        with TemporaryDirectory(prefix=".unfinished-report-", dir=path.parent) as scratch:
            Path(scratch, "report").write_text(html, encoding="utf-8")
            Path(scratch, "report").replace(path)
    except OSError as error:
        raise ParlourError(f"The report was not written to {path}: {error.strerror}.") from error
    finally:
        WATERMARK.reset(marked)


def _methods(analysis: Analysis, estimator: Grouping, paper: PaperGrouping) -> Section:
    selection, settings = analysis.selection, estimator.get_params()
    count = "The number of groups was fixed in advance. " if analysis.groups_asked else _COUNT[analysis.method]
    fell_back = paper.chosen_ == ["x", "y"]
    features = "their summed commonalities" if fell_back else f"{', '.join(paper.chosen_)}, chosen by linear regression"
    method = _METHODS[analysis.method].format(features=features)
    closing = f"Stability rests on {settings['n_resamples']} bootstrap resamples (Parlour {version('parlour')})."
    options = {
        "--study": selection.study,
        "--condition": selection.condition,
        "--study-version": selection.version,
        "--include": ",".join(selection.include) or None,
        "--method": analysis.method,
        "--groups": analysis.groups_asked,
        "--name": analysis.name,
        "--seed": analysis.seed,
    }
    words = [word for option, value in options.items() if value is not None for word in (option, str(value))]
    rows = [("command", join(["parlour", "analyze", "number", *words])), ("seed", str(analysis.seed))]
    rows += [(name, str(value)) for name, value in settings.items() if name != "random_state"]
    parts: list[str | Table] = [_MAP + method + count + closing]
    if paper is not estimator:
        agreement = adjusted_rand_score(estimator.labels_, paper.labels_)
        parts.append(
            "The counterparts of Figures 8 to 13 show the paper's own grouping of these players, for comparison. It "
            f"agrees with the groups above at an adjusted Rand index of {agreement:.2f}. {' '.join(paper.cautions())}"
        )
    return Section("Methods and settings", [*parts, Table("settings", "Settings", "", ("setting", "value"), rows)])
