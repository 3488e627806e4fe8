"""Alembic migrations. `db.log.Log` runs them when it opens a log that is out of date."""
