import pytest

from tests.support.pictures import PINK, on_the_tracker
from tests.support.situations import a_scene, as_played
from tests.support.table import sheet


async def test_a_scene_opens_a_lobby_with_all_in_place_and_only_the_gm_gets_notes_and_lurkers(t):
    await a_scene(t, pictures=True)
    await t.restart()
    await t.do("GM", "scene show", name="The ford")
    told = await t.click("GM", "Play it here")
    await t.do("Ash", "encounter join", character="Pikeman")
    assert told.private and "mayor" in told and "[Reveal Hag]" in told
    assert "Mist lies" in t.shown() and "hag" not in t.shown("Ash").lower() and await on_the_tracker(t, PINK) > 0.4
    assert await t.of("Pikeman", "square") == "A1"
    assert await t.of("Bandit 2", "square", "on_ground", "surprised", "unused_actions", "autoplay") == (
        "H5", True, True, 1, "easy",
    )  # fmt: skip


async def test_a_scene_can_be_played_twice_at_once_and_is_not_used_up(t):
    await a_scene(t)
    before = await as_played(t)
    await t.do("GM", "encounter new", scene="The ford")
    await t.do("GM", "gm damage", character="Bandit 1", damage=3)
    t.channel = t.guild.create_text_channel("second")
    await t.do("GM", "campaign use", name="Marsh")
    assert await as_played(t) == before


async def test_the_lobby_sets_a_scene_round_those_who_have_joined_and_undo_takes_it_back(t):
    await a_scene(t, pictures=True)
    await t.fight(foes=(), wolves=1, start=False)
    before = (await t.state())["fighters"]
    assert "Only a GM" in await t.click("Ash", "Set a scene")
    await t.click("GM", "Set a scene")
    await t.choose("GM", "Set a scene", "The ford")
    await t.click("GM", "Confirm")
    assert [(x["name"], x["square"]) for x in (await t.export())["fighters"]][:2] == [("Ash", "A1"), ("Bandit 1", "H4")]
    await t.do("GM", "gm undo")
    assert (await t.state())["fighters"] == before and "lurkers" not in await t.export() and "Hag" not in t.shown()
    await t.do("GM", "encounter start")
    await t.do("GM", "scene show", name="The ford")
    assert "End Encounter, and play The ford here?" in await t.click("GM", "Play it here")


async def test_with_no_entrance_marked_the_party_faces_foes_who_have_no_squares(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "scene new", name="Field")
    await t.do("GM", "encounter add", character="Wolf", scene="Field")
    await t.do("GM", "map create", scene="Field")
    await t.do("GM", "encounter new", scene="Field")
    await t.do("Ash", "encounter join", character="Pikeman")
    assert (await t.of("Pikeman", "square"), await t.of("Wolf", "square")) == ("B4", "I4")


async def test_a_side_is_picked_on_joining_and_can_be_changed_in_the_lobby(t):
    await t.open()
    await t.do("GM", "encounter add", character="Wolf", side="Wild")
    await t.do("GM", "encounter add", character="Troll", side="Secret", lurking=True)
    assert "Secret" not in await t.click("Ash", "Pick a side")
    await t.choose("Ash", "Choose a side", "Wild")
    await t.choose("Ash", "Choose a hero", "Archer")
    assert await t.of("Archer", "side") == "Wild"
    await t.click("Ash", "Pick a side")
    await t.choose("Ash", "Choose a side", "Foes")
    assert await t.of("Archer", "side") == "Foes" and "Archer is now on the side of Foes" in t.shown()


async def test_a_scene_is_simulated_against_the_party_without_seating_anyone(t):
    await a_scene(t)
    options = {"scene": "The ford", "fights": 4, "seconds": 30}
    assert "these heroes stood in" in await t.do("GM", "encounter simulate", **options)
    await t.upload("Ash", sheet("Ash", health=999, agility=50, power=99))
    told = await t.do("GM", "encounter simulate", **options)
    assert told.private and "Party: 100%" in told and "Hag 100%" in told and "Ash 0%" in told
    assert await t.export() is None and "in a fight" not in await t.do("Ash", "character show")


@pytest.mark.parametrize("way", ["named lobby", "lobby", "new encounter", "spar"])
async def test_the_name_of_a_gms_own_scene_is_never_shown_to_players(t, way):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "scene new", name="The mayor is the hag")
    await t.do("GM", "encounter add", character="Wolf", scene="The mayor is the hag")
    if way == "spar":
        await t.do("GM", "spar", scene="The mayor is the hag", friends=True)
        await t.click("GM", "Start")
    elif way == "new encounter":
        await t.do("GM", "encounter new", scene="The mayor is the hag")
    else:
        await t.do("GM", "encounter new", **{"name": "At the ford"} if way == "named lobby" else {})
        await t.click("GM", "Set a scene")
        await t.choose("GM", "", "The mayor")
    assert "Wolf" in t.shown("Ash") and "mayor" not in t.shown("Ash") + (await t.do("Ash", "campaign history")).text
    assert ("At the ford" in t.shown("Ash")) == (way == "named lobby")
