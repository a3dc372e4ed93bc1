"""Player characters and NPC sheets."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits, names
from bot.store.schema import characters
from rules import Sheet
from rules.tactics import Mode

SHEET = TypeAdapter(Sheet)


@dataclass(frozen=True)
class Character:
    """A sheet, and what the campaign keeps with it. `encounter` is the fight that has claimed it."""

    sheet: Sheet
    npc: bool = False
    owner: int | None = None
    active: bool = False
    damage: int = 0
    reactions: Mode | None = None
    keep: int = 0
    encounter: int | None = None
    id: int = 0

    @property
    def name(self) -> str:
        """The name on its sheet."""
        return self.sheet.name


def _from_row(row: Row[Any]) -> Character:
    sheet = SHEET.validate_json(row.sheet)
    return Character(
        sheet, row.npc, row.owner, row.active, row.damage, row.reactions, row.keep, row.encounter_id, row.id
    )


async def _where(conn: AsyncConnection, *conditions: ColumnElement[bool]) -> list[Character]:
    return list(map(_from_row, await conn.execute(select(characters).where(*conditions).order_by(characters.c.id))))


async def in_campaign(conn: AsyncConnection, campaign: int) -> list[Character]:
    """The campaign's player characters and NPC sheets, oldest first."""
    return await _where(conn, characters.c.campaign_id == campaign)


def _sheet_columns(sheet: Sheet) -> dict[str, str]:
    return {"sheet": SHEET.dump_json(sheet, exclude_defaults=True).decode(), "name_key": names.key(sheet.name)}


async def create(conn: AsyncConnection, campaign: int, character: Character) -> int:
    """Stores a new character, and returns its id."""
    insert = characters.insert().values(
        campaign_id=campaign,
        npc=character.npc,
        owner=character.owner,
        active=character.active,
        damage=character.damage,
        reactions=character.reactions,
        keep=character.keep,
        **_sheet_columns(character.sheet),
    )
    id: int = (await conn.execute(insert.returning(characters.c.id))).scalar_one()
    return id


async def update(conn: AsyncConnection, character: int, sheet: Sheet | None = None, **columns: Any) -> None:
    """Changes the character's sheet, or other columns."""
    values = columns | (_sheet_columns(sheet) if sheet else {})
    await conn.execute(characters.update().where(characters.c.id == character).values(values))


async def activate(conn: AsyncConnection, campaign: int, owner: int, character: int) -> None:
    """Makes this the owner's one active character in the campaign."""
    theirs = characters.update().where(characters.c.campaign_id == campaign, characters.c.owner == owner)
    await conn.execute(theirs.values(active=characters.c.id == character))


async def delete(conn: AsyncConnection, character: int) -> bool:
    """Deletes the character. False if it is in a fight, and so stays."""
    gone = await conn.execute(characters.delete().where(*_free(character)))
    return gone.rowcount == 1


async def set_damage(conn: AsyncConnection, character: Character, damage: int) -> bool:
    """Changes its damage. False, and no change, if it has joined a fight or been wounded since it was read."""
    unchanged = characters.update().where(*_free(character.id), characters.c.damage == character.damage)
    return (await conn.execute(unchanged.values(damage=min(damage, limits.MAX_DAMAGE)))).rowcount == 1


async def claim(conn: AsyncConnection, character: int, encounter_id: int) -> bool:
    """Marks the character as being in that fight. False if it is in another, or deleted."""
    claimed = await conn.execute(characters.update().where(*_free(character)).values(encounter_id=encounter_id))
    return claimed.rowcount == 1


async def release(conn: AsyncConnection, character: int, damage: int) -> None:
    """Frees the character from its fight, with the damage that it leaves with."""
    await update(conn, character, encounter_id=None, damage=min(damage, limits.MAX_DAMAGE))


def _free(character: int) -> tuple[ColumnElement[bool], ...]:
    return characters.c.id == character, characters.c.encounter_id.is_(None)


async def ids_of(conn: AsyncConnection, owner: int) -> list[int]:
    """The ids of the user's characters, on every server."""
    return list(await conn.scalars(select(characters.c.id).where(characters.c.owner == owner)))
