"""Letting somebody into a study, and finding them again."""

from collections.abc import Mapping
from dataclasses import dataclass
from secrets import choice, token_hex
from typing import Literal, NamedTuple

from orjson import dumps
from sqlalchemy import ColumnElement, Connection, func, insert, select

from common.errors import ParlourError
from db.cohorts import PILOT
from db.episodes import PLAYER_COLUMNS
from db.log import Log
from db.recording import insert_rows, player_ids
from db.records import Player, now
from db.schema import answers, enrolments, players, withdrawals
from db.studies.versions import Version
from games.seeds import or_fresh

Medium = Literal["web", "lab", "bot"]
_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
"""None that can be taken for another."""


class Withdrawn(ParlourError):
    def __init__(self) -> None:
        super().__init__("You have withdrawn from this study, and your data has been erased.")


class NoPlace(ParlourError):
    """Worded for the participant."""


class Arrival(NamedTuple):
    """Somebody at the door. None of this is stored until they consent."""

    ticket: str
    medium: Medium
    parameters: Mapping[str, str] = {}

    @classmethod
    def new(cls, medium: Medium, parameters: Mapping[str, str] | None = None) -> Arrival:
        return cls(token_hex(16), medium, parameters or {})


@dataclass
class Enrolment:
    """The fields are columns of `schema.enrolments`."""

    player_id: int
    ticket: str
    version: int
    condition: str
    seed: int
    position: int
    code: str | None
    parameters: str
    player: Player


def readable(length: int) -> str:
    return "".join(choice(_LETTERS) for _ in range(length))


def find(log: Log, ticket: str) -> Enrolment | None:
    """None before they consent. Raises Withdrawn."""
    with log.reading() as connection:
        return _by_ticket(connection, ticket)


def at_the_door(log: Log, version: Version, ticket: str) -> Enrolment | None:
    """`find`, which also raises NoPlace for a newcomer to a study that is full."""
    with log.reading() as connection:
        if not (known := _by_ticket(connection, ticket)):
            _check_room(connection, version)
        return known


def by_outside_id(log: Log, study: str, outside_id: str) -> Enrolment | None:
    with log.reading() as connection:
        return _first(connection, (enrolments.c.study == study) & (enrolments.c.outside_id == outside_id))


def _check_room(connection: Connection, version: Version) -> None:
    wanted = None if version.study.endswith(PILOT) else version.design.plan.participants
    if wanted and (connection.scalar(select(func.count()).where(_hold_places(version))) or 0) >= wanted:
        raise NoPlace("This study has all the participants that it needs. Thank you for your interest.")


def enrol(log: Log, version: Version, arrival: Arrival, style: str | None = None) -> Enrolment:
    """Count the cells and take a place in the emptiest, in one transaction. A second try finds the first."""
    plan = version.design.plan
    outside_id = arrival.parameters.get(plan.link.id)
    with log.writing() as connection:
        if known := _by_ticket(connection, arrival.ticket):
            return known
        same_id = (enrolments.c.study == version.study) & (enrolments.c.outside_id == outside_id)
        if outside_id and _first(connection, same_id):
            raise NoPlace("You have already begun in another browser. Open your link again to carry on.")
        _check_room(connection, version)
        cells = select(enrolments.c.condition, func.count()).group_by(enrolments.c.condition)
        taken = connection.execute(cells.where(_hold_places(version), enrolments.c.version == version.number))
        sizes = {each.name: 0 for each in plan.conditions} | dict(taken.all())
        bot = arrival.medium == "bot"
        player = Player(
            "simulated" if bot else "person", f"{'sim' if bot else 'p'}-{readable(8)}", version.study, style
        )
        player_id = player_ids(connection, [player])[player]
        row = {
            "player_id": player_id,
            "study": version.study,
            "version": version.number,
            "ticket": arrival.ticket,
            "condition": choice([name for name, size in sizes.items() if size == min(sizes.values())]),
            "medium": arrival.medium,
            "seed": or_fresh(None),
            "position": 0,
            "consented": now(),
            "seen": now(),
            "outside_id": outside_id,
            "parameters": dumps(dict(arrival.parameters)).decode(),
        }
        connection.execute(insert(enrolments), row)
        unanswered = [
            (player_id, each.name, item, asked.text, asked.trait, asked.trait and asked.valence, *[None] * 4)
            for each in plan.questionnaires
            for item, asked in enumerate(each.questions, 1)
        ]
        insert_rows(connection, answers, unanswered)
        enrolment = _by_ticket(connection, arrival.ticket)
    assert enrolment
    return enrolment


def _hold_places(version: Version) -> ColumnElement[bool]:
    """Those who finished or were lately active, so that a drop-out frees their place."""
    lately = enrolments.c.seen >= now(version.design.plan.dropout_minutes)
    return (enrolments.c.study == version.study) & (enrolments.c.finished.is_not(None) | lately)


def _by_ticket(connection: Connection, ticket: str) -> Enrolment | None:
    if connection.scalar(select(withdrawals.c.ticket).where(withdrawals.c.ticket == ticket)):
        raise Withdrawn
    return _first(connection, enrolments.c.ticket == ticket)


def _first(connection: Connection, wanted: ColumnElement[bool]) -> Enrolment | None:
    columns = [enrolments.c[name] for name in Enrolment.__dataclass_fields__ if name != "player"]
    row = connection.execute(select(*columns, *PLAYER_COLUMNS).join_from(enrolments, players).where(wanted)).first()
    return row and Enrolment(**dict(zip(row._fields, row[:-4], strict=False)), player=Player(*row[-4:]))
