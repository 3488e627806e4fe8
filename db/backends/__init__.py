"""What differs between the databases that can hold the log."""

from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from common.paths import home
from db.backends.base import Backend, LogError
from db.backends.sqlite import SQLite

_FORMS = "Give a file's path, sqlite:///PATH or postgresql://USER@HOST/DATABASE."


def backend_for(address: str | None, patience: float, crowded: bool) -> Backend:
    if address is None:
        return SQLite(home() / "parlour.db", patience)
    if "://" in address:
        try:
            url = make_url(address)
        except (ArgumentError, ValueError) as error:
            raise LogError(f"--db is not a database URL. {_FORMS}") from error
        if url.get_backend_name() in ("postgresql", "postgres"):
            from db.backends.postgres import Postgres

            return Postgres(url, patience, crowded)
        if url.get_backend_name() != "sqlite":
            raise LogError(f"The log cannot be kept in {url.get_backend_name()}. {_FORMS}")
        address = url.database or ""
    if address in ("", ":memory:"):
        raise LogError("--db needs a file: a log in memory would lose every move.")
    return SQLite(Path(address).expanduser().absolute(), patience)
