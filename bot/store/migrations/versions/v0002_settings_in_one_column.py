"""Merges a campaign's four settings columns into one JSON column, so that a new setting needs no migration."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_SETTINGS = ("window_seconds", "resolution", "npc_reactions", "sheet_editing")


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("settings", sa.Text(), nullable=False, server_default="{}"))
    campaigns, conn = sa.table("campaigns", *map(sa.column, ("id", "settings", *_SETTINGS))), op.get_bind()
    for row in conn.execute(campaigns.select()).mappings().all():
        settings = json.dumps({name: row[name] for name in _SETTINGS})
        conn.execute(campaigns.update().where(campaigns.c.id == row["id"]).values(settings=settings))
    # Dropped in place: rebuilding the table would lose SQLite's count of the ids that have been used.
    for name in _SETTINGS:
        op.drop_column("campaigns", name)
