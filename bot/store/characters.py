"""Stores player characters and NPC sheets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, bindparam, case, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits, names
from bot.background import map_in_slices
from bot.fight.history.helping import NO_HELPING, Helping
from bot.fight.spoils import with_weapon_ids
from bot.store.schema import characters
from rules import Sheet
from rules.points.budgets import EMPTY_BALANCE, PointBalance
from rules.tactics.auto_actions import ReactionMode

SHEET, _BALANCE, _HELPING = TypeAdapter(Sheet), TypeAdapter(PointBalance), TypeAdapter(Helping)


@dataclass(frozen=True)
class Character:
    """A stored character: its sheet, owner, damage and so on. `encounter` is the id of the fight that it is in."""

    sheet: Sheet
    npc: bool = False
    owner: int | None = None
    active: bool = False
    damage: int = 0
    reactions: ReactionMode | None = None
    keep: int = 0
    encounter: int | None = None
    id: int = 0
    portrait: str | None = None
    """The hash that identifies its picture in the `pictures` table."""
    notes: str = ""
    balance: PointBalance = EMPTY_BALANCE
    helping: Helping = NO_HELPING

    @property
    def name(self) -> str:
        """The name on its sheet."""
        return self.sheet.name


def _from_row(row: Row[Any]) -> Character:
    sheet = SHEET.validate_json(row.sheet)
    if not row.npc:
        sheet = with_weapon_ids(sheet)
    return Character(
        sheet, row.npc, row.owner, row.active, row.damage, row.reactions, row.keep, row.encounter_id, row.id,
        row.portrait, row.notes, _BALANCE.validate_json(row.purse), _HELPING.validate_json(row.helping),
    )  # fmt: skip


async def in_campaign(conn: AsyncConnection, campaign: int) -> list[Character]:
    """Returns the campaign's player characters and NPC sheets, oldest first."""
    query = select(characters).where(characters.c.campaign_id == campaign).order_by(characters.c.id)
    return await map_in_slices(_from_row, await conn.execute(query))


async def of_players(conn: AsyncConnection, campaign: int) -> list[Character]:
    """Returns the campaign's player characters, oldest first."""
    query = select(characters).filter_by(campaign_id=campaign, npc=False).order_by(characters.c.id)
    return await map_in_slices(_from_row, await conn.execute(query))


def _sheet_columns(c: Character) -> dict[str, str]:
    return {
        "sheet": SHEET.dump_json(c.sheet, exclude_defaults=True).decode(),
        "name_key": names.key(c.name),
        "notes": c.notes,
        "purse": _BALANCE.dump_json(c.balance, exclude_defaults=True).decode(),
    }


async def create(conn: AsyncConnection, campaign: int, character: Character) -> int:
    """Stores a new character, and returns its id."""
    return (await create_many(conn, campaign, [character]))[0]


async def create_many(conn: AsyncConnection, campaign: int, new: Sequence[Character]) -> list[int]:
    """Stores characters and returns their ids. Hold the server's lock: the ids are read back as the newest rows."""

    def row(c: Character) -> dict[str, Any]:
        state = {"npc": c.npc, "owner": c.owner, "active": c.active, "damage": c.damage, "keep": c.keep}
        more = {"reactions": c.reactions, "portrait": c.portrait, "helping": _helping_text(c.helping)}
        return {"campaign_id": campaign, **state, **more, **_sheet_columns(c)}

    if new:
        await conn.execute(characters.insert(), await map_in_slices(row, new))
    newest = select(characters.c.id).filter_by(campaign_id=campaign).order_by(characters.c.id.desc())
    return sorted(await conn.scalars(newest.limit(len(new))))


async def replace_sheets(conn: AsyncConnection, changed: Sequence[Character]) -> None:
    """Overwrites the stored sheet, notes and `balance` (extra build points) of each of these characters."""
    if changed:
        rows = await map_in_slices(lambda c: {"character": c.id, **_sheet_columns(c)}, changed)
        await conn.execute(characters.update().where(characters.c.id == bindparam("character")), rows)


async def update(conn: AsyncConnection, character: int, **columns: Any) -> None:
    """Sets columns of the character's row. For the sheet, notes or point balance, use `replace_sheets`."""
    await conn.execute(characters.update().where(characters.c.id == character).values(columns))


def _helping_text(helping: Helping) -> str:
    return _HELPING.dump_json(helping, exclude_defaults=True).decode()


async def set_helping(conn: AsyncConnection, ids: Collection[int], helping: Helping = NO_HELPING) -> None:
    """Sets `Character.helping` for these characters. By default they can help, and be helped, afresh."""
    if ids:
        await conn.execute(characters.update().where(characters.c.id.in_(ids)).values(helping=_helping_text(helping)))


async def activate(conn: AsyncConnection, campaign: int, owner: int, character: int) -> None:
    """Makes this the character that its owner plays by default in the campaign, in place of any other."""
    theirs = characters.update().where(characters.c.campaign_id == campaign, characters.c.owner == owner)
    await conn.execute(theirs.values(active=characters.c.id == character))


async def delete(conn: AsyncConnection, character: int) -> bool:
    """Deletes the character, unless it is in a fight. Returns whether it was deleted."""
    gone = await conn.execute(characters.delete().where(*_unclaimed(character)))
    return gone.rowcount == 1


async def set_damages(conn: AsyncConnection, changes: Sequence[tuple[Character, int]]) -> set[int]:
    """Sets each character's damage, and returns the ids of those updated.

    Skips a character that is in a fight, or whose stored damage has changed since it was loaded.
    """
    if not changes:
        return set()
    as_read = tuple_(characters.c.id, characters.c.damage).in_([(c.id, c.damage) for c, _ in changes])
    damage = case({c.id: min(new, limits.MAX_DAMAGE) for c, new in changes}, value=characters.c.id)
    update = characters.update().where(as_read, characters.c.encounter_id.is_(None)).values(damage=damage)
    return set(await conn.scalars(update.returning(characters.c.id)))


async def claim(conn: AsyncConnection, character: int, encounter_id: int) -> bool:
    """Marks the character as being in the fight. Returns False if it is already in a fight, or deleted."""
    claimed = await conn.execute(characters.update().where(*_unclaimed(character)).values(encounter_id=encounter_id))
    return claimed.rowcount == 1


async def release(conn: AsyncConnection, character: int, damage: int) -> None:
    """Marks the character as being in no fight, and stores the damage that it leaves with."""
    await update(conn, character, encounter_id=None, damage=min(damage, limits.MAX_DAMAGE))


def _unclaimed(character: int) -> tuple[ColumnElement[bool], ...]:
    return characters.c.id == character, characters.c.encounter_id.is_(None)


async def ids_of(conn: AsyncConnection, owner: int) -> list[int]:
    """Returns the ids of the user's characters, on every server."""
    return list(await conn.scalars(select(characters.c.id).where(characters.c.owner == owner)))
