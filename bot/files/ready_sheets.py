"""The heroes, foes and gear that ship with the bot, loaded from `bot/content` by the code that reads uploads."""

from typing import NamedTuple

from bot import content
from bot.content import ready_gear
from bot.fight.npc import Npc
from bot.files.sheets import sheet_edits, sheet_files
from rules import Armor, Sheet
from rules.model.state import GivesUp, Temper


class ReadyMade(NamedTuple):
    """A sheet that ships with the bot, and a line that describes it."""

    sheet: Sheet
    about: str
    temper: Temper = "wary"
    gives_up: GivesUp = "never"


def _sheets(name: str) -> dict[str, ReadyMade]:
    items = content.items(name)
    entries = sheet_files.read_objects([item["sheet"] for item in items]).entries
    return {x.sheet.name: ReadyMade(**item)._replace(sheet=x.sheet) for x, item in zip(entries, items, strict=True)}


HEROES, FOES = _sheets("heroes"), _sheets("foes")
WEAPONS = {
    name: sheet_edits.with_gear(Sheet(name), "weapons", 0, x).weapons[0] for name, x in ready_gear.WEAPONS.items()
}
ARMOR = {name: Armor(**fields) for name, fields in ready_gear.ARMOR.items()}
MANOEUVRES = {
    name: sheet_edits.with_gear(Sheet(name), "manoeuvres", 0, x).manoeuvres[0]
    for name, x in ready_gear.MANOEUVRES.items()
}

NATURAL_ARMOR = frozenset({"Bare bones", "Scales", "Thick hide", "Thick skin", "Warty hide"})
"""The ready-made armor that is part of a body, and so is no loot."""

FIRST_HEROES = ("Duelist", "Shieldbearer", "Pikeman", "Berserker")
"""The simplest heroes to play, for users who have no character and do not choose a hero."""


def everyone() -> list[ReadyMade]:
    """Returns the heroes, followed by the foes."""
    return [*HEROES.values(), *FOES.values()]


def with_its_temper(npc: Npc) -> Npc:
    """Returns a copy of a ready-made sheet with that sheet's temper and way of giving up."""
    ready = FOES.get(npc.sheet.name)
    return npc.but(temper=ready.temper, gives_up=ready.gives_up) if ready else npc
