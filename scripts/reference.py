"""Generates the pages of docs/ that come from the bot's commands and content: python -m scripts.reference"""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from discord import app_commands

from bot import content, create_bot
from bot.content import manual, ready_gear
from bot.files import adventure, ready_sheets
from bot.render import goals, sheets
from rules import Manoeuvre, Sheet
from rules.points.prices import points

_GENERATED = "<!-- Written by `make docs` from {}. Change that, not this. -->"


def _accepted_values(option: app_commands.Parameter) -> str:
    """Returns the option's choices, or else its type and range. Text lengths are omitted: the bot's limit is lower."""
    if option.choices:
        return ", ".join(str(choice.value) for choice in option.choices)
    if option.min_value is None:
        return option.type.name
    upper = "or more" if option.max_value is None else f"to {option.max_value:g}"
    return f"{option.type.name}, {option.min_value:g} {upper}"


def _commands(tree: app_commands.CommandTree[Any]) -> Iterator[str]:
    yield "# Commands"
    yield _GENERATED.format("cogs/")
    yield (
        "An option marked `?` may be left out. A name can be picked from the list or typed: an exact match wins, then "
        "one that ignores case, accents and quote style, then a unique beginning. A fighter is also found without its "
        "emoji, by a mention of its player, and by its token's label. A side is only ever found by its whole name. "
        "With `character` left out, the bot "
        "takes your one fighter that can do it now, or the one under attack, and otherwise asks. "
        "All of `/gm` is for GMs, as is every command marked so. The command line is in [hosting](hosting.md)."
    )
    yield "A member's context menu has **Challenge to a duel** under **Apps**. It is `/duel` with that `opponent`."
    for command in tree.walk_commands():
        if not isinstance(command, app_commands.Command):
            continue
        yield f"### /{command.qualified_name}\n\n{command.description}."
        rows = [
            f"| `{option.name}{'' if option.required else '?'}` | {option.description} | {_accepted_values(option)} |"
            for option in command.parameters
        ]
        if rows:
            yield "\n".join(["| option | meaning | takes |", "| --- | --- | --- |", *rows])


def _rules() -> Iterator[str]:
    yield "# The rules, as the bot applies them"
    yield _GENERATED.format("bot/content/rules.md")
    for topic, page in manual.rules().items():
        yield f"## {page.title}\n\n`/rules topic:{topic}`\n\n{page.text}"
        if topic == "map":
            yield "![The tracker with its map, at phone width](map.png)"


def _weapons(sheet: Sheet) -> str:
    return ", ".join(x.name for x in (*sheet.weapons, *sheet.manoeuvres_as_weapons))


def _ready_made() -> Iterator[str]:
    yield "# Ready-made sheets, gear, arenas and scenes"
    yield _GENERATED.format("the JSON files in bot/content/")
    yield "These are the bot's own, not the game's. The option `like` copies a sheet, a piece of gear or a manoeuvre."
    for title, group in (("Heroes", ready_sheets.HEROES), ("Foes", ready_sheets.FOES)):
        rows = [
            f"| {name} | {points(sheet)} | {sheet.health} | {sheets.speed(sheet)} | {_weapons(sheet)} | {about} |"
            + f" {temper} | {gives_up} |" * (title == "Foes")
            for name, (sheet, about, temper, gives_up) in group.items()
        ]
        header = "| name | points | health | speed | weapons and manoeuvres | |"
        header += " [temper](autoplay.md#tempers) | gives up |" * (title == "Foes")
        yield "\n".join([f"## {title}", "", header, "| --- " * (header.count("|") - 1) + "|", *rows])
    for title, named in (("Weapons", ready_gear.WEAPONS), ("Armor", ready_gear.ARMOR), ("Arenas", content.ARENAS)):
        yield f"## {title}\n\n{', '.join(named)}."
    yield f"## Skills\n\nAny name will do. These are suggested: {', '.join(content.SKILLS)}."
    rows = [f"| {name} | {sheets.manoeuvre(Manoeuvre(**fields))} |" for name, fields in ready_gear.MANOEUVRES.items()]
    yield "\n".join(["## Manoeuvres", "", "| name | |", "| --- | --- |", *rows])
    yield f"## The adventure\n\n*{adventure.TITLE}*. [Here](autoplay.md#the-adventure) is how to play it."
    rows = [f"| {-x.id} | {x.name} | {_goals(x.id)} | {x.teaches} |" for x in adventure.CHAPTERS.values()]
    yield "\n".join(["| | scene | goal | lesson |", "| --- " * 4 + "|", *rows])


def _goals(id: int) -> str:
    setup = adventure.fitted(id, adventure.stand_ins(1)).setup
    return " ".join(goals.in_full(goal, setup.names.__getitem__) for goal in setup.goals).replace("**", "")


def pages(tree: app_commands.CommandTree[Any]) -> dict[str, str]:
    privacy = (
        "# Privacy policy",
        _GENERATED.format("bot/content/privacy.md"),
        content.PRIVACY.replace("**\n", "**\n\n"),
    )
    made = {"commands.md": _commands(tree), "rules.md": _rules(), "ready-made.md": _ready_made(), "privacy.md": privacy}
    return {name: "\n\n".join(parts) + "\n" for name, parts in made.items()}


async def _from_the_bot() -> dict[str, str]:
    client = create_bot("sqlite:///never-opened.db")
    await client.load_cogs()
    return pages(client.tree)


if __name__ == "__main__":
    for name, text in asyncio.run(_from_the_bot()).items():
        (Path(__file__).parent.parent / "docs" / name).write_text(text, encoding="utf-8")
