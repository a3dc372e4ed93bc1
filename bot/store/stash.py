"""Stores the party's stash: loot that a GM has shared, and who has lately taken some of it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.schema import stash
from rules.points.budgets import Piece

_PIECE: TypeAdapter[Piece] = TypeAdapter(Piece)


class Item(NamedTuple):
    """A weapon or a piece of armor that is in the stash, or was until the character `taken_by` took it."""

    id: int
    piece: Piece
    fight: int | None
    """The id of the fight that it comes from, if known."""
    taken_by: int | None


async def everything(conn: AsyncConnection, campaign: int) -> list[Item]:
    """Returns the campaign's items, taken or not, oldest first."""
    rows = await conn.execute(select(stash).filter_by(campaign_id=campaign).order_by(stash.c.id))
    return [Item(row.id, _PIECE.validate_json(row.piece), row.encounter_id, row.taken_by) for row in rows]


async def waiting(conn: AsyncConnection, campaign: int) -> list[Item]:
    """Returns the items that nobody has taken."""
    return [item for item in await everything(conn, campaign) if item.taken_by is None]


async def add(conn: AsyncConnection, campaign: int, pieces: Iterable[Piece], fight: int | None = None) -> None:
    """Puts the pieces into the stash."""
    if rows := [{"piece": _PIECE.dump_json(piece, exclude_defaults=True).decode()} for piece in pieces]:
        await conn.execute(stash.insert().values(campaign_id=campaign, encounter_id=fight), rows)


async def mark_taken(conn: AsyncConnection, id: int, character: int) -> bool:
    """Records that the character has taken the item. Returns False if someone else got there first."""
    return (await conn.execute(stash.update().filter_by(id=id, taken_by=None).values(taken_by=character))).rowcount == 1


async def remove(conn: AsyncConnection, ids: Collection[int]) -> None:
    """Deletes these items."""
    if ids:
        await conn.execute(stash.delete().where(stash.c.id.in_(ids)))
