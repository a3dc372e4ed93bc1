"""Carries each player character's points over to the second price list, so that none is put over its budget."""

import json

import sqlalchemy as sa
from alembic import op
from pydantic import TypeAdapter

from rules import Sheet
from rules.points.budgets import PointBalance
from rules.points.repricing import carried_over

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    conn, sheets, balances = op.get_bind(), TypeAdapter(Sheet), TypeAdapter(PointBalance)
    theirs = sa.text("SELECT id, sheet, purse FROM characters WHERE campaign_id = :campaign AND NOT npc")
    for campaign, settings in conn.execute(sa.text("SELECT id, settings FROM campaigns")).all():
        budget = json.loads(settings).get("budget", 0)
        for id, sheet, purse in conn.execute(theirs, {"campaign": campaign}).all():
            old = balances.validate_json(purse)
            if (new := carried_over(old, sheets.validate_json(sheet), budget)) != old:
                values = {"id": id, "purse": balances.dump_json(new, exclude_defaults=True).decode()}
                conn.execute(sa.text("UPDATE characters SET purse = :purse WHERE id = :id"), values)
