"""One person's double."""

import re

from agents.spawned import StyleAgent
from analysis import saved
from analysis.decisions import Decisions, from_log
from analysis.saved import Analysis, Group
from analysis.styles import Style
from analysis.summary import distinct_names
from analysis.wording import describe
from common.errors import ParlourError, quoted
from db import analyses
from db.cohorts import INCLUDES, Selection
from db.log import Log
from db.players import named
from db.records import Player

_EXACT = re.compile(r"(.+)@([0-9]{1,18})\.([0-9]{1,18})\.([0-9]{1,18})")


class Twin(StyleAgent):
    """Fitted on all that the player has played. At a stage where that is little, it leans on their group."""

    def __init__(self, log: Log, player: Player, up_to: int | None = None, analysis_id: int | None = None) -> None:
        """`up_to` is the last episode to count, and `analysis_id` the analysis to lean on, or 0 for none."""
        decisions, cohort = from_log(log, Selection(include=tuple(INCLUDES)), player=player, up_to=up_to)
        if not decisions.people:
            raise ParlourError(f"{quoted(player.name)} has made no move in the number game yet, so has no twin.")
        [player_id] = cohort.players
        analysis, group = _group_of(log, player_id, decisions, analysis_id)
        style = Style.fit(decisions, lean_on=group.style if group else None)
        super().__init__(style)
        self.name = f"twin:{player.name}"
        self.title = f"Twin of {player.label}"
        leaning = f", leaning on the {analysis.title(group)}" if analysis and group else ""
        self.blurb = f"{self.title}{leaning}. {describe(style, decisions.mean_questions()).sentence}"
        self._version = f"{player_id}.{cohort.rounds[-1].episode_id}.{analysis.id if analysis else 0}"

    @property
    def exact_name(self) -> str:
        return f"{self.name}@{self._version}"


def twin(log: Log, reference: str) -> Twin:
    """`reference` is a name; or `NAME (kind, study)`, as analyses tell namesakes apart; or an exact name."""
    if (exact := _EXACT.fullmatch(reference)) and (player := named(log, exact[1]).get(int(exact[2]))):
        return Twin(log, player, int(exact[3]), int(exact[4]))
    for end in (len(reference), *(match.start() for match in re.finditer(r" \((person|simulated)[,)]", reference))):
        namesakes = list(named(log, reference[:end]).values())
        choices = dict(zip(distinct_names(namesakes), namesakes, strict=True))
        if reference in choices:
            return Twin(log, choices[reference])
        if choices:
            raise ParlourError(
                f"Which {quoted(reference[:end])}? Choose from: {'; '.join(f'twin:{c}' for c in choices)}."
            )
    raise ParlourError(f"Nobody called {quoted(reference)} has played, so there is no such twin.")


def _group_of(
    log: Log, player_id: int, decisions: Decisions, analysis_id: int | None
) -> tuple[Analysis, Group] | tuple[None, None]:
    """Their group in the newest analysis that counted them, or else the nearest in the newest analysis."""
    belongs = analyses.groups_of(log, player_id)
    if analysis_id is None and belongs:
        analysis_id = max(belongs)
    analysis = saved.newest(log) if analysis_id is None else saved.numbered(log, analysis_id)
    if analysis is None:
        return None, None
    if analysis.id in belongs:
        return analysis, analysis.groups[belongs[analysis.id] - 1]
    return analysis, analysis.place(decisions)[0].group
