"""Opening the log, and its transactions."""

from contextlib import AbstractContextManager

from sqlalchemy import Connection, inspect

from db.backends import backend_for
from db.backends.base import LogError
from db.schema import REVISION

__all__ = ["Log", "LogError"]


class Log:
    """A database that any number of processes may use at once.

    `address` is a file's path, or a `sqlite:///` or `postgresql://` URL. `patience` is how many seconds a write waits
    for another one. `crowded` says that this is one of very many processes.
    """

    def __init__(self, address: str | None = None, patience: float = 30, crowded: bool = False) -> None:
        self._backend = backend = backend_for(address, patience, crowded)
        self.address, self.sweep, self.close = backend.address, backend.sweep, backend.engine.dispose
        with self.reading() as connection:
            revision = self._revision(connection)
        backend.prepare()
        if revision != REVISION:
            self._upgrade()

    def reading(self) -> AbstractContextManager[Connection]:
        """A snapshot: every query in it sees the log as the first one did, and holds up no writer."""
        return self._backend.opening_with(self._backend.READ)

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing, one writer at a time, and on the disk by the time the block is left."""
        return self._backend.opening_with(self._backend.WRITE)

    def _revision(self, connection: Connection) -> str | None:
        if not (tables := inspect(connection).get_table_names()):
            return None
        if not {"alembic_version", "episodes", "steps"} <= set(tables):
            raise LogError(f"{self._backend.place} is another program's database, not a Parlour log.")
        revision: str = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()
        if revision > REVISION:
            raise LogError(f"{self._backend.place} was written by a newer Parlour. Upgrade Parlour to open it.")
        return revision

    def _upgrade(self) -> None:
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "db:migrations")
        # Of many processes that find the log out of date, one upgrades it and the rest then find nothing to do.
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
