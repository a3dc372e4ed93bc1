"""Deletes a server's data 30 days after the bot was removed from the server."""

from collections.abc import Callable, Collection

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.campaigns import belongs_to
from bot.store.maintenance import staging
from bot.store.schema import servers

KEPT_AFTER_REMOVAL = 30 * 24 * 3600


async def set_removed(conn: AsyncConnection, ids: Collection[int], at: float | None) -> None:
    """Records when the bot was removed from the servers, unless already recorded. An `at` of None clears the time."""
    for id in ids:
        changing = servers.c.removed_at.is_not(None) if at is None else servers.c.removed_at.is_(None)
        await conn.execute(servers.update().where(servers.c.id == id, changing).values(removed_at=at))


async def reconcile(conn: AsyncConnection, ours: Callable[[int], bool], present: Collection[int], now: float) -> None:
    """Records removals and rejoins that happened while the bot was offline, and queues expired data for deletion."""
    real = select(servers.c.id, servers.c.removed_at).where(servers.c.id > 0)
    stored = {id: at for id, at in await conn.execute(real) if ours(id)}
    await set_removed(conn, [id for id, at in stored.items() if at is not None and id in present], None)
    await set_removed(conn, [id for id, at in stored.items() if at is None and id not in present], now)
    for id, at in stored.items():
        if id not in present and at is not None and at <= now - KEPT_AFTER_REMOVAL:
            await staging.stage_for_deletion(conn, belongs_to(id))
            await conn.execute(servers.delete().where(servers.c.id == id))
