"""Saved analyses, and who belongs to their groups."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from orjson import dumps, loads
from sqlalchemy import ColumnElement, Connection, delete, func, select, true, update

from common.errors import ParlourError, quoted, showable
from db.episodes import PLAYER_COLUMNS
from db.log import Log
from db.names import checked_name
from db.recording import insert_rows, reserve_ids
from db.records import Player, now
from db.schema import analyses, memberships, players


class Stored(NamedTuple):
    id: int
    name: str
    result: dict[str, Any]


class Member(NamedTuple):
    player: Player
    group: int
    probability: float | None


_STALE = "Somebody who was counted has since withdrawn. Run this analysis again."
_PINNED = re.compile(r"(.+)@([0-9]{1,18})")


def checked_analysis_name(typed: str) -> str:
    name = checked_name(typed, "analysis's name")
    if _PINNED.fullmatch(name):
        raise ParlourError(
            f"{quoted(name)} cannot name an analysis: @ and a number mark a version. Give another --name."
        )
    return name


def as_json(result: Any) -> str:
    """Dataclasses become objects, arrays become lists, and NaN becomes null."""
    return dumps(result, default=lambda array: array.tolist()).decode()


def store(log: Log, name: str, game: str, result: Any, members: Iterable[tuple[int, int, float | None]]) -> int:
    """Save an analysis with its (player id, group, probability) rows. Earlier ones of that name are kept."""
    with log.writing() as connection:
        [analysis_id] = reserve_ids(connection, analyses, 1)
        body = as_json(result)
        insert_rows(connection, analyses, [(analysis_id, name, game, now(), body)])
        insert_rows(connection, memberships, [(analysis_id, *member) for member in members])
    return analysis_id


def find(log: Log, name: str) -> Stored | None:
    """The newest analysis called NAME, or for `NAME@7` the one numbered 7."""
    if pinned := _PINNED.fullmatch(name):
        stored = numbered(log, int(pinned[2]))
        return stored if stored and stored.name == pinned[1] else None
    return _newest(log, analyses.c.name == showable(name))


def numbered(log: Log, analysis_id: int) -> Stored | None:
    return _newest(log, analyses.c.id == analysis_id)


def latest(log: Log, game: str | None) -> Stored | None:
    return _newest(log, true() if game is None else analyses.c.game == game)


def _newest(log: Log, wanted: ColumnElement[bool]) -> Stored | None:
    query = select(analyses.c.id, analyses.c.name, analyses.c.result).where(wanted).order_by(analyses.c.id.desc())
    with log.reading() as connection:
        row = connection.execute(query.limit(1)).first()
    return None if row is None else Stored(row.id, row.name, loads(row.result))


def names(log: Log) -> list[str]:
    """The most recently saved first."""
    query = select(analyses.c.name).group_by(analyses.c.name).order_by(func.max(analyses.c.id).desc())
    with log.reading() as connection:
        return list(connection.scalars(query))


def members(log: Log, analysis_id: int) -> list[Member]:
    query = select(*PLAYER_COLUMNS, memberships.c.group, memberships.c.probability).join_from(memberships, players)
    query = query.where(memberships.c.analysis_id == analysis_id).order_by(players.c.name, players.c.study)
    with log.reading() as connection:
        return [Member(Player(*row[:4]), *row[4:]) for row in connection.execute(query)]


def groups_of(log: Log, player_id: int, games: Collection[str]) -> dict[int, int]:
    """Analysis id -> the player's group in it."""
    query = select(memberships.c.analysis_id, memberships.c.group).join_from(memberships, analyses)
    query = query.where(memberships.c.player_id == player_id, analyses.c.game.in_(games))
    with log.reading() as connection:
        return {row.analysis_id: row.group for row in connection.execute(query)}


def strip(connection: Connection, player_ids: Collection[int]) -> list[str]:
    """Take these players out of every analysis. Returns the names whose newest analysis was fitted with them in it."""
    theirs = select(memberships.c.analysis_id, memberships.c.group, players.c.kind).join_from(memberships, players)
    touched = set()
    for analysis_id, group, kind in connection.execute(theirs.where(players.c.id.in_(player_ids))).all():
        touched.add(analysis_id)
        result = loads(connection.execute(select(analyses.c.result).where(analyses.c.id == analysis_id)).scalar_one())
        result["groups"][group - 1]["size"] -= 1
        result["counted"][kind] -= 1
        result["cautions"] = list(dict.fromkeys([_STALE, *result["cautions"]]))
        connection.execute(update(analyses).where(analyses.c.id == analysis_id).values(result=as_json(result)))
    connection.execute(delete(memberships).where(memberships.c.player_id.in_(player_ids)))
    newest = select(analyses.c.name, func.max(analyses.c.id)).group_by(analyses.c.name).order_by(analyses.c.name)
    return [name for name, analysis_id in connection.execute(newest) if analysis_id in touched]
