"""A key-value table for the bot's own bookkeeping."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.schema import meta


async def get(conn: AsyncConnection, key: str) -> str | None:
    """Returns the value stored under the key, or None."""
    value: str | None = await conn.scalar(select(meta.c.value).where(meta.c.key == key))
    return value


async def put(conn: AsyncConnection, key: str, value: str) -> None:
    """Stores the value, replacing any earlier value of the key."""
    await conn.execute(meta.delete().where(meta.c.key == key))
    await conn.execute(meta.insert().values(key=key, value=value))
