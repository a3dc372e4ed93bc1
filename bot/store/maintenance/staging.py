"""Hides a campaign during its import or deletion, by filing it under a made-up server id: a "staging server".

All servers share the write connection, and a large campaign would block it for too long in one transaction. So an
import writes batches under a staging server, and one short transaction then moves the campaign to its real server.
Deletion does the reverse. A staging server is a `servers` row with a negative id; it may be purged after `removed_at`.
"""

import secrets

from sqlalchemy import ColumnElement, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import names
from bot.store.connection.database import Database
from bot.store.schema import audit, campaigns, channels, encounters, pictures, scenes, servers, steps

_ROWS_AT_ONCE, _FIGHTS_AT_ONCE = 300, 50


async def new(conn: AsyncConnection, purge_at: float) -> int:
    """Returns a new made-up server id to hide a campaign under. Its data may be deleted after the time `purge_at`."""
    id = -1 - secrets.randbits(62)
    await conn.execute(servers.insert().values(id=id, removed_at=purge_at))
    return id


async def move_to_server(conn: AsyncConnection, campaign: int, server: int, name: str, *, is_default: bool) -> None:
    """Makes an imported campaign visible, by moving it from its made-up server id to `server`, under this name."""
    place = {"server_id": server, "name": name, "name_key": names.key(name), "is_default": is_default}
    (await conn.execute(campaigns.update().filter_by(id=campaign).values(place).returning(campaigns.c.id))).one()


async def stage_for_deletion(conn: AsyncConnection, which: ColumnElement[bool]) -> int:
    """Hides one server's campaigns that match `which` under a new made-up server id, and returns it for `purge`."""
    staging_server, ids = await new(conn, 0), select(campaigns.c.id).where(which)
    await conn.execute(channels.delete().where(channels.c.campaign_id.in_(ids)))
    live = encounters.update().where(encounters.c.campaign_id.in_(ids), encounters.c.live_channel.is_not(None))
    await conn.execute(live.values(live_channel=None, deadline=None, shown=encounters.c.seq, board=""))
    await conn.execute(campaigns.update().where(which).values(server_id=staging_server))
    return staging_server


async def stage_campaign_for_deletion(conn: AsyncConnection, campaign: int) -> int:
    """Hides one campaign under a new made-up server id, and returns that id for `purge`."""
    return await stage_for_deletion(conn, campaigns.c.id == campaign)


async def due(conn: AsyncConnection, now: float) -> list[int]:
    """Returns the made-up server ids whose hidden campaigns are now due to be deleted."""
    return list(await conn.scalars(select(servers.c.id).where(servers.c.id < 0, servers.c.removed_at <= now)))


async def purge(db: Database, staging_server: int) -> None:
    """Deletes a made-up server id and the campaigns hidden under it, in many short transactions."""
    is_done = False
    while not is_done:
        async with db.write() as conn:
            is_done = await _purge_some(conn, staging_server)


async def _purge_some(conn: AsyncConnection, staging_server: int) -> bool:
    campaign = await conn.scalar(select(campaigns.c.id).filter_by(server_id=staging_server).limit(1))
    if campaign is None:
        await conn.execute(servers.delete().filter_by(id=staging_server))
        return True
    some_fights = select(encounters.c.id).filter_by(campaign_id=campaign).limit(_FIGHTS_AT_ONCE)
    if fights := list(await conn.scalars(some_fights)):
        key = steps.c.encounter_id, steps.c.seq
        some = select(*key).where(steps.c.encounter_id.in_(fights)).limit(_ROWS_AT_ONCE)
        if (await conn.execute(steps.delete().where(tuple_(*key).in_(some)))).rowcount < _ROWS_AT_ONCE:
            await conn.execute(encounters.delete().where(encounters.c.id.in_(fights)))
        return False
    for table, key_of_a_large_row in ((pictures, pictures.c.key), (scenes, scenes.c.id)):
        if one := await conn.scalar(select(key_of_a_large_row).filter_by(campaign_id=campaign).limit(1)):
            await conn.execute(table.delete().filter_by(campaign_id=campaign).where(key_of_a_large_row == one))
            return False
    lines = select(audit.c.id).filter_by(campaign_id=campaign).limit(_ROWS_AT_ONCE)
    if (await conn.execute(audit.delete().where(audit.c.id.in_(lines)))).rowcount < _ROWS_AT_ONCE:
        await conn.execute(campaigns.delete().filter_by(id=campaign))
    return False
