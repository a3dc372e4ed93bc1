import re

import pytest
import simcord
from discord import AppCommandOptionType, app_commands

from bot import limits
from bot.render.message import LABEL_LIMIT
from rules.model.sheet import MAX_NAME, MAX_SPEED
from rules.model.state import MAX_FIGHTERS
from tests.support.table import sheet

NUMBERS = (AppCommandOptionType.integer, AppCommandOptionType.number)
BOUNDED_BY_THE_FIGHTER = {("attack", "distance"), ("attack", "charge")}
OUT_OF_RANGE = re.compile(
    "out of range|must be from|is not a speed|Circumstances are|of 0 m or more|can be a charge|can have 0 to"
)
# For each command with a number: who sends it, and with what else.
SENT = {
    "attack": ("Ash", {"target": "Bo"}),
    "grapple": ("Ash", {"target": "Bo", "technique": "hold"}),
    "improvise": ("Ash", {"description": "Shout", "cost": "quick"}),
    "formation plan": ("Pip", {"leader": "Ash", "action": "improvise", "description": "Shout"}),
    "reactions": ("Ash", {"mode": "ask"}),
    "roll": ("Ash", {}),
    "spar": ("Ash", {}),
    "character create": ("Ash", {"name": "New"}),
    "character edit": ("Ash", {}),
    "weapon add": ("Ash", {"name": "New"}),
    "weapon edit": ("Ash", {"name": "Blade"}),
    "armor add": ("Ash", {"name": "New", "like": "Helmet"}),
    "armor edit": ("Ash", {"name": "Hat"}),
    "skill set": ("Ash", {"name": "Stealth"}),
    "check": ("Ash", {"skill": "agility"}),
    "manoeuvre add": ("GM", {"name": "New", "character": "Ash"}),
    "manoeuvre edit": ("GM", {"name": "Kick", "character": "Ash"}),
    "campaign settings": ("GM", {}),
    "campaign award": ("GM", {}),
    "campaign rest": ("GM", {"weeks": 1}),
    "encounter add": ("GM", {"character": "Wolf"}),
    "encounter goal": ("GM", {"kind": "survive"}),
    "encounter event": ("GM", {"down": "Bo", "say": "Oh"}),
    "encounter simulate": ("GM", {}),
    "gm damage": ("GM", {"character": "Bo"}),
    "gm heal": ("GM", {"character": "Bo"}),
    "gm order": ("GM", {"character": "Bo"}),
    "gm modifier": ("GM", {}),
    "gm effect": ("GM", {"character": "Bo", "name": "Dazed"}),
    "gm set": ("GM", {"character": "Ash"}),
    "map create": ("GM", {}),
    "scene copy": ("GM", {"name": "1"}),
}


def options_of(t, *types):
    """Each option of those types that is typed and not chosen, with its command's name."""
    commands = (each for each in t.env.bot.tree.walk_commands() if isinstance(each, app_commands.Command))
    return [
        (command.qualified_name, option)
        for command in commands
        for option in command.parameters
        if option.type in types and not option.choices
    ]


async def test_every_number_has_a_range_and_every_text_a_length(t):
    numbers, texts = options_of(t, *NUMBERS), options_of(t, AppCommandOptionType.string)
    assert {command for command, _ in numbers} == SENT.keys()
    assert [(command, option.name) for command, option in numbers if option.min_value is None] == []
    assert {(command, option.name) for command, option in numbers if option.max_value is None} == BOUNDED_BY_THE_FIGHTER
    # Any of them may be sent a whole autocomplete label, or a name that is a little too long.
    assert (
        texts and [(command, option.name) for command, option in texts if (option.max_value or 0) < LABEL_LIMIT] == []
    )


@pytest.mark.parametrize("command", SENT)
async def test_the_bot_refuses_a_number_just_outside_its_declared_range_and_not_one_at_the_edge(t, command):
    hat = {"name": "Hat", "cover": 1, "absorption": 1}
    ash = sheet("Ash", speed=MAX_SPEED, armor=[hat])
    await t.fight([ash, "Pip"], wolves=MAX_FIGHTERS - 3 if command == "gm order" else 0)
    if command == "encounter simulate":
        t.channel = t.guild.create_text_channel("nothing-to-simulate")
        await t.open()
    elif command == "manoeuvre edit":
        await t.do("GM", "manoeuvre add", **SENT[command][1])
    who, others = SENT[command]
    for option in (option for name, option in options_of(t, *NUMBERS) if name == command):
        step = 1 if option.type is AppCommandOptionType.integer else 0.01
        for edge, outward in ((option.min_value, -step), (option.max_value, step)):
            if edge is None:
                continue
            sent = others | ({"style": "heave"} if option.name == "distance" else {})
            outside = await t.refusal(who, command, **sent | {option.name: edge + outward})
            assert OUT_OF_RANGE.search(outside.text), (option.name, edge + outward, outside)
            inside = await t.do(who, command, **sent | {option.name: edge})
            assert not OUT_OF_RANGE.search(inside.text), (option.name, edge, inside)
            if await t.phase() == "interference":
                await t.do("GM", "gm undo")
            elif command in ("weapon add", "manoeuvre add"):
                await t.do(who, command.replace("add", "remove"), **others)


async def test_a_client_that_knows_the_bounds_does_not_send_what_is_outside_them(t):
    assert "out of range" in await t.unchecked("Ash", "roll", count=limits.DICE.high + 1)
    with pytest.raises(simcord.SetupError):
        await t.do("Ash", "roll", count=limits.DICE.high + 1)
    with pytest.raises(simcord.SetupError):
        await t.do("Ash", "character create", name="x" * 1000)


async def test_text_that_is_a_little_too_long_reaches_the_bot_which_says_why(t):
    await t.fight()
    deed, way = "x" * limits.DESCRIPTION_LENGTH.high, "x" * limits.MAX_MOVE_DESCRIPTION
    assert f"1 to {MAX_NAME} characters" in await t.do("Ash", "character create", name="x" * (MAX_NAME + 1))
    assert f"{len(deed)} characters" in await t.do("Ash", "improvise", description=f"{deed}x", cost="quick")
    assert f"{len(way)} characters" in await t.do("Ash", "move", to=f"{way}x")


async def test_text_that_fits_once_it_is_tidied_is_still_taken(t):
    await t.fight()
    name = "é" * MAX_NAME
    assert name in await t.do("Ash", "character create", name="e\u0301" * MAX_NAME)
    deed = "  ".join("x" * (limits.DESCRIPTION_LENGTH.high // 2))
    label = "Bo · ".ljust(LABEL_LIMIT, "x")
    await t.do(
        "Ash", "improvise", description=deed, cost="quick", target=label, to=f" {'x' * limits.MAX_MOVE_DESCRIPTION} "
    )
    assert await t.phase() == "interference"
