"""The log in a PostgreSQL database."""

from psycopg import errors
from sqlalchemy import URL, NullPool, create_engine

from db.backends.base import FULL, LOCKED, Backend
from db.schema import metadata

_WRITERS = int.from_bytes(b"parlour")


class Postgres(Backend):
    READ = "BEGIN ISOLATION LEVEL REPEATABLE READ"
    WRITE = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITERS})"

    def __init__(self, url: URL, patience: float, crowded: bool) -> None:
        """A server allows 100 connections by default, so one of a crowd keeps none between its transactions."""
        self.address = url.render_as_string(hide_password=False)
        self.place = url.difference_update_query(["password"]).render_as_string()
        settings = f"-c lock_timeout={patience * 1000:.0f} -c synchronous_commit=on"
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={
                "autocommit": True,
                "client_encoding": "utf8",
                "connect_timeout": 10,
                "options": f"{settings} {url.query.get('options', '')}",
            },
            **({"poolclass": NullPool} if crowded else {"pool_pre_ping": True}),
        )

    def reason_for(self, cause: BaseException | None) -> str | None:
        if isinstance(cause, errors.LockNotAvailable):
            return LOCKED
        return FULL if isinstance(cause, errors.DiskFull) else None

    def sweep(self) -> None:
        """The planner's statistics hold samples of values too."""
        self.run(f"VACUUM (FULL, ANALYZE) {', '.join(metadata.tables)}")
