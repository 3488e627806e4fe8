"""One person's double."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from agents.base import Agent, Odds
from agents.spawned import StyleAgent
from analysis import saved
from analysis.decisions import Decisions
from analysis.number import decisions as number
from analysis.saved import NUMBER
from analysis.summary import distinct_names
from common.errors import ParlourError, quoted
from common.progress import Progress, silent
from db import analyses
from db.cohorts import INCLUDES, Cohort, Selection, choose
from db.log import Log
from db.players import games_played, named
from db.records import Player
from games import library
from games.base import GameInfo, Turn

_EXACT = re.compile(r"(.+)@([0-9]{1,18})\.([0-9]{1,18})\.([0-9]{1,18})")


class Twin(Agent):
    """Fitted on all that the player has played: of the number game, or of every story and choice game. Where that is
    little, it leans on their group."""

    def __init__(self, log: Log, player: Player, up_to: int | None = None, analysis_id: int | None = None) -> None:
        """`up_to` is the last episode to count, and `analysis_id` the analysis to lean on, or 0 for none."""
        self._log, self._player, self._up_to, self._analysis_id = log, player, up_to, analysis_id
        self._games = sorted(games_played(log, player))
        self.name, self.title = f"twin:{player.name}", f"Twin of {player.label}"
        self.blurb = f"{self.title}, fitted on their own moves."

    def plays(self, game: GameInfo) -> bool:
        return bool(self._alike(game))

    def ready_for(self, game: GameInfo) -> Agent:
        log, cohorts = self._log, self._cohorts(game)
        if not cohorts:
            kind = "the number game" if game == NUMBER else "a story or choice game that is installed"
            raise ParlourError(f"{quoted(self._player.name)} has made no move in {kind} yet, so has no twin there.")
        [player_id] = cohorts[0][1].players
        belongs = analyses.groups_of(log, player_id, self._alike(game))
        if (analysis_id := max(belongs, default=None) if self._analysis_id is None else self._analysis_id) is None:
            analysis = next(filter(None, (saved.newest(log, each.name) for each, _ in cohorts)), None)
        else:
            analysis = saved.numbered(log, analysis_id)

        def fit(progress: Progress) -> Any:
            """Their group is that in the newest analysis that counted them, or else the nearest in the newest."""
            decisions = _decisions(log, cohorts, progress)
            if analysis and analysis.id in belongs:
                return decisions.style(lean_on=analysis.groups[belongs[analysis.id] - 1].style)
            return decisions.style(lean_on=analysis and analysis.place(decisions)[0].group.style)

        double = StyleAgent(fit(silent) if game == NUMBER else fit)
        last = max(cohort.rounds[-1].episode_id for _, cohort in cohorts)
        double.named(
            self.name, f"{self.name}@{player_id}.{last}.{analysis.id if analysis else 0}", self.title, self.blurb
        )
        return double.ready_for(game)

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        raise RuntimeError("What plays is the agent that `ready_for` returns.")

    def _alike(self, game: GameInfo) -> list[str]:
        return [name for name in self._games if (name == NUMBER.name) == (game == NUMBER)]

    def _cohorts(self, game: GameInfo) -> list[tuple[GameInfo, Cohort]]:
        """A game that is no longer there is passed over."""
        games, everything = [], Selection(include=tuple(INCLUDES))
        for name in self._alike(game):
            with suppress(ParlourError):
                games.append(library.find(name))
        with self._log.reading() as connection:
            cohorts = [(each, choose(connection, each, everything, self._player, self._up_to)) for each in games]
        return [each for each in cohorts if each[1].rounds]


def _decisions(log: Log, cohorts: list[tuple[GameInfo, Cohort]], progress: Progress) -> Decisions:
    if cohorts[0][0] == NUMBER:
        return number.read(log, cohorts[0][1])
    from analysis.text.reading import read

    return read(log, cohorts, progress)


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
