"""Deleting data: one person's when they ask, and a server's once the bot has been removed for long enough."""

from collections.abc import Callable, Collection

from sqlalchemy import Column, ColumnElement, func, literal, or_, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.campaigns import belongs_to
from bot.store.schema import audit, campaigns, characters, encounters, members, questions, results, servers, steps

KEPT_AFTER_REMOVAL = 30 * 24 * 3600


async def set_removed(conn: AsyncConnection, ids: Collection[int], at: float | None) -> None:
    """Stores when the bot was removed from these servers, or with None that it is back. The first time stands."""
    for id in ids:
        changing = servers.c.removed_at.is_not(None) if at is None else servers.c.removed_at.is_(None)
        await conn.execute(servers.update().where(servers.c.id == id, changing).values(removed_at=at))


async def reconcile(conn: AsyncConnection, ours: Callable[[int], bool], present: Collection[int], now: float) -> None:
    """Notes removals and returns that happened while the bot was offline, and deletes what is due."""
    stored = {id: at for id, at in await conn.execute(select(servers.c.id, servers.c.removed_at)) if ours(id)}
    await set_removed(conn, [id for id, at in stored.items() if at is not None and id in present], None)
    await set_removed(conn, [id for id, at in stored.items() if at is None and id not in present], now)
    for id, at in stored.items():
        if id not in present and at is not None and at <= now - KEPT_AFTER_REMOVAL:
            await conn.execute(servers.delete().where(servers.c.id == id))


async def campaigns_knowing(conn: AsyncConnection, user: int, server: int | None) -> list[int]:
    """The campaigns that may hold a sheet of the user's, or a copy of one. With no `server`, on every server."""
    scope = select(campaigns.c.id).where(belongs_to(server))
    digits = str(user)
    traces = (
        (characters, characters.c.owner == user),
        (audit, or_(audit.c.user_id == user, audit.c.text.contains(digits))),
        (encounters, encounters.c.state.contains(digits)),
    )
    found = (select(table.c.campaign_id).where(table.c.campaign_id.in_(scope), trace) for table, trace in traces)
    return sorted(await conn.scalars(union(*found)))


async def forget(conn: AsyncConnection, user: int, server: int | None, now: float) -> int:
    """Deletes the user's characters and takes their id out of all else. Returns how many characters went.

    A bench stays, or deleting one's data would lift it. With no `server`, it is done everywhere.
    """
    here = belongs_to(server)
    scope = select(campaigns.c.id).where(here)
    fights = select(encounters.c.id).where(encounters.c.campaign_id.in_(scope))
    digits = str(user)

    async def scrub(column: Column[str], within: ColumnElement[bool], **more: object) -> None:
        # User 0 is nobody: their fighters fall to the GMs.
        changes = {column.name: func.replace(column, digits, "0"), **more}
        await conn.execute(column.table.update().where(within, column.contains(digits)).values(changes))

    # An empty step makes one that was loaded before this fail, rather than write the id back.
    named = select(encounters.c.id, encounters.c.seq + 1, literal(now), literal("[]")).with_for_update()
    named = named.where(encounters.c.id.in_(fights), encounters.c.state.contains(digits))
    await conn.execute(steps.insert().from_select(["encounter_id", "seq", "at", "events"], named))
    await scrub(encounters.c.state, encounters.c.id.in_(fights), seq=encounters.c.seq + 1, shown=encounters.c.shown + 1)
    await scrub(steps.c.events, steps.c.encounter_id.in_(fights))
    await scrub(audit.c.text, audit.c.campaign_id.in_(scope))
    for table, within in ((steps, steps.c.encounter_id.in_(fights)), (audit, audit.c.campaign_id.in_(scope))):
        await conn.execute(table.update().where(within, table.c.user_id == user).values(user_id=None))
    await conn.execute(campaigns.update().where(here, campaigns.c.created_by == user).values(created_by=None))
    await conn.execute(results.delete().where(results.c.encounter_id.in_(fights), results.c.user_id == user))
    await conn.execute(questions.delete().where(questions.c.user_id == user))
    await conn.execute(members.delete().where(members.c.campaign_id.in_(scope)).filter_by(subject=user, standing="gm"))
    owned = characters.delete().where(characters.c.campaign_id.in_(scope), characters.c.owner == user)
    return (await conn.execute(owned)).rowcount
