"""Loads the manual's pages, which `/rules`, `/help` and the docs are all built from."""

import re
from functools import cache
from typing import NamedTuple

from bot.content import text
from rules.actions import BY_TOPIC

ALIASES = {
    **dict.fromkeys(("interfere", "interference", "interfering"), "exchange"),
    **dict.fromkeys(("refill", "penalty", "damage", "stun", "incapacitated"), "counters"),
    **dict.fromkeys(("melee", "charge", "dice", "styles"), "attacks"),
    **dict.fromkeys(("reactions", "away", "pass"), "window"),
    **dict.fromkeys(("initiative", "surprise", "stand-off"), "turns"),
    **dict.fromkeys(("sharpness", "armour"), "armor"),
    **dict.fromkeys(("fled", "fleeing", "out", "give up"), "leaving"),
    **dict.fromkeys(("goal", "event", "events", "trap", "winning"), "goals"),
    **dict.fromkeys(("hazard", "exit"), "map"),
    "evade": "posture",
    "second weapon": "costs",
    "move": "movement",
    "grapple": "grappling",
    "improvise": "improvising",
    "rest": "healing",
    **dict.fromkeys(("maneuver", "maneuvers", "effects", "poison"), "manoeuvres"),
    **dict.fromkeys(("price", "prices", "cp"), "points"),
}


class Page(NamedTuple):
    """One topic of the manual. Its text is Markdown."""

    title: str
    text: str


def _actions(match: re.Match[str]) -> str:
    return "\n".join(
        f"- **{action.name}**{'' if action.family == 'manoeuvre' else f' ({action.cost})'}: {action.summary}"
        for action in BY_TOPIC[match[1]]
    )


def _pages(file: str) -> dict[str, Page]:
    """Splits a file into pages at `## topic: Title`, and expands placeholders like `{melee}` to lists of actions."""
    parts = re.split(r"^## ([a-z-]+): (.+)\n", text(file), flags=re.MULTILINE)[1:]
    return {
        topic: Page(title, re.sub(r"\{([a-z-]+)\}", _actions, body).strip())
        for topic, title, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    }


@cache
def rules() -> dict[str, Page]:
    """Returns the pages of /rules, by topic."""
    return _pages("rules.md")


@cache
def help_pages() -> dict[str, Page]:
    """Returns the pages of /help, by topic."""
    return _pages("help.md")
