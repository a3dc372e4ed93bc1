"""Stores what a public message asks of other members, such as a party check, until they have answered it."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.store.schema import public_questions as table

T = TypeVar("T")
_LIFETIME = limits.DAYS_OF_A_PUBLIC_QUESTION * 24 * 3600


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def _text(state: object) -> str:
    return _adapter(type(state)).dump_json(state).decode()


async def ask(conn: AsyncConnection, id: int, campaign: int, now: float, state: object) -> None:
    """Stores a question, which is a dataclass. If the campaign has too many, its oldest is dropped."""
    await conn.execute(table.insert().values(id=id, campaign_id=campaign, at=now, state=_text(state)))
    newest = select(table.c.id).filter_by(campaign_id=campaign).order_by(table.c.id.desc())
    too_old = table.c.id.not_in(newest.limit(limits.MAX_PUBLIC_QUESTIONS))
    await conn.execute(table.delete().filter_by(campaign_id=campaign).where(too_old))


async def load(conn: AsyncConnection, kind: type[T], id: int, campaign: int) -> T | None:
    """Returns the campaign's question with this id, or None if it has none of that kind."""
    text = await conn.scalar(select(table.c.state).filter_by(id=id, campaign_id=campaign))
    try:
        question: T | None = text and _adapter(kind).validate_json(text)
    except ValidationError:
        return None
    return question


async def revise(conn: AsyncConnection, id: int, state: object) -> None:
    """Replaces what is stored of the question."""
    await conn.execute(table.update().filter_by(id=id).values(state=_text(state)))


async def close(conn: AsyncConnection, id: int) -> None:
    """Deletes a question that has been answered."""
    await conn.execute(table.delete().filter_by(id=id))


async def expire(conn: AsyncConnection, now: float) -> None:
    """Deletes the questions that are too old to be answered."""
    await conn.execute(table.delete().where(table.c.at < now - _LIFETIME))
