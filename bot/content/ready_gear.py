"""Ready-made weapons, armor and manoeuvres, as the fields that a file would give them."""

from typing import Any, Literal, get_args

from bot import content, names

Gear = Literal["weapons", "armor", "manoeuvres"]
Fields = dict[str, Any]


def _load(gear: Gear) -> dict[str, Fields]:
    return {item["name"]: item for item in content.items(gear)}


def _spelling(name: str) -> str:
    return names.squeezed(name).replace("-", "")


READY: dict[Gear, dict[str, Fields]] = {gear: _load(gear) for gear in get_args(Gear)}
WEAPONS, ARMOR, MANOEUVRES = READY.values()
_BY_KEY = {gear: {_spelling(name): fields for name, fields in ready.items()} for gear, ready in READY.items()}


def named(gear: Gear, name: str) -> Fields:
    """The ready-made piece with this whole name, in any case and spacing. Empty if there is none."""
    return _BY_KEY[gear].get(_spelling(name), {})
