import json

import pytest

from tests.support.table import HIT, labels, words


async def goal(t, kind, **options):
    return await t.do("GM", "encounter goal", kind=kind, **options)


async def winner(t):
    return (await t.export("Ash"))["winner"]


async def test_a_goal_that_cannot_work_is_refused_in_private_with_a_way_out(t):
    await t.fight(["Ash", "Pip"], wolves=2)
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await t.do("GM", "gm damage", character="Wolf 2", damage=12)
    for options, told in (
        ({"kind": "survive"}, "Give rounds"),
        ({"kind": "survive", "rounds": 0}, "from 1 to 99"),
        ({"kind": "survive", "rounds": 100}, "from 1 to 99"),
        ({"kind": "survive", "rounds": 2, "character": "Ash"}, "Leave the character out"),
        ({"kind": "defeat"}, "Name a character"),
        ({"kind": "defeat", "character": "Pip"}, "Name an enemy"),
        ({"kind": "defeat", "character": "Wolf (all)"}, "Name one of them"),
        ({"kind": "defeat", "character": "Wolf 2"}, "is down already"),
        ({"kind": "defeat", "character": "Troll"}, "players can read the goals"),
        ({"kind": "protect", "character": "Bo"}, "Give side"),
        ({"kind": "protect", "character": "Ash", "rounds": 2}, "Leave rounds out"),
        ({"kind": "escape", "side": "Elves"}, "Choose from: Party, Foes"),
        ({"kind": "none"}, "Party has no goal"),
    ):
        assert told in await t.refusal("GM", "encounter goal", **options), options


async def test_the_way_out_of_two_goals_that_clash_works(t):
    await t.fight()
    await goal(t, "defeat", character="Bo")
    protecting = {"kind": "protect", "character": "Bo", "side": "Party"}
    assert "/encounter goal kind:none character:Bo" in await t.refusal("GM", "encounter goal", **protecting)
    await goal(t, "none", character="Bo")
    assert "Party must protect Bo" in await goal(t, **protecting)


async def test_an_escape_is_refused_until_an_exit_can_be_reached(t):
    await t.fight(start=False)
    await t.do("GM", "map create", width=5, height=2)
    await t.do("GM", "map place", character="Ash", square="A1")
    await t.do("GM", "map paint", terrain="exit", area="D1")
    await t.do("GM", "map paint", terrain="wall", area="C1:C2")
    assert "Paint an exit within reach" in await t.refusal("GM", "encounter goal", kind="escape")
    await t.do("GM", "map paint", terrain="exit", area="B2")
    assert "Party must escape" in await goal(t, "escape")


async def test_the_gm_is_told_which_goal_a_new_one_replaces(t):
    await t.fight()
    await goal(t, "survive", rounds=3)
    assert "this one is gone: Party must survive" in await goal(t, "defeat", character="Bo")
    assert "is gone" not in await goal(t, "protect", character="Ash")
    assert "🎯 Defeat Bo · protect Ash" in words(t.tracker)


async def test_surviving_counts_down_across_a_restart_and_wins_as_the_last_round_ends(t):
    await t.fight()
    await goal(t, "survive", rounds=2)
    assert "Survive 2 more rounds" in words(t.tracker)
    for who in ("Ash", "Bo", "Ash"):
        await t.do(who, "done")
    await t.restart()
    assert "Survive this round" in words(t.tracker) and await winner(t) is None
    assert "Party won: they held out for 2 rounds" in await t.do("Bo", "done")
    assert "End the fight" in labels(t.last) and await winner(t) == "Party"
    await t.click("GM", "End the fight")
    assert "Party won after 2 rounds" in t.shown()


async def test_a_foe_that_had_to_be_defeated_wins_by_getting_away(t):
    await t.fight()
    await goal(t, "defeat", character="Bo")
    assert "Foes won: Bo got away" in await t.do("GM", "gm set", character="Bo", out="fled")


@pytest.mark.parametrize(
    ("command", "options"), [("gm heal", {"character": "Pip", "damage": 5}), ("encounter goal", {"kind": "none"})]
)
async def test_the_table_is_told_when_a_result_is_withdrawn(t, command, options):
    await t.fight(["Ash", "Pip"])
    await goal(t, "protect", character="Pip")
    assert "Foes won: Pip is down" in await t.do("GM", "gm damage", character="Pip", damage=12)
    assert "The result no longer stands" in await t.do("GM", command, **options)
    assert "won" not in words(t.tracker) and "End the fight" not in labels(t.last) and await winner(t) is None
    assert "> Foes won." in await t.do("GM", "gm undo") and await winner(t) == "Foes"
    assert "Nobody has won" in await t.do("GM", "gm redo")


async def test_a_goal_can_be_lost_in_an_open_window_and_the_result_stands_if_play_goes_on(t):
    await t.fight(["Ash", "Pip"])
    await goal(t, "protect", character="Pip")
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm damage", character="Pip", damage=12)
    await t.do("GM", "gm resolve")
    assert await winner(t) == "Foes" and not t.public_with("Strike")
    await t.do("GM", "gm damage", character="Bo", damage=11)
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.do("GM", "gm resolve")
    assert await t.of("Bo", "incapacitated") and await winner(t) == "Foes" and "Party won" not in t.shown()


async def test_a_gm_names_the_winner_of_a_fight_that_has_begun_and_is_not_asked_again(t):
    await t.fight(start=False)
    assert "Leave winner out" in await t.refusal("GM", "encounter end", winner="Party")
    await t.do("GM", "encounter start")
    assert "Choose from: Party, Foes" in await t.refusal("GM", "encounter end", winner="Elves")
    assert "[Confirm]" not in await t.do("GM", "encounter end", winner="foes")
    assert "Foes won after 1 round" in t.shown() and "Foes won" in await t.do("Ash", "campaign history")


async def test_names_in_goals_stay_text_and_plain_display_has_no_signs(t):
    await t.fight(["Ash"], ["*Bo*"])
    await t.do("GM", "campaign settings", display="plain")
    await goal(t, "defeat", character="*Bo*")
    assert "Goal: Defeat \\*Bo\\*" in t.last.content
    await t.do("GM", "gm set", character="*Bo*", out="fled")
    await t.do("GM", "encounter end")
    assert "\\*Bo\\* got away" in t.shown() and not set("🎯🏃🏁") & set(t.shown())


async def test_a_simulation_plays_for_the_goal_and_brings_in_whom_an_event_reveals(t):
    await t.fight(start=False)
    await t.do("GM", "encounter add", character="Troll", count=3, lurking=True)
    await t.do("GM", "encounter event", round=1, reveal="Troll")
    assert "Foes: 100%" in await t.do("GM", "encounter simulate", fights=10)
    await t.do("GM", "gm damage", character="Bo", damage=11)
    await t.do("GM", "encounter event", round=1, remove=True)
    await goal(t, "defeat", character="Bo")
    assert "Party: 0%" not in await t.do("GM", "encounter simulate", fights=10)


async def test_the_usual_sides_are_suggested_before_the_scene_is_named(t):
    assert await t.suggest("GM", "encounter goal", "side") == ["Party", "Foes"]


async def test_a_goal_about_someone_who_has_left_is_removed_by_name(t):
    await t.fight(["Ash", "Pip"])
    await goal(t, "protect", character="Pip")
    await t.do("Pip", "encounter leave")
    await goal(t, "none", character="Pip")
    assert not (await t.encounter()).goals


async def test_the_tracker_says_when_the_one_who_must_escape_cannot(t):
    await t.fight(["Ash", "Pip"])
    await goal(t, "escape", character="Pip")
    await t.do("Pip", "act", action="surrender")
    assert "Get Pip out (but Pip has surrendered)" in words(t.tracker)


async def test_a_saved_scene_keeps_no_goal_that_its_file_could_not_have(t):
    await t.fight(wolves=2)
    await t.do("GM", "gm set", character="Ash", side="Heroes")
    await goal(t, "survive", rounds=3, side="Heroes")
    await goal(t, "protect", character="Wolf 1", side="Foes")
    await goal(t, "protect", character="Wolf 2", side="Foes")
    await t.do("GM", "gm set", character="Wolf 1", lurking=True)
    await t.do("GM", "scene save", name="Den")
    saved = json.loads(await (await t.do("GM", "scene export", name="Den")).file())
    assert [(x["kind"], x["side"]) for x in saved["goals"]] == [("protect", "Foes")]
