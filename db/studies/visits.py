"""A participant's way through a study: where they are, how long each screen took, and what they answered."""

from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, func, insert, select, update

from db.log import Log
from db.recording import MovedOn
from db.records import now
from db.schema import answers, enrolments, episodes, faults, visits
from db.studies.enrolments import Enrolment
from db.studies.stages import Asking, Round


class Spell(NamedTuple):
    """What has passed on a screen since it was last noted."""

    seconds: float = 0
    looked_away: int = 0
    columns: int | None = None
    rows: int | None = None


class Answer(NamedTuple):
    answer: str | None = None
    value: float | None = None


def arrive(connection: Connection, enrolment: Enrolment, label: str) -> float:
    """Open the screen that they are at. Returns how long it has been open before."""
    _touch(connection, enrolment)
    before = _amend(connection, enrolment, openings=visits.c.openings + 1)
    if before is None:
        connection.execute(insert(visits).values((enrolment.player_id, enrolment.position, label, now(), 0, 1, 0)))
    return before or 0


def note(connection: Connection, enrolment: Enrolment, spell: Spell, **changes: Any) -> float:
    """Returns how long the screen has now been open. `changes` are to the enrolment."""
    _touch(connection, enrolment, **changes)
    sums = {name: visits.c[name] + getattr(spell, name) for name in ("seconds", "looked_away")}
    return _amend(connection, enrolment, **spell._asdict() | sums) or 0


def keep_answer(connection: Connection, enrolment: Enrolment, asking: Asking, given: Answer, seconds: float) -> None:
    question, keyed = asking.question, None
    if question.trait and given.value is not None:
        keyed = given.value if question.valence > 0 else len(asking.choices) + 1 - given.value
    theirs = _answer_to(enrolment, asking)
    connection.execute(update(answers).where(*theirs).values(**given._asdict(), keyed=keyed, seconds=seconds))


def latest_episode(connection: Connection, enrolment: Enrolment, stage: Round) -> int | None:
    theirs = select(func.max(episodes.c.id)).where(episodes.c.player_id == enrolment.player_id)
    query = theirs.where(episodes.c.block == stage.block.label, episodes.c.round == stage.round)
    return cast(int | None, connection.scalar(query))


def keep_fault(log: Log, study: str, ticket: str, what: str) -> None:
    whose = select(enrolments.c.player_id).where(enrolments.c.ticket == ticket).scalar_subquery()
    with log.writing() as connection:
        connection.execute(insert(faults).values(study=study, player_id=whose, happened=now(), what=what))


def _answer_to(enrolment: Enrolment, asking: Asking) -> list[Any]:
    key = enrolment.player_id, asking.questionnaire.name, asking.item
    return [column == value for column, value in zip(answers.primary_key, key, strict=True)]


def _touch(connection: Connection, enrolment: Enrolment, **changes: Any) -> None:
    """Every write begins here, so a window that is behind writes nothing."""
    there = update(enrolments).where(enrolments.c.ticket == enrolment.ticket)
    there = there.where(enrolments.c.position == enrolment.position)
    if not connection.execute(there.values(seen=now(), **changes)).rowcount:
        raise MovedOn("This study has moved on in another window.")


def _amend(connection: Connection, enrolment: Enrolment, **changes: Any) -> float | None:
    theirs = update(visits).where(visits.c.player_id == enrolment.player_id, visits.c.position == enrolment.position)
    return cast(float | None, connection.scalar(theirs.values(changes).returning(visits.c.seconds)))
