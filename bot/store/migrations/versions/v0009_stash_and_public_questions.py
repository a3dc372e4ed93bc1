"""Adds the party's stash, questions that are asked in public, and the manoeuvres used between fights."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def _belongs_to(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE")


def upgrade() -> None:
    op.add_column("characters", sa.Column("helping", sa.Text(), nullable=False, server_default="{}"))
    op.create_table(
        "public_questions",
        sa.Column("id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        _belongs_to("public_questions", "campaign_id", "campaigns"),
        sa.PrimaryKeyConstraint("id", name="pk_public_questions"),
    )
    op.create_index("ix_public_questions_campaign_id", "public_questions", ["campaign_id"])
    op.create_table(
        "stash",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("piece", sa.Text(), nullable=False),
        sa.Column("encounter_id", sa.Integer()),
        sa.Column("taken_by", sa.Integer()),
        _belongs_to("stash", "campaign_id", "campaigns"),
        _belongs_to("stash", "taken_by", "characters"),
        sa.PrimaryKeyConstraint("id", name="pk_stash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_stash_campaign_id", "stash", ["campaign_id"])
    op.create_index("ix_stash_taken_by", "stash", ["taken_by"])
