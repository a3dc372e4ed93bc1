"""The weapons, armor and manoeuvres that ship with the bot, as dicts with the same fields as in a sheet file."""

from typing import Any, Literal, get_args

from bot import content, names

Gear = Literal["weapons", "armor", "manoeuvres"]
Fields = dict[str, Any]


def _spelling(name: str) -> str:
    return names.without_spaces(name).replace("-", "")


READY: dict[Gear, dict[str, Fields]] = {gear: {x["name"]: x for x in content.items(gear)} for gear in get_args(Gear)}
WEAPONS, ARMOR, MANOEUVRES = READY.values()
_BY_KEY = {gear: {_spelling(name): fields for name, fields in ready.items()} for gear, ready in READY.items()}


def named(gear: Gear, name: str) -> Fields:
    """Returns the fields of the item with this name, ignoring case, spaces and hyphens, or {} if there is none."""
    return _BY_KEY[gear].get(_spelling(name), {})
