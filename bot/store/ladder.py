"""Reads a campaign's ladder and its daily results. `results` writes them."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight.matches import DAY, Result
from bot.ratings import Rating
from bot.store.campaigns import Campaign
from bot.store.schema import campaigns, daily_tries, encounters, ratings


class DailyTry(NamedTuple):
    """A member's first try at a day's fight. `result` is None until it is over, and `health` is what was left."""

    result: Result | None
    health: int
    rounds: int
    channel: int | None
    """Where it is still being played, if it is."""


async def standings(conn: AsyncConnection, campaign: Campaign, of: Collection[int] | None = None) -> dict[int, Rating]:
    """Returns this season's ratings by user id, the highest first. `of` limits it to those users."""
    newest = func.row_number().over(partition_by=ratings.c.user_id, order_by=ratings.c.duels.desc())
    every = select(ratings, newest.label("newest")).join(encounters)
    every = every.where(encounters.c.campaign_id == campaign.id, ratings.c.season == campaign.season)
    rows = (every if of is None else every.where(ratings.c.user_id.in_(of))).subquery().c
    query = select(*rows["user_id", "mu", "sigma", "duels", "won"]).where(rows.newest == 1)
    found = await conn.execute(query.order_by(rows.mu.desc(), rows.at, rows.user_id))
    return {row.user_id: Rating(row.mu, row.sigma, row.duels, row.won) for row in found}


async def recent_duels(conn: AsyncConnection, campaign: int, pair: Collection[int], now: float) -> int:
    """Counts the rated duels between two users in the last 24 hours."""
    theirs = select(ratings.c.encounter_id).join(encounters).where(encounters.c.campaign_id == campaign)
    theirs = theirs.where(ratings.c.user_id.in_(pair), ratings.c.at > now - DAY)
    return len((await conn.execute(theirs.group_by(ratings.c.encounter_id).having(func.count() == 2))).all())


async def set_season(conn: AsyncConnection, campaign: int, season: int) -> None:
    """Makes this the campaign's season. Only that season's duels count on its ladder."""
    await conn.execute(campaigns.update().filter_by(id=campaign).values(season=season))


async def daily_results(conn: AsyncConnection, campaign: int, day: int) -> dict[int, DailyTry]:
    """Returns each user's first try at that day's fight, in the order in which they began."""
    query = select(daily_tries, encounters.c.live_channel).join(encounters)
    query = query.where(encounters.c.campaign_id == campaign, daily_tries.c.day == day)
    tries: dict[int, DailyTry] = {}
    for row in await conn.execute(query.order_by(daily_tries.c.encounter_id)):
        channel = None if row.result else row.live_channel
        tries.setdefault(row.user_id, DailyTry(row.result, row.health, row.rounds, channel))
    return tries
