"""Starting points: the steps of logged episodes from which undo, restore and part-way starts go on."""

from typing import NamedTuple

from orjson import dumps
from sqlalchemy import select

from db.episodes import is_player, load_episode
from db.log import Log
from db.records import Episode, Move, Player, aside_note
from db.schema import episodes, players, steps


class Point(NamedTuple):
    episode_id: int
    step: int
    """How many of its steps have been made."""


class Stretch(NamedTuple):
    episode: Episode
    moves: list[Move]


def way_to(log: Log, point: Point | None) -> list[Stretch]:
    """The moves that lead to a point from the beginning, episode by episode."""
    stretches = []
    with log.reading() as connection:
        while point:
            episode = load_episode(connection, point.episode_id)
            stretches.append(Stretch(episode, episode.moves[: point.step]))
            point = start_of(episode)
    return stretches[::-1]


def start_of(episode: Episode) -> Point | None:
    return None if episode.parent_id is None else Point(episode.parent_id, episode.parent_step or 0)


def before_last_move(way: list[Stretch], player: Player) -> Point | None:
    """Where undo goes. Only one's own moves can be undone."""
    for episode, moves in reversed(way):
        for step in reversed(range(len(moves))):
            if not moves[step].aside:
                return Point(episode.id, step) if episode.id and episode.player == player else None
    return None


def last_save(log: Log, like: Episode) -> Point | None:
    """By that episode's player in its game, and in a study, in its round."""
    query = (
        select(steps.c.episode_id, steps.c.step)
        .select_from(steps.join(episodes).join(players))
        .where(is_player(like.player), episodes.c.fingerprint == like.fingerprint, episodes.c.game == like.game)
        .where(episodes.c.block == like.block, episodes.c.round == like.round)
        .where(steps.c.notes == dumps(aside_note("save")).decode())
        .order_by(episodes.c.id.desc(), steps.c.step.desc())
    )
    with log.reading() as connection:
        row = connection.execute(query.limit(1)).first()
    return Point(*row) if row else None
