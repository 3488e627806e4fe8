"""The log in one SQLite file, in WAL mode."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, create_engine, event

from db.backends.base import FULL, LOCKED, Backend, LogError

_REASONS = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: "The disk refused a read or write, and may be full. Check it and try again",
    sqlite3.SQLITE_READONLY: "The log is read-only. Check its permissions",
    sqlite3.SQLITE_CANTOPEN: "The log cannot be opened. Check that its folder exists and can be written to",
    sqlite3.SQLITE_NOTADB: "This file is not a database",
    sqlite3.SQLITE_CORRUPT: "The log is damaged. Restore it from a backup",
}


class SQLite(Backend):
    READ, WRITE = "BEGIN", "BEGIN IMMEDIATE"

    def __init__(self, path: Path, patience: float) -> None:
        self.address = self.place = str(path)
        self.patience = patience
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": patience, "isolation_level": None}
        )
        event.listen(self.engine, "connect", _configure)

    def reason_for(self, cause: BaseException | None) -> str | None:
        return _REASONS.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)

    def prepare(self) -> None:
        """A restored backup may have lost its mode. SQLite does not wait for the lock that the change needs, so the
        waiting is done here. A log that cannot be written can still be read."""
        for _ in self.attempts():
            try:
                return self.run("PRAGMA journal_mode = WAL")
            except LogError as error:
                if str(error).startswith(_REASONS[sqlite3.SQLITE_READONLY]):
                    return None
                if not str(error).startswith(LOCKED):
                    raise

    def sweep(self) -> None:
        """Old pages stay in the write-ahead file until it is emptied, which no reader of them allows."""
        with self.opening_with("VACUUM") as connection:
            for _ in self.attempts():
                if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    break


def _configure(connection: sqlite3.Connection, record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
