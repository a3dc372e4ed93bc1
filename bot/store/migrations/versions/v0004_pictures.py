"""Adds the table of pictures, and a portrait for each character."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "pictures",
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaigns.id"], name="fk_pictures_campaign_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "key", name="pk_pictures"),
    )
    op.create_index("ix_pictures_user_id", "pictures", ["user_id"])
    op.add_column("characters", sa.Column("portrait", sa.Text()))
