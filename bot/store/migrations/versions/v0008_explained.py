"""Adds the table of the ideas that have been explained to each member."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "explained",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaigns.id"], name="fk_explained_campaign_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_explained"),
    )
    op.create_index("ix_explained_campaign_id", "explained", ["campaign_id"])
    op.create_index("ix_explained_user_id", "explained", ["user_id"])
