"""Experiments and their cells."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_index("episodes_by_game", "episodes", ["game", "player_id"])
    op.create_table(
        "experiments",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("grid", sa.Text, nullable=False),
    )
    op.create_table(
        "cells",
        sa.Column("experiment", sa.Text, sa.ForeignKey("experiments.name"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("agent", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("finished", sa.Text, nullable=False),
        sa.Column("failure", sa.Text),
        sa.Column("first_episode", sa.BigInteger),
        sa.Column("episodes", sa.Integer, nullable=False),
        sa.Column("facts", sa.Text, nullable=False),
    )
