"""Adds the table of each member's results in spars and duels."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "results",
        sa.Column("encounter_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["encounter_id"], ["encounters.id"], name="fk_results_encounter_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("encounter_id", "user_id", name="pk_results"),
    )
    op.create_index("ix_results_user_id", "results", ["user_id"])
