"""Ready-made weapons and armor, as the fields that a file would give them.

The lists are opened by path, since `bot.content` imports this package to read its heroes and foes.
"""

import json
from importlib.resources import files
from typing import Any, Literal

from bot import names

Gear = Literal["weapons", "armor"]
Fields = dict[str, Any]


def _load(gear: Gear) -> dict[str, Fields]:
    items = json.loads((files("bot") / "content" / f"{gear}.json").read_bytes())["items"]
    return {item["name"]: item for item in items}


def _spelling(name: str) -> str:
    return names.squeezed(name).replace("-", "")


WEAPONS, ARMOR = _load("weapons"), _load("armor")
_BY_KEY = {
    gear: {_spelling(name): fields for name, fields in ready.items()}
    for gear, ready in (("weapons", WEAPONS), ("armor", ARMOR))
}


def named(gear: Gear, name: str) -> Fields:
    """The ready-made piece with this whole name, in any case and spacing. Empty if there is none."""
    return _BY_KEY[gear].get(_spelling(name), {})
