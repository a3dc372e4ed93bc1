"""Adds the ladder: each campaign's season, ratings, and first tries at the daily fight."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def _create_for_each_player_of_a_fight(table: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("encounter_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        *columns,
        sa.ForeignKeyConstraint(
            ["encounter_id"], ["encounters.id"], name=f"fk_{table}_encounter_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("encounter_id", "user_id", name=f"pk_{table}"),
    )


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("season", sa.Integer(), nullable=False, server_default="1"))
    _create_for_each_player_of_a_fight(
        "ratings",
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("duels", sa.Integer(), nullable=False),
        sa.Column("won", sa.Integer(), nullable=False),
    )
    op.create_index("ix_ratings_user_id", "ratings", ["user_id"])
    _create_for_each_player_of_a_fight(
        "daily_tries",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("result", sa.Text()),
        sa.Column("health", sa.Integer(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
    )
    op.create_index("ix_daily_tries_day", "daily_tries", ["day"])
