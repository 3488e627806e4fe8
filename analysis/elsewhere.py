"""The groups that an analysis's people fall into in the other games that they played."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from analysis import saved
from analysis.groups.base import FEWEST_PEOPLE
from analysis.report.agreement import Elsewhere
from analysis.saved import Analysis, Settings
from common.errors import ParlourError
from db.analyses import members
from db.log import Log
from db.players import games_played
from db.records import Player

if TYPE_CHECKING:
    from analysis.pipeline import Fitted

MOST_GAMES = 5


def elsewhere(
    log: Log, analysis: Analysis, people: Sequence[Player], fit: Callable[[Settings], Fitted]
) -> list[Elsewhere]:
    """A game's newest analysis serves if it counted them all. Otherwise they are grouped with this one's settings."""
    shared = {game: set(people).intersection(who.values()) for game, who in games_played(log).items()}
    games = [game for game, both in shared.items() if game != analysis.game and len(both) >= FEWEST_PEOPLE]
    found = []
    for game in sorted(games, key=lambda game: (-len(shared[game]), game))[:MOST_GAMES]:
        other = saved.newest(log, game)
        groups = {each.player: each.group - 1 for each in members(log, other.id)} if other else {}
        if other and shared[game] <= groups.keys():
            source = f"The groups there are those of the analysis {other.name}."
        else:
            try:
                other, decisions, estimator, _ = fit(replace(analysis.settings, game=game, groups=None))
            except ParlourError as error:
                found.append(Elsewhere(game, str(error), (), {}))
                continue
            groups = dict(zip(decisions.people, estimator.labels_.tolist(), strict=True))
            source = "The groups there were found for this report, by the same method, and are not saved."
        found.append(Elsewhere(other.game_title, source, [group.title for group in other.groups], groups))
    return found
