"""Adds a character's notes, and the `purse` column: its build points on top of the campaign's budget."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("characters", sa.Column("notes", sa.Text(), nullable=False, server_default=""))
    op.add_column("characters", sa.Column("purse", sa.Text(), nullable=False, server_default="{}"))
