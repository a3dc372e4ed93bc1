"""Stores each member's results in matches (spars and duels)."""

from collections import Counter, defaultdict
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight import matches
from bot.fight.state import Fight
from bot.store.schema import encounters, results

Record = Counter[tuple[str, str]]
"""A member's match counts by mode and result, such as `{("duel", "won"): 3}`."""


async def store(conn: AsyncConnection, encounter_id: int, fight: Fight) -> None:
    """Stores the match's results, replacing any that were stored for it before."""
    await conn.execute(results.delete().filter_by(encounter_id=encounter_id))
    if rows := rows_for(fight):
        await conn.execute(results.insert(), [row | {"encounter_id": encounter_id} for row in rows])


def rows_for(fight: Fight) -> list[dict[str, Any]]:
    """Returns the fight's `results` rows, without `encounter_id`. Only a decided match has any."""
    kind = fight.match and fight.match.kind
    return [{"kind": kind, "user_id": user, "result": how} for user, how in matches.results(fight).items()]


async def in_campaign(conn: AsyncConnection, campaign: int) -> dict[int, Record]:
    """Returns each user's match counts in the campaign, by user id."""
    columns = results.c.user_id, results.c.kind, results.c.result
    query = select(*columns, func.count()).join(encounters).where(encounters.c.campaign_id == campaign)
    records: dict[int, Record] = defaultdict(Counter)
    for user, kind, result, count in await conn.execute(query.group_by(*columns)):
        records[user][kind, result] = count
    return dict(records)
