"""Erasing one person from the log."""

from collections.abc import Collection, Iterator, Sequence
from itertools import batched
from secrets import token_hex

from orjson import dumps, loads
from sqlalchemy import ColumnElement, Connection, case, delete, func, insert, or_, select, update

from common.errors import ParlourError, quoted, showable
from db import analyses, experiments, schema
from db.cohorts import check_study
from db.episodes import PLAYER_COLUMNS, is_player
from db.log import Log
from db.records import Player
from db.schema import enrolments, episodes, imports, players, steps, texts, withdrawals

_TEXTS = [column for table in (steps, episodes) for column in table.c if column.name.endswith("_id")]
_TEXTS = [column for column in _TEXTS if not column.foreign_keys]
_IDS_A_QUERY = 10_000


def identify(log: Log, study: str, who: str) -> Player:
    """By their name in the study, or by the id that they came with."""
    who = showable(who.strip())
    named = select(*PLAYER_COLUMNS).select_from(players.outerjoin(enrolments))
    named = named.where(players.c.study == study, players.c.kind != "agent")
    with log.reading() as connection:
        for fold in (lambda text: text), func.lower:
            wanted = or_(fold(players.c.name) == fold(who), fold(enrolments.c.outside_id) == fold(who))
            if len(found := connection.execute(named.where(wanted)).all()) == 1:
                return Player(*found[0])
            if found:
                raise ParlourError(f"{quoted(who)} could be any of: {', '.join(row.name for row in found)}.")
        check_study(connection, study or None)
    raise ParlourError(f"The study {quoted(study)} has nobody called {quoted(who)}. They may have withdrawn already.")


def other_studies_of(log: Log, player: Player) -> list[str]:
    """Those that the same outside id took part in."""
    theirs = select(enrolments.c.outside_id).join(players).where(is_player(player))
    with log.reading() as connection:
        same = select(enrolments.c.study).where(enrolments.c.outside_id == connection.scalar(theirs))
        return list(
            connection.scalars(same.where(enrolments.c.outside_id.is_not(None), enrolments.c.study != player.study))
        )


def erase(log: Log, player: Player) -> list[str]:
    """Delete all that is theirs, and name the analyses that counted them. `finish_erasing` must follow."""
    with log.writing() as connection:
        if (player_id := connection.scalar(select(players.c.id).where(is_player(player)))) is None:
            return []
        left = select(enrolments.c.ticket, enrolments.c.condition).where(enrolments.c.player_id == player_id)
        ticket, condition = connection.execute(left).first() or (token_hex(16), None)
        connection.execute(insert(withdrawals).values((ticket, player.study, condition, 0)))

        twin = episodes.c.agent.like("twin:%") & episodes.c.agent.regexp_match(rf"@{player_id}\.[0-9]+\.[0-9]+$")
        agents = select(players.c.id).where(players.c.kind == "agent")
        beside = episodes.c.match.in_(select(episodes.c.match).where(episodes.c.player_id == player_id))
        doomed = (episodes.c.player_id == player_id) | (episodes.c.player_id.in_(agents) & (twin | beside))
        found = connection.execute(
            select(episodes.c.id, episodes.c.player_id, episodes.c.import_id).where(doomed)
        ).all()
        _delete_episodes(connection, [row.id for row in found])
        _forget_adviser(connection, twin)
        experiments.forget(connection, f"twin:{player.name}")

        playing = select(episodes.c.id).where(episodes.c.player_id == players.c.id).exists()
        idle = select(players.c.id).where(players.c.id.in_({player_id, *(row.player_id for row in found)}), ~playing)
        gone = connection.scalars(idle).all()
        stale = analyses.strip(connection, gone)
        for table in schema.answers, schema.visits, schema.faults, enrolments:
            connection.execute(delete(table).where(table.c.player_id.in_(gone)))
        connection.execute(delete(players).where(players.c.id.in_(gone)))
        used = select(episodes.c.id).where(episodes.c.import_id == imports.c.id).exists()
        connection.execute(delete(imports).where(imports.c.id.in_({row.import_id for row in found} - {None}), ~used))
    return stale


def finish_erasing(log: Log) -> bool:
    """Clear the log's files of the remains of everyone who has withdrawn. Returns whether there were any."""
    if pending := unswept(log):
        log.sweep()
        with log.writing() as connection:
            connection.execute(update(withdrawals).where(withdrawals.c.ticket.in_(pending)).values(swept=1))
    return bool(pending)


def unswept(log: Log) -> set[str]:
    with log.reading() as connection:
        return set(connection.scalars(select(withdrawals.c.ticket).where(withdrawals.c.swept == 0)))


def erased_among(log: Log, tickets: Collection[str]) -> list[str]:
    query = select(withdrawals.c.ticket).where(withdrawals.c.swept == 1, withdrawals.c.ticket.in_(tickets))
    with log.reading() as connection:
        return list(connection.scalars(query))


def _delete_episodes(connection: Connection, ids: Sequence[int]) -> None:
    """Somebody else's episode that began from one of these keeps its moves, but can no longer be resumed."""
    shown: set[int] = set()
    for some in batched(ids, _IDS_A_QUERY, strict=False):
        orphaned = update(episodes).where(episodes.c.parent_id.in_(some))
        ended = case((episodes.c.end == "open", "quit"), else_=episodes.c.end)
        connection.execute(orphaned.values(parent_id=None, parent_step=None, seed=None, end=ended))
        for table, key in (steps, steps.c.episode_id), (episodes, episodes.c.id):
            columns = [column for column in _TEXTS if column.table is table]
            for row in connection.execute(delete(table).where(key.in_(some)).returning(*columns)):
                shown.update(filter(None, row))
    for some in batched(shown, _IDS_A_QUERY, strict=False):
        connection.execute(delete(texts).where(texts.c.id.in_(set(some) - set(_still_shown(connection, some)))))


def _still_shown(connection: Connection, text_ids: Sequence[int]) -> Iterator[int]:
    for column in _TEXTS:
        yield from connection.scalars(select(column).distinct().where(column.in_(text_ids)))


def _forget_adviser(connection: Connection, twin: ColumnElement[bool]) -> None:
    """Those whom the twin advised keep their own moves."""
    advised = select(steps.c.episode_id, steps.c.step, steps.c.notes).where(steps.c.notes.is_not(None))
    for episode_id, step, notes in connection.execute(
        advised.where(steps.c.episode_id.in_(select(episodes.c.id).where(twin)))
    ).all():
        if "advice" in (kept := loads(notes)):
            kept["advice"] = {"agent": "withdrawn", "taken": kept["advice"]["taken"], "traits": {}}
            theirs = update(steps).where(steps.c.episode_id == episode_id, steps.c.step == step)
            connection.execute(theirs.values(notes=dumps(kept).decode()))
    connection.execute(update(episodes).where(twin).values(agent=None))
