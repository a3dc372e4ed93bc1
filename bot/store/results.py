"""Stores what comes of matches (spars and duels): wins and losses, ratings, and first tries at the daily fight.

Every row is worked out from its fight, so importing a campaign restores them all.
"""

from collections import Counter, defaultdict
from dataclasses import asdict
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight import matches
from bot.fight.state import Fight
from bot.store.schema import daily_tries, encounters, ratings, results

Record = Counter[tuple[str, str]]
"""A member's match counts by mode and result, such as `{("duel", "won"): 3}`."""
Rows = dict[str, list[dict[str, Any]]]
"""One fight's rows by the name of their table, without `encounter_id`."""
TABLES = results, ratings, daily_tries


async def store(conn: AsyncConnection, encounter_id: int, rows: Rows) -> None:
    """Stores the match's rows, replacing any that were stored for it before."""
    for table in TABLES:
        await conn.execute(table.delete().filter_by(encounter_id=encounter_id))
    await add(conn, {encounter_id: rows})


async def add(conn: AsyncConnection, by_fight: dict[int, Rows]) -> None:
    """Stores the rows of fights that have none yet."""
    for table in TABLES:
        if new := [row | {"encounter_id": id} for id, rows in by_fight.items() for row in rows.get(table.name, ())]:
            await conn.execute(table.insert(), new)


def rows_for(fight: Fight) -> Rows:
    """Returns the fight's rows. A first try at the daily fight has one from its start, and the rest once decided."""
    if (match := fight.match) is None or not (match.first_try or fight.match_is_over):
        return {}
    outcome, players = matches.results(fight), fight.players
    rows: Rows = {results.name: [{"kind": match.kind, "user_id": user, "result": how} for user, how in outcome.items()]}
    if rated := match.rated:
        when = {"season": rated.season, "at": rated.at}
        rows[ratings.name] = [when | asdict(rated.after[f.id]) | {"user_id": user} for user, f in players.items()]
    if match.first_try:
        rounds = (fight.encounter.verdict or fight.encounter).round if outcome else 0
        rows[daily_tries.name] = [
            {"user_id": user, "day": match.daily, "result": outcome.get(user), "rounds": rounds}
            | {"health": max(0, f.sheet.health - f.total_damage) if outcome else 0}
            for user, f in players.items()
        ]
    return rows


async def in_campaign(conn: AsyncConnection, campaign: int) -> dict[int, Record]:
    """Returns each user's match counts in the campaign, by user id."""
    columns = results.c.user_id, results.c.kind, results.c.result
    query = select(*columns, func.count()).join(encounters).where(encounters.c.campaign_id == campaign)
    records: dict[int, Record] = defaultdict(Counter)
    for user, kind, result, count in await conn.execute(query.group_by(*columns)):
        records[user][kind, result] = count
    return dict(records)
