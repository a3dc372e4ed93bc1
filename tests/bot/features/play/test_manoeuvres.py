import json
import re

import pytest

from tests.support.table import HIT, MISS, labels, sheet

BREATH = {"name": "Breath", "combat": 3, "power": 3, "sharpness": "sharp", "reach": 3, "targets": 2, "uses": 1}
HEX = {"name": "Hex", "combat": 3, "effect": "Doom", "damage": 1, "attack": -1, "secret": True}


async def lair(t, **how):
    """The drake goes first."""
    await t.fight(["Ash", "Pip"], (), start=False)
    await t.upload("GM", sheet("Drake", reach=3, manoeuvres=[BREATH, HEX]), npc=True)
    await t.do("GM", "encounter add", character="Drake", **how)
    await t.do("GM", "encounter start")


async def resolve(t, *dice):
    t.load(*dice)
    await t.do("GM", "gm resolve")


async def test_a_breath_is_told_target_by_target_and_undo_gives_its_use_back(t):
    await lair(t)
    assert "Drake uses Breath on Ash and Pip" in await t.do("GM", "use", manoeuvre="bre", target="ash,Pip,")
    await resolve(t, HIT, MISS)
    assert re.search("Breath on Ash and Pip and hits Ash: 3 damage .*\n.*Breath misses Pip", t.shown())
    assert "no use of Breath left" in await t.refusal("GM", "use", manoeuvre="Breath", target="Pip")
    assert "Uses left: Breath 0" in await t.do("GM", "status", character="Drake")
    assert "Breath on Ash and Pip" in await t.do("Ash", "encounter log")
    assert "manoeuvres' uses as they were" in await t.do("GM", "gm undo")
    assert "Breath on Ash and Pip" in await t.do("GM", "use", manoeuvre="Breath")


async def test_it_is_one_tap_and_in_the_menu_and_the_odds(t):
    await lair(t)
    menu = await t.tap("GM", "More…")
    assert "Manoeuvre · Breath: 1 action · 42% to hit · 3 damage · 1 use left · also Pip" in menu
    assert "1.25 damage" in await t.do("GM", "odds", target="Ash")
    assert "⚔️ Breath → Ash +1 ● 42% 3 dmg" in labels(t.last)
    await t.tap("GM", "⚔️ Breath")
    await t.restart()
    await resolve(t, HIT, HIT)
    assert await t.of("Pip", "damage") == 3 and not any("Breath" in label for label in labels(t.last))


async def test_a_group_is_a_target_and_its_fallen_are_left_out(t):
    await t.fight(["Ash"], (), wolves=3)
    await t.do("GM", "manoeuvre add", character="Ash", **BREATH)
    assert "That is 3 targets" in await t.refusal("Ash", "use", manoeuvre="Breath", target="Wolf (all)")
    assert "needs a target" in await t.refusal("Ash", "use", manoeuvre="Breath")
    await t.do("GM", "gm damage", character="Wolf 1", damage=99)
    assert "on Wolf 2 and Wolf 3" in await t.do("Ash", "use", manoeuvre="Breath", target="Wolf (all)")


async def test_it_is_planned_by_its_name_and_a_helping_one_never_turns_a_group_on_its_ally(t):
    await t.fight(["Ash", "Pip"], ["Bo", "Cy"], wolves=2)
    await t.do("GM", "manoeuvre add", character="Pip", **BREATH)
    planned = await t.do("Pip", "formation plan", leader="Ash", action="Breath", target="Bo, Cy")
    assert "1. Breath on Bo and Cy" in planned
    assert "at most 2" in await t.refusal("Pip", "formation plan", leader="Ash", action="Breath", target="Bo,Cy,Wolf 1")
    await t.do("GM", "manoeuvre add", character="Wolf", name="Howl", attack=1)
    for _ in range(4):
        await t.do("GM", "gm skip")
    await t.do("GM", "use", manoeuvre="Howl", target="Bo", character="Wolf (all)")
    await resolve(t)
    assert await t.phase() == "turn" and (await t.of("Bo", "effects"))[0]["name"] == "Howl"


async def test_several_targets_are_suggested_one_after_another(t):
    await lair(t)
    assert await t.suggest("GM", "use", "target", "Ash, ") == ["Ash, Pip"]
    assert (await t.suggest("GM", "use", "manoeuvre"))[0].startswith("Breath · 1 left, quick, combat 3")
    assert await t.suggest("Ash", "use", "manoeuvre", character="Drake") == []


@pytest.mark.parametrize("hidden", [False, True])
async def test_no_player_learns_the_name_of_a_secret_effect(t, hidden):
    await lair(t, hidden=hidden)
    await t.do("GM", "use", manoeuvre="Hex", target="Ash")
    await resolve(t, HIT)
    told = await t.do("GM", "gm effect", character="Drake", name="Doomed too", heal=1, defence=2, secret=True)
    assert told.private and "In secret" in told
    await t.do("GM", "done")
    await t.do("Ash", "attack", target="Drake")
    await resolve(t, HIT)
    await t.click("Ash", "Details")
    await t.do("Ash", "done")
    assert "Something unseen hurts Ash: 1 damage" in t.shown()
    for command, options in (("status", {}), ("status", {"character": "Ash"}), ("encounter log", {})):
        await t.do("Ash", command, **options)
    seen = [json.dumps(await t.export("Ash")), *await t.suggest("Ash", "gm effect", "name")]
    assert "Doom (attack -1, 1 damage a turn, secret)" in await t.do("GM", "status", character="Ash")
    assert (await t.do("GM", "gm effect", character="Ash", name="Doom", remove=True)).private
    for _ in range(6):
        await t.do("GM", "gm undo")
    assert "Doom" not in "".join([t.shown("Ash"), *seen]) and "Doomed too" in await t.do("GM", "gm audit")


async def test_what_an_effect_does_to_a_hidden_fighter_has_no_numbers(t):
    await lair(t, hidden=True)
    await t.do("GM", "gm effect", character="Drake", name="Poison", damage=7)
    await t.do("GM", "done")
    assert "Poison hurts Drake." in t.shown() and '"damage": 7' not in json.dumps(await t.export("Ash"))


async def test_a_ready_made_dragon_breathes_when_the_bot_plays_it(t):
    await t.fight(["Ash", "Pip"], (), start=False)
    await t.do("GM", "encounter add", character="Young dragon", autoplay="hard")
    await t.do("GM", "encounter start")
    await t.wait(5)
    assert "Fire breath on Ash and Pip" in t.shown()


@pytest.mark.parametrize("display", ["brief", "full", "plain"])
async def test_a_plan_an_interference_and_a_cover_each_use_one_in_every_display(t, display):
    await t.fight(["Ash", "Pip", "Cy"], ["Bo"], start=False)
    await t.do("GM", "campaign settings", display=display)
    for name in ("Pip", "Cy", "Bo"):
        await t.do("GM", "manoeuvre add", character=name, **BREATH)
    await t.do("Pip", "formation plan", leader="Ash", action="Breath")
    await t.do("Cy", "cover", ally="Ash")
    await t.do("GM", "encounter start")
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Other…")
    await t.choose("Bo", "Attack", "Manoeuvre")
    t.load(HIT, HIT, HIT, MISS, HIT)
    await t.do("Cy", "use", manoeuvre="Breath")
    assert [await t.of(name, "damage") for name in ("Ash", "Pip", "Cy", "Bo")] == [3, 3, 0, 6]
    assert t.shown().count("Breath") >= 4
