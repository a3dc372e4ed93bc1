import pytest

from tests.support.situations import attacked
from tests.support.table import HIT, items, words

MODERATION = [
    ("gm damage", {"character": "Bo", "stun": 2}, "deals Bo 2 stun"),
    ("gm heal", {"character": "Bo", "damage": 2}, "heals Bo"),
    ("gm pause", {}, "pauses play"),
    ("gm effect", {"character": "Wolf (all)", "name": "Dazed"}, "Wolf 2 is affected: Dazed"),
    ("gm set", {"character": "Bo", "side": "Party", "unused_actions": 1, "on_ground": True}, "side of Party"),
    ("gm set", {"character": "Bo", "surprised": True}, "Bo is surprised"),
    ("gm sync-sheet", {"character": "Wolf 1"}, "changes made to its sheet"),
    ("gm remove", {"character": "Ash"}, "Ash leaves"),
    ("gm undo", {}, "takes back"),
]


async def test_sand_in_the_ogres_eyes_waits_for_the_gms_stakes(t):
    await attacked(t)
    await t.wait(50)
    await t.do("Bo", "improvise", description="Sand in the eyes", cost="quick", target="Ash")
    await t.wait(50)
    assert "Only a GM" in await t.click("Bo", "Stops it")
    t.load(HIT)
    await t.click("GM", "Stops it")
    assert "That stops Ash's action" in t.shown() and "Ash's attack never lands" in t.shown()


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"modifier": 99, "target": "Ash"}, "against Ash's agility, with the player's own modifier of +99"),
        ({"difficulty": -5}, "against difficulty -5, with the player's own modifier of +0"),
        ({}, "There is no roll"),
    ],
)
async def test_the_gm_sees_the_roll_before_setting_the_stakes(t, options, told):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "improvise", description="Sand in the eyes", cost="quick", **options)
    assert told in words(t.last) and "[Stops it]" in words(t.last)


async def test_the_gm_sets_the_stakes_in_private_while_others_may_still_answer(t):
    await t.fight(foes=["Bo", "Cy"])
    await t.do("Ash", "attack", target="Bo")
    await t.do("Cy", "improvise", description="Sand", cost="quick", target="Ash")
    asked = await t.click("GM", "Set the stakes…")
    assert asked.private and "against Ash's agility" in asked
    await t.click("GM", "Stops it")
    t.load(HIT)
    await t.click("Bo", "Pass")
    assert "That stops Ash's action" in t.shown()


async def test_a_move_cannot_be_stopped_so_the_gm_is_not_asked(t):
    await t.fight()
    await t.do("Ash", "move", to="the door")
    await t.do("Bo", "improvise", description="Shout", cost="quick")
    assert await t.phase() == "turn" and "stops" not in t.shown().lower()


async def test_a_hidden_players_modifier_is_shown_to_the_gm_alone_before_the_stakes_are_set(t):
    await t.fight()
    await t.do("GM", "gm set", character="Bo", hidden=True)
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "improvise", description="Sand", cost="quick", target="Ash", modifier=99)
    assert "+99" in await t.click("GM", "Stops it") and await t.phase() == "interference"
    await t.click("GM", "Confirm")
    assert "That stops Ash's action" in t.shown() and "+99" not in t.shown()


@pytest.mark.parametrize("phase", ["setup", "turn", "interference", "cover"])
async def test_moderation_is_announced_and_works_in_every_phase(t, phase):
    await t.fight(["Ash", "Pip"], wolves=2, start=phase != "setup")
    await t.do("Pip", "cover", ally="Ash")
    if phase in ("interference", "cover"):
        await t.do("Ash", "attack", target="Bo")
    if phase == "cover":
        await t.click("Bo", "Strike")
    before = await t.state()
    assert before["phase"] == phase
    for command, options, announced in MODERATION:
        answer = await t.do("GM", command, **options)
        assert announced in answer and not answer.messages[0].flags.ephemeral
        await t.do("GM", {"gm pause": "gm resume", "gm undo": "gm redo"}.get(command, "gm undo"))
        assert await t.state() == before
    assert len(t.public_with("Strike")) == (phase in ("interference", "cover"))


async def test_a_pause_stops_play_and_the_window_resumes_with_its_full_time(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.wait(50)
    strike = items(t.window)[0].custom_id
    await t.do("GM", "gm pause")
    assert "Paused" in words(t.last) and not t.public_with("Strike")
    assert "paused" in await t.press("Bo", strike)
    await t.wait(600)
    await t.do("GM", "gm resume")
    await t.wait(55)
    assert await t.phase() == "interference"


async def test_a_group_is_reordered_together(t):
    await t.fight(["Ash", "Pip"], wolves=2)
    await t.do("GM", "gm order", character="Wolf (all)", position=2)
    assert [f["name"] for f in (await t.export())["fighters"]] == ["Ash", "Wolf 1", "Wolf 2", "Pip", "Bo"]


async def test_undo_gives_back_a_turn_that_the_gm_skipped_and_nothing_more(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=2)
    before = await t.state()
    await t.do("GM", "gm skip")
    assert (before["turn"], await t.turn()) == ("Ash", "Bo")
    await t.do("GM", "gm undo")
    assert await t.state() == before
    await t.do("GM", "gm redo")
    assert await t.turn() == "Bo"
