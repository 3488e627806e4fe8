"""Who is in the log."""

from typing import NamedTuple

from sqlalchemy import exists, func, select, true

from common.errors import showable
from db.episodes import PLAYER_COLUMNS, is_player
from db.log import Log
from db.records import Player
from db.schema import episodes, memberships, players


class Standing(NamedTuple):
    id: int
    rounds: int
    won: int
    group: int | None
    probability: float | None
    player: Player


def head_counts(log: Log, game: str | None = None) -> dict[tuple[str, str], int]:
    """(kind, study) -> number of players, or of those who have played that game."""
    query = select(players.c.kind, players.c.study, func.count()).group_by(players.c.kind, players.c.study)
    if game:
        query = query.where(exists().where(episodes.c.game == game, episodes.c.player_id == players.c.id))
    with log.reading() as connection:
        return {(kind, study): count for kind, study, count in connection.execute(query)}


def standings(log: Log, limit: int, after: int = 0, analysis_id: int | None = None) -> list[Standing]:
    """Players in the order they arrived, a page at a time, with their group in one analysis."""
    rounds = select(func.count()).where(episodes.c.player_id == players.c.id)
    counts = rounds.scalar_subquery(), rounds.where(episodes.c.end == "won").scalar_subquery()
    belongs = (memberships.c.player_id == players.c.id) & (memberships.c.analysis_id == analysis_id)
    query = (
        select(players.c.id, *counts, memberships.c.group, memberships.c.probability, *PLAYER_COLUMNS)
        .select_from(players.outerjoin(memberships, belongs))
        .where(players.c.id > after)
        .order_by(players.c.id)
    )
    with log.reading() as connection:
        return [Standing._make((*row[:-4], Player(*row[-4:]))) for row in connection.execute(query.limit(limit))]


def named(log: Log, name: str) -> dict[int, Player]:
    """The people, real or simulated, who have this name, by id."""
    query = select(players.c.id, *PLAYER_COLUMNS).where(players.c.kind != "agent", players.c.name == showable(name))
    with log.reading() as connection:
        return {row[0]: Player(*row[1:]) for row in connection.execute(query)}


def games_played(log: Log, player: Player | None = None, study: str | None = None) -> dict[str, dict[int, Player]]:
    """For each game, the people, real or simulated, who have played it, by id."""
    query = select(episodes.c.game, players.c.id, *PLAYER_COLUMNS).join_from(players, episodes).distinct()
    query = query.where(players.c.kind != "agent", is_player(player) if player else true())
    query = query if study is None else query.where(players.c.study == study)
    found: dict[str, dict[int, Player]] = {}
    with log.reading() as connection:
        for game, player_id, *who in connection.execute(query):
            found.setdefault(game, {})[player_id] = Player(*who)
    return found


def games_of_people(log: Log) -> list[str]:
    """Those that anyone but an agent has played. It steps through an index, and reads few episodes."""
    found: list[str] = []
    kind = select(players.c.kind).where(players.c.id == episodes.c.player_id).scalar_subquery()
    by_people = select(episodes.c.id).where(kind != "agent").limit(1)
    with log.reading() as connection:
        game: str | None = ""
        while game := connection.scalar(select(func.min(episodes.c.game)).where(episodes.c.game > game)):
            found += [game] * bool(connection.scalar(by_people.where(episodes.c.game == game)))
    return found
