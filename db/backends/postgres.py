"""The log in a PostgreSQL database."""

from psycopg import errors
from sqlalchemy import URL, NullPool, create_engine, text

from db.backends.base import FULL, LOCKED, Backend, LogError
from db.schema import metadata

_WRITERS = int.from_bytes(b"parlour")
_OWNS = text(
    "SELECT bool_and(pg_has_role(relowner, 'USAGE')) FROM pg_class"
    " WHERE relname = ANY(:tables) AND pg_table_is_visible(oid)"
)
_OLDER_SNAPSHOTS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    " AND backend_type IS DISTINCT FROM 'autovacuum worker' AND age(backend_xmin) > age(CAST(:now AS xid))"
)


class Postgres(Backend):
    READ = "BEGIN ISOLATION LEVEL REPEATABLE READ"
    WRITE = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITERS})"

    def __init__(self, url: URL, patience: float, crowded: bool) -> None:
        """A server allows 100 connections by default, so one of a crowd keeps none between its transactions."""
        self.patience = patience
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
        """VACUUM passes over another role's tables in silence, and keeps whatever an older snapshot can still see. The
        planner's statistics hold samples of values too."""
        with self.opening_with("SELECT 1") as connection:
            if not connection.execute(_OWNS, {"tables": list(metadata.tables)}).scalar():
                raise LogError(f"Only the owner of the log's tables can rewrite them ({self.place}).")
            now = connection.exec_driver_sql("SELECT pg_snapshot_xmax(pg_current_snapshot())::xid::text").scalar()
            for _ in self.attempts():
                if not connection.execute(_OLDER_SNAPSHOTS, {"now": now}).scalar():
                    break
        self.run(f"VACUUM (FULL, ANALYZE) {', '.join(metadata.tables)}")
