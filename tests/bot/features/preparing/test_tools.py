import pytest

from tests.support.table import labels, sheet


async def the_ford(t):
    """One typed command, and then only buttons, selects and squares."""
    await t.do("GM", "scene new", name="The ford")
    await t.click("GM", "I am the GM")
    await t.fill("GM", "Map", map=["12x8"])
    await t.fill("GM", "Paint", terrain=["water"], squares="F1:F6")
    await t.click("GM", "Add foes")
    await t.choose("GM", "How many", "2")
    await t.choose("GM", "Add a foe", "Bandit")
    await t.choose("GM", "How many", "1 ")
    await t.choose("GM", "How they come", "Lurking until round 2")
    await t.restart()
    await t.choose("GM", "Add a foe", "Troll")
    await t.click("GM", "Done")
    await t.fill("GM", "Place", who=["Bandit (all)"], squares="K2:K3")
    await t.fill("GM", "Place", who=["Troll"], squares="H8")
    await t.fill("GM", "Place", who=["Party"], squares="A4:B5")
    return await t.fill("GM", "Goal", kind=["defeat"], who=["Bandit 1"], rounds=["5"])


async def test_a_map_two_kinds_of_foe_an_ambush_and_a_goal_take_one_typed_command(t):
    card = await the_ford(t)
    assert card.private and "Party must defeat Bandit 1 by the end of round 5" in card and "enters at A4:B5" in card
    assert "Bandit ×2 on K2 and K3" in card and "Troll on H8 · comes in round 2" in card
    assert "Troll" not in t.shown() and "Bandit" not in t.shown()
    assert "Troll" not in (await t.fill("GM", "Remove", who=["Troll"])).text
    assert "Lurking again: Troll" in await t.click("GM", "Undo")


@pytest.mark.parametrize("ended_first", [False, True])
async def test_a_scene_is_replayed_in_two_taps_with_the_same_party_and_pace(t, ended_first):
    await the_ford(t)
    await t.upload("Ash", sheet("Ash"))
    await t.click("GM", "Play it here")
    await t.do("GM", "encounter settings", window="12h")
    await t.click("Ash", "Join")
    await t.click("GM", "Start")
    await t.do("GM", "gm damage", character="Bandit 1", damage=99)
    if ended_first:
        await t.click("GM", "End the fight")
        await t.click("GM", "Play it again")
    else:
        assert "End Encounter, and play The ford here?" in await t.click("GM", "Play it here")
        await t.click("GM", "Confirm")
    assert sorted((f.name, f.damage) for f in await t.encounter()) == [("Ash", 0), ("Bandit 1", 0), ("Bandit 2", 0)]
    assert "Start" in labels(t.last) and "12 h" in t.last.embeds[0].description and t.public_with("Awards and loot")


async def test_cancelling_leaves_the_present_fight_alone(t):
    await t.fight(["Ash"], ["Bo"])
    await t.do("GM", "scene new", name="Cave")
    assert "Nobody has won it yet" in await t.click("GM", "Play it here")
    await t.click("GM", "Cancel")
    assert await t.turn() == "Ash"


async def test_a_form_that_cannot_work_says_why_and_leaves_the_card(t):
    await t.open()
    await t.do("GM", "scene new", name="Cave")
    assert "Press Map to choose one" in await t.click("GM", "Paint")
    await t.fill("GM", "Map", map=["8x6"])
    assert "is not a square" in await t.fill("GM", "Paint", terrain=["wall"], squares="the door")
    assert "pick an NPC under Whom" in await t.fill("GM", "Goal", kind=["defeat"])
    assert "must survive until the end of round 3" in await t.fill("GM", "Goal", kind=["survive"])
    await t.fill("GM", "Paint", terrain=["wall"], squares="C3")
    assert "lose its terrain" in await t.fill("GM", "Map", map=["none"])


async def test_a_lobby_has_simulate_and_adds_hidden_and_lurking_foes(t):
    await t.fight(["Ash"], [], start=False)
    await t.click("GM", "Add foes")
    await t.choose("GM", "How they come", "Hidden")
    assert "ready-made" in await t.choose("GM", "Add a foe", "Wolf")
    await t.choose("GM", "How they come", "Lurking until you")
    assert "Lurking: Ogre" in await t.choose("GM", "Add a foe", "Ogre") and "Ogre" not in t.shown()
    assert "If this were fought out" in await t.click("GM", "Simulate")
