"""Stores a campaign's pictures. Each is stored once, and deleted when nothing uses it any more.

Hold the server's lock to call `add` or `sweep`, so that a picture is not deleted just as something starts using it.
"""

import re
from collections.abc import AsyncIterator, Collection, Sequence
from typing import NamedTuple

from sqlalchemy import exists, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.files.pictures import KEY, Picture
from bot.store.connection.database import Database
from bot.store.schema import characters, encounters, pictures, scenes

_FIGHTS_AT_ONCE = 20


class SentPicture(NamedTuple):
    """A picture, and the user who first uploaded it."""

    picture: Picture
    user: int | None


def keys_in(text: str) -> set[str]:
    """Returns everything in the JSON that looks like a picture's hash. A false match only delays a deletion."""
    return set(re.findall(f'"({KEY})"', text))


async def load(conn: AsyncConnection, campaign: int, keys: Collection[str]) -> dict[str, Picture]:
    """Returns the pictures with these keys, by key. Deleted pictures are left out."""
    query = select(pictures.c.key, pictures.c.data).where(pictures.c.campaign_id == campaign, pictures.c.key.in_(keys))
    return {key: Picture(key, data) for key, data in await conn.execute(query)} if keys else {}


async def sizes(conn: AsyncConnection, campaign: int) -> dict[str, int]:
    """Returns the size in bytes of each of the campaign's pictures, by key."""
    query = select(pictures.c.key, pictures.c.size).filter_by(campaign_id=campaign).order_by(pictures.c.key)
    return dict((await conn.execute(query)).all())


async def one_by_one(conn: AsyncConnection, campaign: int) -> AsyncIterator[SentPicture]:
    """Yields the campaign's pictures, loading one at a time. `conn` must come from `Database.snapshot`."""
    for key in await sizes(conn, campaign):
        query = select(pictures.c.data, pictures.c.user_id).filter_by(campaign_id=campaign, key=key)
        data, user = (await conn.execute(query)).one()
        yield SentPicture(Picture(key, data), user)


async def add(conn: AsyncConnection, campaign: int, picture: Picture, user: int | None) -> None:
    """Stores the picture, unless the campaign has it already."""
    row = {"campaign_id": campaign, "key": picture.key}
    if not await conn.scalar(select(pictures.c.key).filter_by(**row)):
        await conn.execute(pictures.insert().values(**row, user_id=user, size=len(picture.data), data=picture.data))


async def sweep(db: Database, campaign: int) -> None:
    """Deletes the pictures that no character, scene or unfinished fight of the campaign uses."""
    async with db.read() as conn:
        unused = set(await sizes(conn, campaign))
        if unused:
            unused -= await _in_use(conn, campaign)
    await _delete(db, [(campaign, key) for key in unused])


async def _in_use(conn: AsyncConnection, campaign: int) -> set[str]:
    used = set(await conn.scalars(select(characters.c.portrait).filter_by(campaign_id=campaign)))
    used |= keys_in("".join(await conn.scalars(select(scenes.c.pictures).filter_by(campaign_id=campaign))))
    has_any = or_(*(encounters.c.state.contains(f'"{field}":') for field in ("portrait", "map_pictures")))
    fights = select(encounters.c.id, encounters.c.state).filter_by(campaign_id=campaign, ended_at=None).where(has_any)
    fights, last = fights.order_by(encounters.c.id).limit(_FIGHTS_AT_ONCE), 0
    while page := (await conn.execute(fights.where(encounters.c.id > last))).all():
        last = page[-1].id
        used |= keys_in("".join(row.state for row in page))
    return used


async def forget(db: Database, user: int, among: Sequence[int]) -> None:
    """Deletes the pictures that the user uploaded to the campaigns `among`.

    A picture that is another player's portrait stays, and only the record of who uploaded it is erased.
    """
    theirs = pictures.c.campaign_id.in_(among), pictures.c.user_id == user
    must_stay = exists().where(
        characters.c.campaign_id == pictures.c.campaign_id,
        characters.c.portrait == pictures.c.key,
        characters.c.owner != user,
    )
    async with db.read() as conn:
        found = (await conn.execute(select(pictures.c.campaign_id, pictures.c.key, must_stay).where(*theirs))).all()
    await _delete(db, [(campaign, key) for campaign, key, stays in found if not stays])
    if found:
        async with db.write() as conn:
            await conn.execute(pictures.update().where(*theirs).values(user_id=None))


async def _delete(db: Database, found: Sequence[tuple[int, str]]) -> None:
    """Deletes one picture per transaction, since SQLite overwrites every byte that it deletes."""
    for campaign, key in found:
        async with db.write() as conn:
            await conn.execute(characters.update().filter_by(campaign_id=campaign, portrait=key).values(portrait=None))
            await conn.execute(pictures.delete().filter_by(campaign_id=campaign, key=key))
