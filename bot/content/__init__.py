"""Data that ships with the bot: ready-made sheets, gear, arenas and the manual. None is official game material."""

import json
from importlib.resources import files
from typing import Any

from rules.model.grid import Grid


def text(name: str) -> str:
    """Returns the text of a file in this package."""
    return (files(__name__) / name).read_text(encoding="utf-8")


def items(name: str) -> list[dict[str, Any]]:
    """Returns the "items" list of this package's file `<name>.json`."""
    listed: list[dict[str, Any]] = json.loads(text(f"{name}.json"))["items"]
    return listed


ARENAS = {item["name"]: Grid(tuple(item["rows"])) for item in items("arenas")}
SKILLS: dict[str, str] = {item["name"]: item["about"] for item in items("skills")}
"""Suggested skill names, each with a description. Users may also make up their own."""
PRIVACY = text("privacy.md").strip()
