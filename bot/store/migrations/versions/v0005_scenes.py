"""Adds the table of scenes."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    texts = ("name", "name_key", "pictures", "intro", "notes", "setup", "earlier")
    op.create_table(
        "scenes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaigns.id"], name="fk_scenes_campaign_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_scenes"),
        sa.UniqueConstraint("campaign_id", "name_key", name="uq_scenes_campaign_id_name_key"),
        sqlite_autoincrement=True,
    )
