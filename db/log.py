"""Opening the log, and its transactions."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from common.errors import ParlourError
from common.paths import home
from db.schema import REVISION


class LogError(ParlourError):
    """The log could not be read or written. Nothing of the failed write is in it."""


class Log:
    """A SQLite database that any number of processes may use at once.

    `address` is a file's path or a `sqlite:///` URL. `patience` is how many seconds a write waits for another one.
    """

    def __init__(self, address: str | None = None, patience: float = 30) -> None:
        self.path = _path_of(address)
        self._patience = patience
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)), connect_args={"timeout": patience, "isolation_level": None}
        )
        event.listen(self._engine, "connect", _configure)
        with self.reading() as connection:
            revision = self._revision(connection)
        if revision != REVISION:
            self._upgrade()

    def reading(self) -> AbstractContextManager[Connection]:
        """A snapshot: every query in it sees the log as the first one did, and holds up no writer."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing, and on the disk by the time the block is left."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DBAPIError as error:
            raise self._explained(error.orig) from error

    def _explained(self, cause: BaseException | None) -> LogError:
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        reason = {
            sqlite3.SQLITE_BUSY: "The log is locked by another program. Close that, or try again in a moment",
            sqlite3.SQLITE_FULL: "The disk is full. Free some space and try again",
            sqlite3.SQLITE_IOERR: "The disk refused a read or write, and may be full. Check it and try again",
            sqlite3.SQLITE_READONLY: "The log is read-only. Check its permissions",
            sqlite3.SQLITE_CANTOPEN: "The log cannot be opened. Check that its folder exists and can be written to",
            sqlite3.SQLITE_NOTADB: "This file is not a database",
            sqlite3.SQLITE_CORRUPT: "The log is damaged. Restore it from a backup",
        }.get(code, f"The log reported: {cause}")
        return LogError(f"{reason} ({self.path}).")

    def _revision(self, connection: Connection) -> str | None:
        tables = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE type = 'table'").scalars().all()
        if not tables:
            return None
        if not {"alembic_version", "episodes", "steps"} <= set(tables):
            raise LogError(f"{self.path} is another program's database, not a Parlour log.")
        revision: str = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()
        if revision > REVISION:
            raise LogError(f"{self.path} was written by a newer Parlour. Upgrade Parlour to open it.")
        return revision

    def _upgrade(self) -> None:
        from alembic import command
        from alembic.config import Config

        self._use_wal()
        config = Config()
        config.set_main_option("script_location", "db:migrations")
        # Of many processes that find the log out of date, one upgrades it and the rest then find nothing to do.
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def _use_wal(self) -> None:
        """SQLite does not wait for the lock that this change needs, so the waiting is done here."""
        deadline = time.monotonic() + self._patience
        while True:
            try:
                with self._transaction("PRAGMA journal_mode = WAL"):
                    return
            except LogError as error:
                cause = getattr(error.__cause__, "orig", None)
                if getattr(cause, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)


def _path_of(address: str | None) -> Path:
    if address is None:
        return home() / "parlour.db"
    if "://" in address:
        try:
            url = make_url(address)
        except (ArgumentError, ValueError) as error:
            raise LogError("--db is not a database URL. Give a file's path, or sqlite:///PATH.") from error
        if url.get_backend_name() != "sqlite":
            raise LogError(
                f"The log cannot be kept in {url.get_backend_name()}. Give a file's path, or sqlite:///PATH."
            )
        address = url.database or ""
    if address in ("", ":memory:"):
        raise LogError("--db needs a file: a log in memory would lose every move.")
    return Path(address).expanduser().absolute()


def _configure(connection: sqlite3.Connection, record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
