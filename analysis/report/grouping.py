"""The report on groups of players."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from shlex import join

from sklearn.metrics import adjusted_rand_score

from analysis.decisions import Decisions
from analysis.groups.base import Grouping
from analysis.groups.paper.method import PaperGrouping
from analysis.report import agreement, groups, maps, page, questionnaires, ranks, stability
from analysis.report.parts import Section, Table
from analysis.saved import Analysis
from analysis.summary import distinct_names
from analysis.text.decisions import TextDecisions
from common.progress import Progress
from db.names import counted
from db.studies.scores import Scores

_NUMBER = (
    "Players searched for a whole number from 1 to 1000 by asking whether it was bigger than, or equal to, a number of "
    "their choice. ",
    "the kind of question and its place in the range, at three stages (over 100, 31 to 100 and 11 to 30 numbers left)",
)
_TEXT = (
    "A classifier labelled every option on offer as low, neutral or high in each of eight traits, and a decision is "
    "the rank of the option that was taken. In a story, a person's options are those that Parlour's search finds, "
    "with its gestures and whatever was typed. Where one number is needed, the traits' ranks lie end to end, and a "
    "move falls in the trait where its rank is most extreme. ",
    "the ranks in each trait, with tied options sharing theirs",
)
_MAP = (
    "The Decision Map follows Zhou and Khatibi (Eq. 1 to 6), with a floor of 0.01 on each cluster's standard "
    "deviation. "
)
_METHODS = {
    "mixture": (
        "Players were grouped by a mixture over {over}, fitted by leave-one-player-out expectation-maximisation. "
    ),
    "paper": "Each decision was placed by its order-free and order-related commonality and assigned to one of six "
    "clusters, and players were grouped by k-means on {features}. ",
}
_COUNT = {
    "mixture": "The number of groups was the one with the best leave-one-out likelihood among those whose groups were "
    "all distinct. ",
    "paper": "The number of groups was chosen by the elbow rule. ",
}


def write(
    path: Path,
    analysis: Analysis,
    decisions: Decisions,
    estimator: Grouping,
    scores: Scores,
    others: list[agreement.Elsewhere],
    progress: Progress,
) -> None:
    paper = estimator if isinstance(estimator, PaperGrouping) else PaperGrouping(random_state=analysis.seed)
    if paper is not estimator:
        paper.fit_regardless(decisions, progress)
    names = distinct_names(decisions.people)
    makers: list[Callable[[], Section]] = [
        lambda: groups.who(analysis, decisions),
        lambda: groups.groups(analysis, decisions, estimator),
        *[lambda: questionnaires.section(analysis, decisions, estimator.labels_, scores)] * bool(scores),
        lambda: agreement.section(
            analysis, dict(zip(decisions.people, estimator.labels_.tolist(), strict=True)), others
        ),
        lambda: groups.agents(analysis),
        lambda: maps.decision_maps(
            paper, names, ranks.trait_maps(decisions) if isinstance(decisions, TextDecisions) else None
        ),
        lambda: maps.feature_spaces(paper, names),
        lambda: stability.section(paper),
        lambda: _methods(analysis, estimator, paper, isinstance(decisions, TextDecisions)),
    ]
    lead = (
        f"{analysis.game_title}: {analysis.who} in {counted(len(analysis.groups), 'group')}, by the {analysis.method} "
        "method. Figure and table numbers in brackets are those of Zhou and Khatibi, “Exploring Artificial Personality "
        "Grouping Through Decision Making in Feature Spaces”."
    )
    page.publish(
        path,
        page.Front(analysis.name, "groups of players", lead, analysis.cautions, analysis.simulated),
        makers,
        progress,
    )


def _methods(analysis: Analysis, estimator: Grouping, paper: PaperGrouping, text: bool) -> Section:
    selection, settings = analysis.selection, estimator.get_params()
    count = "The number of groups was fixed in advance. " if analysis.groups_asked else _COUNT[analysis.method]
    fell_back = paper.chosen_ == ["x", "y"]
    features = "their summed commonalities" if fell_back else f"{', '.join(paper.chosen_)}, chosen by linear regression"
    task, over = _TEXT if text else _NUMBER
    method = _METHODS[analysis.method].format(features=features, over=over)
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
    rows = [("command", join(["parlour", "analyze", analysis.game, *words])), ("seed", str(analysis.seed))]
    rows += [(name, str(value)) for name, value in settings.items() if name != "random_state"]
    parts: list[str | Table] = [task + _MAP + method + count + closing]
    if paper is not estimator:
        index = adjusted_rand_score(estimator.labels_, paper.labels_)
        parts.append(
            "The counterparts of Figures 8 to 13 show the paper's own grouping of these players, for comparison. It "
            f"agrees with the groups above at an adjusted Rand index of {index:.2f}. {' '.join(paper.cautions())}"
        )
    return Section("Methods and settings", [*parts, Table("settings", "Settings", "", ("setting", "value"), rows)])
