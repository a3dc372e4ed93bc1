"""Questions that wait for an answer."""

import json
from dataclasses import replace

import pytest

from bot.core.presence import read_fight
from bot.core.questions import choose_fighter, may_ask
from bot.core.request import Request, privately
from bot.fight.who import Group
from bot.store.schema import questions
from tests.support.released import FIXTURES
from tests.support.table import sheet

pytestmark = pytest.mark.database

SHEET = ("sheet.json", json.dumps(sheet("Spare", health=9)).encode())
SAGA = ("saga.json", (FIXTURES / "campaign.json").read_bytes())


async def nothing_yet(t):
    pass


async def a_gm_who_manages_the_server(t):
    t.appoint("GM", manage_guild=True)
    await a_spare_character(t)


async def a_spare_character(t):
    await t.open()
    await t.do("GM", "encounter end")
    await t.do("Ash", "character create", name="Spare")


async def two_wolves(t):
    await t.fight(wolves=2)


async def two_wolves_in_a_window(t):
    await two_wolves(t)
    await t.do("Ash", "attack", target="Bo")


async def two_wolves_with_plans(t):
    await two_wolves(t)
    await t.do("GM", "formation plan", leader="Bo", action="quick", character="Wolf (all)")


# For each: the situation, who asks, the command or button, and what the answer leads to.
WHICH = {
    "actions.attack": (two_wolves_in_a_window, "GM", "attack", {"target": "Ash"}, "Wolf 2 interferes and attacks"),
    "actions.move": (two_wolves_in_a_window, "GM", "move", {"to": "the door"}, "moves “the door”"),
    "actions.act": (two_wolves_in_a_window, "GM", "act", {"action": "evade"}, "Wolf 2 interferes and evades"),
    "actions.grapple": (
        two_wolves_in_a_window, "GM", "grapple", {"target": "Ash", "technique": "hold"}, "and tries to hold Ash",
    ),
    "actions.improvise": (
        two_wolves_in_a_window, "GM", "improvise", {"description": "Howl", "cost": "quick"}, "tries “Howl”",
    ),
    "intents.cover": (two_wolves, "GM", "cover", {"ally": "Bo"}, "Wolf 2 covers Bo"),
    "intents.plan": (two_wolves, "GM", "formation plan", {"leader": "Bo", "action": "quick"}, "Wolf 2, on Bo's next"),
    "intents.cancel_plans": (two_wolves_with_plans, "GM", "formation cancel", {}, "The plan is cancelled"),
    "intents.reactions": (two_wolves, "GM", "reactions", {"mode": "pass", "keep": 1}, "Wolf 2: pass"),
    "viewing.odds": (two_wolves, "GM", "odds", {"target": "Ash"}, "Wolf 2 against Ash"),
}  # fmt: skip
CONFIRM = {
    "encounters.new": (nothing_yet, "GM", "encounter new", {"name": "Ford", "window": "45"}, "Windows last 45 s"),
    "encounters.end": (two_wolves, "GM", "encounter end", {}, "The GM ends the encounter"),
    "turns.end_turn": (two_wolves, "GM", "End turn", None, "The GM ends Ash's turn"),
    "sheets.import_file": (a_spare_character, "Ash", "character import", {"file": SHEET}, "❤️9/9"),
    "sheets.give": (a_spare_character, "Ash", "character give", {"user": "Bo"}, "Spare now belongs to"),
    "sheets.delete": (a_spare_character, "Ash", "character delete", {}, "Spare is deleted"),
    "general.forget": (a_spare_character, "Ash", "privacy", {}, "is deleted, with 1 character"),
    "campaigns.delete": (a_gm_who_manages_the_server, "GM", "campaign delete", {}, "The campaign Default is deleted"),
    "campaign_files.import_file": (
        a_gm_who_manages_the_server, "GM", "campaign import", {"file": SAGA, "name": "Default"}, "Imported Default",
    ),
}  # fmt: skip


async def get_asked(t, situation, who, command, options):
    await situation(t)
    if options is None:
        return await t.click(who, command)
    asked = await t.do(who, command, **{name: t[x] if name == "user" else x for name, x in options.items()})
    return await t.click(who, "Delete my data") if command == "privacy" else asked


@pytest.mark.parametrize("name", WHICH | CONFIRM)
async def test_a_question_is_answered_after_a_restart(t, name):
    situation, who, command, options, outcome = (WHICH | CONFIRM)[name]
    asked = await get_asked(t, situation, who, command, options)
    assert outcome not in t.shown(who)
    await t.restart()
    if name in WHICH:
        await t.choose(who, "Choose a fighter", "Wolf 2")
    else:
        await t.click(who, asked.messages[0].components[0].children[0].label)
    assert outcome in t.shown(who)


@pytest.mark.parametrize(
    ("command", "options", "outcome"),
    [
        ("campaign settings", {"window": "45", "sheet_editing": "gm"}, "window 45 s"),
        ("campaign rest", {"weeks": 2}, "2 weeks of rest"),
        ("character create", {"name": "Rat", "npc": True, "health": 3}, "❤️3/3"),
    ],
)
async def test_a_command_goes_on_with_its_options_once_its_sender_agrees_to_be_gm(t, command, options, outcome):
    await t.do("GM", command, **options)
    await t.restart()
    assert outcome in await t.click("GM", "I am the GM")


async def test_a_use_case_needs_a_label_for_each_argument_and_a_key_of_its_own(t):
    async def haggle(request, price, coin):
        pass

    with pytest.raises(ValueError):
        may_ask("haggle", "price")(haggle)
    with pytest.raises(AssertionError, match="two use cases"):
        may_ask("attack", "price coin")(haggle)


async def test_a_group_that_was_chosen_is_remembered_through_a_second_question(t):
    @may_ask(f"howl-{t.url}", "character")
    async def howl(request, who):
        pack = (await read_fight(request)).choose(who)
        request.confirm("All of them?", "howl")
        return privately(" and ".join(wolf.name for wolf in pack))

    await two_wolves(t)
    request = Request(t.env.bot.app, 7, t.guild.id, t.channel.id, None, t["GM"].id)
    await howl(request, None)
    await choose_fighter(replace(request, id=8), 7, Group(3))
    assert "Wolf 1 and Wolf 2" in await t.press("GM", "b:confirm:0:0:8")


async def test_a_question_with_a_key_that_is_not_known_is_over(t):
    await get_asked(t, *CONFIRM["sheets.delete"][:4])
    async with t.env.bot.app.db.write() as conn:
        await conn.execute(questions.update().values(use_case="haggle"))
    assert "Use the command again" in await t.click("Ash", "Confirm")
