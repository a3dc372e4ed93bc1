"""A fighter stays itself through leaving, returning, reordering and renaming, and follows its sheet in a lobby."""

import re

import pytest

from tests.table import Answer, sheet, words


def marks(t):
    """Each fighter's shape and token label, as the tracker has them."""
    return {
        name: (shape, label) for shape, label, name in re.findall(r"(\S) `(\w+)` ([\w ]+?) [●○✕]", words(t.tracker))
    }


async def test_labels_and_colours_stay_through_leaving_returning_reordering_and_renaming(t):
    await t.fight(["Bandit"], ["Barb"], wolves=2, start=False)
    await t.do("GM", "encounter add", character="Wolf", name="Wight", count=3, side="Dead")
    await t.do("GM", "map create")
    await t.do("GM", "encounter start")
    before = marks(t)
    assert [before[f"Wight {n}"][1] for n in (1, 2, 3)] == ["1Wi", "2Wi", "3Wi"] and before["Wolf 2"][1] == "2W"
    await t.do("GM", "gm remove", character="Wolf 1")
    await t.do("Bandit", "encounter leave")
    await t.do("GM", "encounter add", character="Bandit", name="Baron")
    await t.do("GM", "encounter add", character="Wolf")
    await t.do("GM", "gm order", character="Wight (all)", position=1)
    await t.do("Bandit", "character edit", name="Zed")
    await t.do("Bandit", "encounter join")
    await t.restart()
    await t.do("GM", "gm skip")
    after = marks(t)
    assert after.pop("Zed") == before.pop("Bandit") and after.pop("Wolf 3") == ("🟥", "3W")
    assert after.pop("Baron")[1] not in ("Ba", before["Barb"][1]) and after == {
        k: v for k, v in before.items() if k != "Wolf 1"
    }


@pytest.mark.parametrize("sides", [("Foes", "Party", "Wild"), ("Wild", "Party", "Foes")])
async def test_a_sides_colour_does_not_depend_on_who_joined_first(t, sides):
    await t.open()
    for side in sides:
        await t.do("GM", "encounter add", character="Wolf", side=side)
    assert "Sides: 🔵 Party · 🟥 Foes · 🔶 Wild" in t.shown()


@pytest.mark.parametrize("start", [True, False])
async def test_joining_again_cures_nothing_and_keeps_the_side(t, start):
    await t.fight(["Ash"], ["Bo", "Cy"], start=start)
    await t.do("GM", "gm damage", character="Bo", damage=1, stun=4)
    await t.do("GM", "gm set", character="Bo", unused_actions=1, hidden=True)
    await t.do("GM", "gm effect", character="Bo", name="Cursed", attack=-2)
    facts = ("id", "side", "damage", "stun", "unused_actions", "hidden", "effects")
    before = await t.of("Bo", *facts)
    await t.do("Bo", "encounter leave")
    assert "Bo comes back to Foes" in await t.do("Bo", "encounter join")
    assert await t.of("Bo", *facts) == before


async def test_a_lobby_follows_its_sheets_at_once(t):
    await t.fight(wolves=2, start=False)
    assert "sync-sheet" not in await t.do("Bo", "character edit", name="Boris", health=20)
    await t.do("Bo", "weapon add", name="Pike", slot="stowed")
    await t.do("Bo", "weapon remove", name="Blade")
    await t.do("Bo", "weapon edit", name="Pike", slot="main")
    await t.upload("GM", sheet("Wolf", speed=4), npc=True)
    await t.click("GM", "Confirm")
    assert "Boris ●●● health 20" in t.shown() and "Wolf 2 ●●●●" in t.shown()
    await t.do("GM", "gm undo")
    assert await t.of("Boris", "health") == 20
    await t.do("GM", "encounter start")
    assert await t.turn() == "Boris"
    assert "until a GM uses /gm sync-sheet" in await t.do("Bo", "character edit", name="Boz")
    assert "Boris is now called Boz" in await t.do("GM", "gm sync-sheet", character="Boris")


async def test_the_edit_form_writes_back_only_what_was_changed_on_it(t):
    await t.fight(start=False)
    form = await t.do("Ash", "character edit")
    await t.do("GM", "character edit", character="Ash", name="Ashe", health=7, agility=5)
    await t.restart()
    filled = {"name": "Ash", "numbers": "health: 12\nspeed: 2\nagility: 3\ngrappling: 3"}
    saved = Answer(await t["Ash"].submit_modal(form.result, filled))
    assert "Ashe" in saved and "Health 7 · speed 2" in saved and "agility 5 · grappling 5" in saved


async def test_a_gm_lends_a_sheet_and_the_player_can_see_it_leave_and_come_back(t):
    await t.fight(start=False)
    await t.upload("GM", sheet("Guest"))
    assert "/character give" in await t.do("GM", "encounter join", character="Guest", player=t["Pip"])
    assert "Guest" in await t.do("Pip", "character show")
    await t.do("Pip", "reactions", mode="pass")
    assert "reactions" not in await t.do("GM", "character show", character="Guest")
    assert "Guest leaves" in await t.do("Pip", "encounter leave")
    assert "Guest comes back" in await t.do("Pip", "encounter join")


@pytest.mark.parametrize("fighter", ["Bo", "Wolf"])
async def test_a_player_who_was_handed_a_fighter_can_take_it_out_from_any_channel(t, fighter):
    await t.fight(wolves=1)
    await t.do("GM", "gm set", character=fighter, controller=t["Pip"])
    t.channel = t.guild.create_text_channel("chat")
    assert f"{fighter} leaves" in await t.do("Pip", "encounter leave")


async def test_the_wrong_command_for_a_sheet_names_the_right_one(t):
    await t.fight(wolves=1)
    assert "/encounter add" in await t.refusal("GM", "encounter join", character="Wolf")
    assert "/encounter join" in await t.refusal("GM", "encounter add", character="Ash")


async def test_leaving_and_joining_brings_in_a_new_name_but_no_new_numbers(t):
    await t.fight(["Al", "Alice"], wolves=2)
    await t.do("Al", "character edit", name="Zed", health=60)
    await t.do("Al", "encounter leave", character=f"<@{t['Al'].id}>")
    assert "until a GM uses /gm sync-sheet" in await t.do("Al", "encounter join", character=f"<@{t['Al'].id}>")
    assert await t.of("Zed", "health") == 12 and "deals Zed 1" in await t.do(
        "GM", "gm damage", character="al", damage=1
    )
    assert "/gm sync-sheet" in await t.do("GM", "character edit", character="Wolf", name="Warg")
    assert "Wolf 2 is now called Warg 2" in await t.do("GM", "gm sync-sheet", character="Warg")


async def test_a_player_with_two_fighters_takes_out_only_the_one_named(t):
    await t.fight()
    for name in ("Orc", "Orc Chief"):
        await t.do("GM", "encounter add", character="Wolf", name=name)
        await t.do("GM", "gm set", character=name, controller=t["Pip"])
    assert "Orc leaves" in await t.do("Pip", "encounter leave", character="Orc")
    assert "no longer in this fight" in await t.refusal("Pip", "encounter leave", character="Orc")
    assert "not yours" in await t.refusal("Pip", "encounter leave", character="Ash")


async def test_a_loan_ends_when_the_owner_takes_the_character_out(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm set", character="Pip", controller=t["Ash"])
    await t.do("Pip", "encounter leave")
    await t.do("Ash", "encounter leave")
    assert "someone else's" in await t.refusal("Ash", "encounter join", character="Pip")
    assert "Ash comes back" in await t.do("Ash", "encounter join")


async def test_a_side_that_was_empty_for_a_while_does_not_come_to_share_its_colour(t):
    await t.fight(["Ash", "Pip"])
    for fighter, side in (("Bo", "Wild"), ("Bo", "Foes"), ("Pip", "Cult"), ("Bo", "Wild")):
        await t.do("GM", "gm set", character=fighter, side=side)
    assert "Sides: 🔵 Party · 🔶 Wild · 🔺 Cult" in words(t.tracker)
