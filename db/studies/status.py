"""How a study stands: its cells, who is where, and what has gone wrong."""

from collections import Counter
from typing import NamedTuple

from orjson import dumps, loads
from sqlalchemy import case, func, select

from common.errors import ParlourError, quoted
from db.log import Log
from db.records import now
from db.schema import enrolments, episodes, faults, players, versions, visits, withdrawals

STATES = "finished", "active", "dropped", "withdrawn"
_MOST_FAULTS = 20


class Whereabouts(NamedTuple):
    participant: str
    condition: str
    version: int
    medium: str
    state: str
    stage: str | None
    moves: int
    seen: str
    ticket: str


class Fault(NamedTuple):
    happened: str
    participant: str | None
    what: str


class Status(NamedTuple):
    study: str
    version: int
    cells: dict[str, dict[str, int]]
    """Condition -> state -> how many, over all versions."""
    people: list[Whereabouts]
    """Those who are active and then the rest, with the latest to be seen first."""
    fault_count: int
    faults: list[Fault]

    @property
    def totals(self) -> dict[str, int]:
        return {state: sum(cell[state] for cell in self.cells.values()) for state in STATES}

    def as_json(self) -> bytes:
        people = [dict(zip(each._fields[:-1], each, strict=False)) for each in self.people]
        faults = [each._asdict() for each in self.faults]
        return dumps(self._asdict() | {"totals": self.totals, "people": people, "faults": faults})


def launched(log: Log) -> list[str]:
    """The latest first."""
    query = select(versions.c.study).group_by(versions.c.study)
    with log.reading() as connection:
        return list(connection.scalars(query.order_by(func.max(versions.c.launched).desc(), versions.c.study)))


def status(log: Log, study: str, most_people: int | None = None) -> Status:
    if study not in (known := launched(log)):
        there = f"The log has: {', '.join(known[:20])}." if known else "`parlour study serve` or `run` launches one."
        raise ParlourError(f"No study called {quoted(study)} has been launched. {there}")
    with log.reading() as connection:
        newest = select(versions.c.version, versions.c.plan).where(versions.c.study == study)
        version, design = connection.execute(newest.order_by(versions.c.version.desc()).limit(1)).one()
        plan, theirs = loads(design)["plan"], enrolments.c
        state = case(
            (theirs.finished.is_not(None), "finished"),
            (theirs.seen >= now(plan["dropout_minutes"]), "active"),
            else_="dropped",
        )
        gone = connection.scalars(select(withdrawals.c.condition).where(withdrawals.c.study == study))
        counts = Counter((condition, "withdrawn") for condition in gone if condition)
        counts.update(map(tuple, connection.execute(select(theirs.condition, state).where(theirs.study == study))))
        conditions = [*(each["name"] for each in plan["conditions"]), *(condition for condition, _ in counts)]
        cells = {condition: {each: counts[condition, each] for each in STATES} for condition in conditions}

        moves = select(func.coalesce(func.sum(episodes.c.steps), 0)).where(episodes.c.player_id == theirs.player_id)
        at = select(visits.c.stage).where(visits.c.player_id == theirs.player_id, visits.c.position == theirs.position)
        where = state, at.scalar_subquery(), moves.scalar_subquery(), theirs.seen, theirs.ticket
        people = (
            select(players.c.name, theirs.condition, theirs.version, theirs.medium, *where)
            .join_from(enrolments, players)
            .where(theirs.study == study)
            .order_by(state != "active", theirs.seen.desc(), theirs.player_id)
        )
        wrong = select(faults.c.happened, players.c.name, faults.c.what).select_from(faults.outerjoin(players))
        wrong = wrong.where(faults.c.study == study).order_by(faults.c.happened.desc())
        return Status(
            study,
            version,
            cells,
            [Whereabouts(*row) for row in connection.execute(people.limit(most_people))],
            connection.scalar(select(func.count()).where(faults.c.study == study)) or 0,
            [Fault(*row) for row in connection.execute(wrong.limit(_MOST_FAULTS))],
        )
