"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    key = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    number = sa.Numeric(asdecimal=False)

    counters = op.create_table(
        "counters",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("last", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(counters, [{"name": name, "last": 0} for name in ("players", "imports", "episodes", "analyses")])
    op.create_table(
        "texts",
        sa.Column("id", key, primary_key=True, autoincrement=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "players",
        sa.Column("id", key, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("study", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("planted_style", sa.Text),
        sa.UniqueConstraint("kind", "study", "name", name="one_player_a_name"),
    )
    op.create_table(
        "imports",
        sa.Column("id", key, primary_key=True, autoincrement=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
    )
    op.create_table(
        "episodes",
        sa.Column("id", key, primary_key=True, autoincrement=False),
        sa.Column("player_id", key, sa.ForeignKey("players.id"), nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger),
        sa.Column("parent_id", key, sa.ForeignKey("episodes.id")),
        sa.Column("parent_step", sa.Integer),
        sa.Column("condition", sa.Text),
        sa.Column("company", sa.Text, nullable=False),
        sa.Column("match", sa.Text),
        sa.Column("lane", sa.Integer),
        sa.Column("agent", sa.Text),
        sa.Column("import_id", key, sa.ForeignKey("imports.id")),
        sa.Column("round", sa.Text),
        sa.Column("started", sa.Text, nullable=False),
        sa.Column("end", sa.Text, nullable=False),
        sa.Column("steps", sa.Integer, nullable=False),
        sa.Column("score", number),
        sa.Column("final_id", sa.BigInteger, nullable=False),
        sa.Column("final_state", sa.Text, nullable=False),
        sa.Column("measures", sa.Text, nullable=False),
    )
    op.create_index("episodes_by_player", "episodes", ["player_id"])
    op.create_index("episodes_by_match", "episodes", ["match"], sqlite_where=sa.text('"match" IS NOT NULL'))
    op.create_table(
        "steps",
        sa.Column("episode_id", key, sa.ForeignKey("episodes.id"), primary_key=True, autoincrement=False),
        sa.Column("step", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("observation_id", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("options_id", sa.BigInteger),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("answer_id", sa.BigInteger, nullable=False),
        sa.Column("reward", number, nullable=False),
        sa.Column("seconds", sa.Double),
        sa.Column("probability", sa.Double),
        sa.Column("notes", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "analyses",
        sa.Column("id", key, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("saved", sa.Text, nullable=False),
        sa.Column("result", sa.Text, nullable=False),
    )
    op.create_table(
        "memberships",
        sa.Column("analysis_id", key, sa.ForeignKey("analyses.id"), primary_key=True, autoincrement=False),
        sa.Column("player_id", key, sa.ForeignKey("players.id"), primary_key=True, autoincrement=False),
        sa.Column("group", sa.Integer, nullable=False),
        sa.Column("probability", sa.Double),
    )
