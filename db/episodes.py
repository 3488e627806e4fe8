"""Reading episodes back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from orjson import loads
from sqlalchemy import ColumnElement, Connection, Row, ScalarSelect, func, select

from common.errors import ParlourError
from db.log import Log
from db.records import Company, Episode, Move, Player
from db.schema import episodes, players, steps, texts
from games.base import End, GameInfo, Turn

PLAYER_COLUMNS = players.c.kind, players.c.name, players.c.study, players.c.planted_style


class Summary(NamedTuple):
    """One line of the history."""

    id: int
    game: str
    company: Company
    started: str
    end: End
    steps: int
    player: Player


def text_of(text_id: ColumnElement[Any]) -> ScalarSelect[Any]:
    return select(texts.c.body).where(texts.c.id == text_id).scalar_subquery()


def is_player(player: Player) -> ColumnElement[bool]:
    return (players.c.kind == player.kind) & (players.c.study == player.study) & (players.c.name == player.name)


def history(
    log: Log, limit: int | None, *, before: int | None = None, kind: str | None = None, player: Player | None = None
) -> list[Summary]:
    """Episodes from the newest back, a page at a time."""
    query = select(*(episodes.c[name] for name in Summary._fields[:-1]), *PLAYER_COLUMNS).join_from(episodes, players)
    if before is not None:
        query = query.where(episodes.c.id < before)
    if kind is not None:
        query = query.where(players.c.kind == kind)
    if player is not None:
        query = query.where(is_player(player))
    with log.reading() as connection:
        rows = connection.execute(query.order_by(episodes.c.id.desc()).limit(limit))
        return [Summary._make((*row[:-4], Player(*row[-4:]))) for row in rows]


def unfinished(log: Log, player: Player, game: GameInfo) -> int | None:
    """The player's latest episode of this version of the game, if it is still open."""
    latest = select(episodes.c.id, episodes.c.end).join(players).where(is_player(player))
    latest = latest.where(episodes.c.game == game.name, episodes.c.fingerprint == game.fingerprint)
    with log.reading() as connection:
        row = connection.execute(latest.order_by(episodes.c.id.desc()).limit(1)).first()
    return row.id if row and row.end == "open" else None


def left_open(log: Log, player: Player, limit: int) -> list[tuple[int, str]]:
    """The games whose latest episode by this player is open, with that episode, from the newest back."""
    latest = select(func.max(episodes.c.id)).join(players).where(is_player(player)).group_by(episodes.c.game)
    query = select(episodes.c.id, episodes.c.game).where(episodes.c.id.in_(latest), episodes.c.end == "open")
    with log.reading() as connection:
        return [(row.id, row.game) for row in connection.execute(query.order_by(episodes.c.id.desc()).limit(limit))]


def load_match(log: Log, episode_id: int) -> list[Episode]:
    """An episode together with those that were played beside it, in lane order. A lane that was branched
    by undo or restore is represented by its newest episode."""
    with log.reading() as connection:
        episode = load_episode(connection, episode_id)
        if episode.match is None:
            return [episode]
        lanes = select(episodes.c.lane, func.max(episodes.c.id)).where(episodes.c.match == episode.match)
        newest = connection.execute(lanes.group_by(episodes.c.lane).order_by(episodes.c.lane)).all()
        return [episode if lane == episode.lane else load_episode(connection, id_) for lane, id_ in newest]


def load_episode(connection: Connection, episode_id: int) -> Episode:
    header = select(episodes, text_of(episodes.c.final_id).label("final"), *PLAYER_COLUMNS).join(players)
    row = connection.execute(header.where(episodes.c.id == episode_id)).first() if 0 < episode_id < 2**63 else None
    if row is None:
        raise ParlourError(f"There is no episode {episode_id} in the log. History lists them.")
    shown = [text_of(steps.c[f"{name}_id"]).label(name) for name in ("observation", "options", "answer")]
    rows = connection.execute(
        select(steps, *shown).where(steps.c.episode_id == episode_id).order_by(steps.c.step)
    ).all()
    turns = _turns(row, rows)
    return Episode(
        **{name: value for name, value in row._asdict().items() if name in Episode.__dataclass_fields__},
        player=Player(*row[-4:]),
        turn=turns[-1],
        moves=[
            Move(before, step.action, after, step.seconds, step.probability, _json(step.options), _json(step.notes))
            for step, before, after in zip(rows, turns, turns[1:], strict=False)
        ],
        saved=len(rows),
        closed=row.end != "open",
    )


def _turns(header: Row[Any], rows: Sequence[Row[Any]]) -> list[Turn]:
    """The turn before each step and the last one, as they were stored. Scores are counted back from the final one."""
    views = [(step.observation, step.state) for step in rows] + [(header.final, header.final_state)]
    replies = [("", 0)] + [(step.answer, step.reward) for step in rows]
    score = None if header.score is None else header.score - sum(step.reward for step in rows)
    turns = []
    for (observation, state), (answer, reward) in zip(views, replies, strict=True):
        score = None if score is None else score + reward
        turns.append(Turn(observation, loads(state), answer, reward, score))
    turns[-1] = turns[-1]._replace(end=header.end, measures=loads(header.measures))
    return turns


def _json(text: str | None) -> Any:
    return None if text is None else loads(text)
