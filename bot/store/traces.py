"""Finds and erases a user's id throughout the database, for `/privacy`.

Searches run on read connections. The write connection only updates the rows that were found, a few per transaction. An
interrupted erasure is safe to run again.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from sqlalchemy import Column, ColumnElement, bindparam, func, literal, or_, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import results
from bot.store.campaigns import belongs_to
from bot.store.connection.database import Database
from bot.store.schema import (
    audit,
    campaigns,
    characters,
    encounters,
    explained,
    members,
    public_questions,
    questions,
    steps,
)

T = TypeVar("T")
_FIGHTS_SEARCHED, _FIGHTS_WRITTEN, _ROWS_WRITTEN = 100, 20, 300


def chunked(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Yields the items in chunks of `size`."""
    return (items[start : start + size] for start in range(0, len(items), size))


async def campaign_ids(conn: AsyncConnection, server: int | None) -> list[int]:
    """Returns the ids of the server's campaigns. A `server` of None means every server."""
    return list(await conn.scalars(select(campaigns.c.id).where(belongs_to(server)).order_by(campaigns.c.id)))


async def fight_ids(conn: AsyncConnection, among: Sequence[int]) -> list[int]:
    """Returns the ids of the fights in the campaigns `among`."""
    return list(await conn.scalars(select(encounters.c.id).where(encounters.c.campaign_id.in_(among)).order_by("id")))


async def campaigns_mentioning(conn: AsyncConnection, user: int, among: Sequence[int]) -> list[int]:
    """Returns the campaigns in `among` that may hold one of the user's sheets, or a copy of it."""
    traces = (
        (characters, characters.c.owner == user),
        (audit, _mentions(audit.c.text, user) | audit.c.about.contains(str(user))),
        (encounters, encounters.c.state.contains(str(user))),
    )
    found = (select(table.c.campaign_id).where(table.c.campaign_id.in_(among), trace) for table, trace in traces)
    return sorted(await conn.scalars(union(*found)))


async def forget(db: Database, user: int, among: Sequence[int], now: float) -> int:
    """Erases the user's characters and Discord id from the campaigns `among`. Returns how many characters went.

    A benched user stays benched. Otherwise they could get off the bench by deleting their data.
    """
    async with db.read() as conn:
        ids = await fight_ids(conn, among)
    for some in chunked(ids, _FIGHTS_SEARCHED):
        # Scrub the fights before their logs, or a new step could write the id into the log again.
        await _scrub_fights(db, user, some, now)
        await _scrub_rows(db, user, steps.c.events, steps.c.encounter_id.in_(some))
    await _scrub_rows(db, user, audit.c.text, audit.c.campaign_id.in_(among))
    async with db.write() as conn:
        made = campaigns.update().where(campaigns.c.id.in_(among), campaigns.c.created_by == user)
        await conn.execute(made.values(created_by=None))
        fights = select(encounters.c.id).where(encounters.c.campaign_id.in_(among))
        for table in results.TABLES:
            await conn.execute(table.delete().where(table.c.encounter_id.in_(fights), table.c.user_id == user))
        await conn.execute(explained.delete().where(explained.c.campaign_id.in_(among), explained.c.user_id == user))
        await conn.execute(questions.delete().where(questions.c.user_id == user))
        asked = public_questions.delete().where(public_questions.c.campaign_id.in_(among))
        await conn.execute(asked.where(public_questions.c.state.contains(str(user))))
        standings = members.delete().where(members.c.campaign_id.in_(among), members.c.standing != "benched")
        await conn.execute(standings.filter_by(subject=user))
        owned = characters.delete().where(characters.c.campaign_id.in_(among), characters.c.owner == user)
        return (await conn.execute(owned)).rowcount


def _mentions(text: Column[str], user: int) -> ColumnElement[bool]:
    return or_(text.table.c.user_id == user, text.contains(str(user)))


def _without(text: Column[str], user: int) -> ColumnElement[str]:
    # User 0 means nobody, so the GMs take over the user's fighters.
    return func.replace(text, str(user), "0")


async def _scrub_fights(db: Database, user: int, ids: Sequence[int], now: float) -> None:
    async with db.read() as conn:
        query = select(encounters.c.id).where(encounters.c.id.in_(ids), encounters.c.state.contains(str(user)))
        named = list(await conn.scalars(query))
    for some in chunked(named, _FIGHTS_WRITTEN):
        these, seq = encounters.c.id.in_(some), encounters.c.seq + 1
        # Add an empty step, so that a commit based on the old state fails instead of writing the id back.
        empty = select(encounters.c.id, seq, literal(now), literal("[]")).where(these).with_for_update()
        changes = {"state": _without(encounters.c.state, user), "seq": seq, "shown": encounters.c.shown + 1}
        async with db.write() as conn:
            await conn.execute(steps.insert().from_select(["encounter_id", "seq", "at", "events"], empty))
            await conn.execute(encounters.update().where(these).values(changes))


async def _scrub_rows(db: Database, user: int, text: Column[str], within: ColumnElement[bool]) -> None:
    """Erases the user's id from the `text` column, and from the `user_id` column of the same table."""
    table, key = text.table, list(text.table.primary_key)
    async with db.read() as conn:
        found = (await conn.execute(select(*key).where(within, _mentions(text, user)))).all()
    row = table.update().where(*(column == bindparam(f"key{n}") for n, column in enumerate(key)))
    row = row.values({text.name: _without(text, user), "user_id": func.nullif(table.c.user_id, user)})
    for some in chunked(found, _ROWS_WRITTEN):
        async with db.write() as conn:
            await conn.execute(row, [{f"key{n}": value for n, value in enumerate(values)} for values in some])
