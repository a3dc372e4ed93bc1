"""Ready-made heroes, foes, gear and arenas, and the texts that the bot shows. All of it is ours, not the game's."""

import json
from importlib.resources import files
from typing import Any

from rules.grid import Grid


def text(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def items(name: str) -> list[dict[str, Any]]:
    listed: list[dict[str, Any]] = json.loads(text(f"{name}.json"))["items"]
    return listed


ARENAS = {item["name"]: Grid(tuple(item["rows"])) for item in items("arenas")}
PRIVACY = text("privacy.md").strip()
