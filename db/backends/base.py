"""What the log asks of a database."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from common.errors import ParlourError

LOCKED = "The log is locked by another program. Close that, or try again in a moment"
FULL = "The disk is full. Free some space and try again"


class LogError(ParlourError):
    """The log could not be read or written. Nothing of the failed write is in it."""


class Backend(ABC):
    engine: Engine
    """Its driver begins no transaction by itself."""
    address: str
    """Opens the same log in another process."""
    place: str
    """The address as it may be shown."""
    patience: float
    """Seconds to wait for another program."""
    READ: str
    WRITE: str
    """Begins a transaction that waits for every other writer, so that what it reads still holds when it commits."""

    @contextmanager
    def opening_with(self, statement: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(statement)
                yield connection
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = getattr(error, "orig", error)
            reason = self.reason_for(cause) or f"The log reported: {str(cause).partition('\n')[0]}"
            raise LogError(f"{reason} ({self.place}).") from error

    def run(self, statement: str) -> None:
        """Outside any transaction."""
        with self.opening_with(statement):
            pass

    def attempts(self) -> Iterator[None]:
        """For a wait that the database will not do itself: leave the loop on success, or it ends in an error."""
        deadline = time.monotonic() + self.patience
        while True:
            yield
            if time.monotonic() > deadline:
                raise LogError(f"{LOCKED} ({self.place}).")
            time.sleep(0.02)

    @abstractmethod
    def reason_for(self, cause: BaseException | None) -> str | None: ...

    def prepare(self) -> None:  # noqa: B027
        """Whenever the log is opened, once it is known to be one."""

    @abstractmethod
    def sweep(self) -> None:
        """Rewrite the log's files without the remains of deleted rows."""
