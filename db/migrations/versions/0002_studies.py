"""Studies, their participants and their answers."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    key = sa.BigInteger().with_variant(sa.Integer, "sqlite")

    def player() -> sa.Column[int]:
        return sa.Column("player_id", key, sa.ForeignKey("players.id"), primary_key=True, autoincrement=False)

    op.add_column("episodes", sa.Column("block", sa.Text))
    op.add_column("episodes", sa.Column("practice", sa.Integer, nullable=False, server_default="0"))
    op.create_index("episodes_by_parent", "episodes", ["parent_id"], sqlite_where=sa.text("parent_id IS NOT NULL"))
    op.create_table(
        "studies",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("secret", sa.Text, nullable=False),
    )
    op.create_table(
        "versions",
        sa.Column("study", sa.Text, sa.ForeignKey("studies.name"), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("launched", sa.Text, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("plan", sa.Text, nullable=False),
    )
    op.create_table(
        "enrolments",
        player(),
        sa.Column("study", sa.Text, sa.ForeignKey("studies.name"), nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("ticket", sa.Text, nullable=False, unique=True),
        sa.Column("condition", sa.Text, nullable=False),
        sa.Column("medium", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("consented", sa.Text, nullable=False),
        sa.Column("seen", sa.Text, nullable=False),
        sa.Column("finished", sa.Text),
        sa.Column("code", sa.Text),
        sa.Column("outside_id", sa.Text),
        sa.Column("parameters", sa.Text, nullable=False),
        sa.UniqueConstraint("study", "outside_id", name="one_enrolment_an_id"),
    )
    op.create_table(
        "visits",
        player(),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("began", sa.Text, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("openings", sa.Integer, nullable=False),
        sa.Column("looked_away", sa.Integer, nullable=False),
        sa.Column("columns", sa.Integer),
        sa.Column("rows", sa.Integer),
    )
    op.create_table(
        "answers",
        player(),
        sa.Column("questionnaire", sa.Text, primary_key=True),
        sa.Column("item", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("trait", sa.Text),
        sa.Column("valence", sa.Integer),
        sa.Column("answer", sa.Text),
        sa.Column("value", sa.Double),
        sa.Column("keyed", sa.Double),
        sa.Column("seconds", sa.Double),
    )
    op.create_table(
        "withdrawals",
        sa.Column("ticket", sa.Text, primary_key=True),
        sa.Column("study", sa.Text, nullable=False),
        sa.Column("condition", sa.Text),
        sa.Column("swept", sa.Integer, nullable=False),
    )
    op.create_table(
        "faults",
        sa.Column("study", sa.Text, sa.ForeignKey("studies.name"), nullable=False),
        sa.Column("player_id", key, sa.ForeignKey("players.id")),
        sa.Column("happened", sa.Text, nullable=False),
        sa.Column("what", sa.Text, nullable=False),
    )
