"""The heroes, foes and gear that ship with the bot, loaded from `bot/content` by the code that reads uploads."""

from typing import NamedTuple

from bot import content
from bot.content import ready_gear
from bot.files.sheets import sheet_edits, sheet_files
from rules import Armor, Sheet


class ReadyMade(NamedTuple):
    """A sheet that ships with the bot, and a line that describes it."""

    sheet: Sheet
    about: str


def _sheets(name: str) -> dict[str, ReadyMade]:
    items = content.items(name)
    entries = sheet_files.read_objects([item["sheet"] for item in items]).entries
    return {entry.sheet.name: ReadyMade(entry.sheet, item["about"]) for entry, item in zip(entries, items, strict=True)}


HEROES, FOES = _sheets("heroes"), _sheets("foes")
WEAPONS = {
    name: sheet_edits.with_gear(Sheet(name), "weapons", 0, x).weapons[0] for name, x in ready_gear.WEAPONS.items()
}
ARMOR = {name: Armor(**fields) for name, fields in ready_gear.ARMOR.items()}
FIRST_HEROES = ("Duelist", "Shieldbearer", "Pikeman", "Berserker")
"""The simplest heroes to play, for users who have no character and do not choose a hero."""


def everyone() -> list[ReadyMade]:
    """Returns the heroes, followed by the foes."""
    return [*HEROES.values(), *FOES.values()]
