"""Ready-made heroes, foes, gear and arenas, and the texts that the bot shows. All of it is ours, not the game's."""

import json
from importlib.resources import files
from typing import Any, NamedTuple

from bot.files import ready_gear, sheet_files
from rules import Sheet
from rules.grid import Grid


class ReadyMade(NamedTuple):
    sheet: Sheet
    about: str


def text(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def _items(name: str) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = json.loads(text(f"{name}.json"))["items"]
    return items


def _sheets(name: str) -> dict[str, ReadyMade]:
    items = _items(name)
    entries = sheet_files.read(json.dumps([item["sheet"] for item in items]).encode())
    return {entry.sheet.name: ReadyMade(entry.sheet, item["about"]) for entry, item in zip(entries, items, strict=True)}


HEROES, FOES = _sheets("heroes"), _sheets("foes")
WEAPONS, ARMOR = ready_gear.WEAPONS, ready_gear.ARMOR
ARENAS = {item["name"]: Grid(tuple(item["rows"])) for item in _items("arenas")}
PRIVACY = text("privacy.md").strip()


def everyone() -> list[ReadyMade]:
    return [*HEROES.values(), *FOES.values()]
