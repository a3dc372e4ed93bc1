"""Data that ships with the bot: ready-made sheets, gear and arenas, and the manual. It is ours, not the game's."""

import json
from importlib.resources import files
from typing import Any

from rules.model.grid import Grid


def text(name: str) -> str:
    """The text of one of this package's files."""
    return (files(__name__) / name).read_text(encoding="utf-8")


def items(name: str) -> list[dict[str, Any]]:
    """The list in one of this package's JSON files, named without its ending."""
    listed: list[dict[str, Any]] = json.loads(text(f"{name}.json"))["items"]
    return listed


ARENAS = {item["name"]: Grid(tuple(item["rows"])) for item in items("arenas")}
SKILLS: dict[str, str] = {item["name"]: item["about"] for item in items("skills")}
"""Skills to suggest, and what each is for. Any other name will do as well."""
PRIVACY = text("privacy.md").strip()
