"""A study's versions. One that has been launched never changes."""

from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import insert, select

from common.errors import ParlourError, quoted
from db.cohorts import PILOT
from db.log import Log
from db.records import now
from db.schema import players, studies, versions
from db.studies.plan import Design


class Version(NamedTuple):
    study: str
    number: int
    design: Design


def launch(log: Log, design: Design, file: str, pilot: bool = False) -> tuple[Version, bool]:
    """The version that has this design, and whether it is new. A change of comments or layout makes no version."""
    name = design.plan.name + PILOT * pilot
    with log.writing() as connection:
        newest = select(versions.c.version, versions.c.plan).where(versions.c.study == name)
        number, stored = connection.execute(newest.order_by(versions.c.version.desc()).limit(1)).first() or (0, None)
        if stored and Design.model_validate_json(stored).model_dump() == design.model_dump():
            return Version(name, number, design), False
        if not stored:
            if connection.scalar(select(players.c.id).where(players.c.study == name).limit(1)):
                raise ParlourError(f"name: The log has imported or simulated data as {quoted(name)}. Choose another.")
            connection.execute(insert(studies).values(name=name, secret=token_hex(32)))
        row = name, number + 1, now(), file, design.model_dump_json()
        connection.execute(insert(versions).values(row))
    return Version(name, number + 1, design), True


def numbered(log: Log, study: str, number: int) -> Version:
    with log.reading() as connection:
        query = select(versions.c.plan).where(versions.c.study == study, versions.c.version == number)
        return Version(study, number, Design.model_validate_json(connection.execute(query).scalar_one()))


def secret_of(log: Log, study: str) -> bytes:
    with log.reading() as connection:
        return bytes.fromhex(connection.execute(select(studies.c.secret).where(studies.c.name == study)).scalar_one())
