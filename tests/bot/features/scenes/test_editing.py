import json

import pytest

from bot import limits
from tests.support.pictures import PINK, share_of, stored_pictures
from tests.support.situations import a_scene, as_played, attacked
from tests.support.table import Answer, sheet

pytestmark = pytest.mark.database


async def test_a_scene_is_prepared_beside_a_fight_without_touching_it_or_the_channel(t):
    await attacked(t)
    before = await t.export(), t.shown("Ash")
    await t.do("GM", "scene new", name="Cave")
    for command, options in (
        ("map create", {}),
        ("encounter add", {"character": "Wolf", "count": 3, "at": "K2:K7"}),
        ("gm set", {"character": "Wolf 1", "side": "Wild", "hidden": True, "autoplay": "hard"}),
        ("gm remove", {"character": "Wolf 3"}),
        ("map place", {"character": "Wolf 2", "square": "L8"}),
        ("map show", {}),
    ):
        assert (await t.do("GM", command, scene="cav", **options)).private
    shown = await t.do("GM", "scene show", name="Cave")
    assert (
        "Wolf 1 on K2 · side Wild · autoplay hard · hidden" in shown
        and "Wolf 2 on L8" in shown
        and "Wolf 3" not in shown
    )
    assert (await t.export(), t.shown("Ash")) == before and "In the scene Cave" in await t.do("GM", "gm audit")
    assert await t.suggest("GM", "gm remove", "character", "2", scene="Cave") == ["Wolf 2 · Foes, ❤️5/5"]


async def test_each_change_to_a_scenes_map_shows_the_gm_the_new_picture(t):
    await a_scene(t)
    for command, options, shown in (
        ("map paint", {"terrain": "wall", "area": "C3"}, "Wall: C3"),
        ("map place", {"character": "Bandit 1", "square": "D4"}, "on D4"),
        ("map place", {"character": "Hag", "square": "E5"}, "Hag lurks on E5"),
    ):
        answer = await t.do("GM", command, scene="The ford", **options)
        assert answer.private and shown in answer.messages[0].attachments[0].description
    replaced = await t.confirm("GM", "map create", scene="The ford", width=9, height=7)
    assert replaced.private and "9 by 7" in replaced.messages[0].attachments[0].description
    await t.do("GM", "map off", scene="The ford")
    assert "9 by 7" in (await t.do("GM", "gm undo", scene="The ford")).messages[0].attachments[0].description


async def test_between_fights_a_gm_is_offered_the_scenes_npcs_before_naming_the_scene(t):
    await t.do("GM", "campaign create", name="Marsh")
    for scene, foe in (("Cave", "Wolf"), ("Road", "Bandit")):
        await t.do("GM", "scene new", name=scene)
        await t.do("GM", "encounter add", character=foe, scene=scene)
    assert await t.suggest("GM", "gm set", "character") == ["Bandit · in Road", "Wolf · in Cave"]
    assert await t.suggest("Ash", "gm set", "character") == []
    assert "Party · where the party enters" in await t.suggest("GM", "map place", "character")
    assert "the scene option" in await t.do("GM", "gm remove", character="Wolf")


async def test_showing_a_scene_gives_its_picture_foes_and_texts(t):
    await a_scene(t, pictures=True)
    await t.do("GM", "scene list")
    shown = await t.choose("GM", "Show a scene", "The ford")
    for part in ("Mist lies", "mayor", "Bandit 1 on H4", "Lurking\n- Hag on K7", "enters at A1:A2", "[Play it here]"):
        assert part in shown
    assert share_of(PINK, await shown.file()) > 0.4


async def test_the_first_scene_offers_to_make_a_gm(t):
    await t.do("GM", "scene new", name="Cave")
    assert "no NPC and no map yet" in await t.click("GM", "I am the GM")


async def test_a_change_to_a_scene_is_undone_by_its_button_once_and_by_command(t):
    await a_scene(t, pictures=True)
    before = await as_played(t)
    await t.do("GM", "gm remove", character="Hag", scene="The ford")
    older = (await t.do("GM", "map paint", terrain="cliff", area="A1:L8", scene="The ford")).messages[0]
    assert "lose its terrain, its picture and where" in await t.do("GM", "map create", scene="The ford")
    await t.click("GM", "Confirm")
    assert "has changed since" in await t.click("GM", "Undo", older)
    await t.click("GM", "Undo")
    await t.click("GM", "Undo")
    await t.do("GM", "gm undo", scene="The ford")
    assert await as_played(t) == before
    for _ in range(6):
        await t.do("GM", "gm undo", scene="The ford")
    assert (
        "nothing left to undo" in await t.do("GM", "gm undo", scene="The ford") and len(await stored_pictures(t)) == 1
    )


async def test_the_form_keeps_paragraphs_and_users_text_stays_text(t):
    await a_scene(t)
    form = await t.do("GM", "scene edit", name="The ford")
    intro = "# Hark @everyone\n\n\n" + "*" * 1900
    saved = Answer(await t["GM"].submit_modal(form.result, {"name": "Ford", "intro": intro, "notes": ""}))
    assert "mayor" not in saved and "\\# Hark @\u200beveryone\n> \u200b\n> \\*" in saved
    await t.do("GM", "encounter new", scene="Ford")
    assert t.shown().count("\\*") == 1900


async def test_a_fight_is_saved_with_its_npcs_fresh_where_they_stand_and_no_player(t):
    await t.fight(wolves=2, start=False)
    await t.do("GM", "map create", arena="Tavern")
    await t.do("GM", "encounter add", character="Troll", at="B2", lurking=True)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Wolf 1", damage=99)
    await t.do("GM", "gm set", character="Wolf 2", controller=t["Bo"])
    squares = [await t.of(name, "square") for name in ("Wolf 1", "Wolf 2")]
    await t.do("GM", "scene new", name="Brawl", notes="Mind the stools")
    assert "stools" in await t.confirm("GM", "scene save", name="brawl")
    await t.confirm("GM", "encounter end")
    await t.do("GM", "encounter new", scene="Brawl")
    await t.do("Ash", "encounter join")
    played = await t.export()
    assert [(x["square"], x["damage"], x["on_ground"]) for x in played["fighters"][:2]] == [
        (x, 0, False) for x in squares
    ]
    assert played["lurkers"][0]["name"] == "Troll" and "not yours" in await t.do(
        "Bo", "cover", character="Wolf 2", ally="Wolf 1"
    )


async def test_a_scene_follows_its_sheets_and_outlives_them(t):
    await a_scene(t, pictures=True)
    await t.do("GM", "character edit", character="Hag", name="Witch", health=33)
    assert [(x["name"], x["health"]) for x in (await as_played(t))[0]["fighters"]][-1] == ("Witch", 33)
    await t.confirm("GM", "character delete", character="Witch")
    assert (await as_played(t))[0]["fighters"][-1]["square"] == "K7" and len(await stored_pictures(t)) == 2


async def test_those_in_the_open_have_the_lowest_numbers_and_a_lone_one_has_none(t):
    await a_scene(t)
    await t.do("GM", "gm set", character="Bandit 1", lurking=True, scene="The ford")
    shown = await t.do("GM", "scene show", name="The ford")
    assert "In the open\n- Bandit on H5" in shown and "Bandit 2 on H4" in shown


async def test_deleting_a_scene_asks_and_leaves_a_fight_that_plays_it_its_picture(t):
    await a_scene(t, pictures=True)
    await t.do("GM", "encounter new", scene="The ford")
    await t.confirm("GM", "scene delete", name="The ford")
    assert share_of(PINK, await (await t.do("Ash", "map show")).file()) > 0.4
    assert "no longer in this channel's campaign" in await t.click("GM", "Play it here")
    await t.confirm("GM", "encounter end")
    assert len(await stored_pictures(t)) == 1


@pytest.mark.parametrize(
    ("command", "options", "told"),
    [
        ("scene new", {"name": "the FORD"}, "already has a scene"),
        ("scene new", {"name": "Long", "notes": "x" * 2001}, "at most 2000 characters"),
        ("scene save", {"name": "Nothing"}, "no encounter in this channel"),
        ("scene copy", {"name": "The ford", "party": 3}, "Leave party out"),
        ("scene delete", {"name": "The lamp room"}, "/scene copy makes one"),
        ("encounter add", {"character": "Wolf", "scene": "The fjord"}, "Did you mean The ford"),
        ("encounter add", {"character": "Wolf", "count": 58, "scene": "The ford"}, "at most 60"),
        ("gm set", {"character": "Bandit 1", "clinch": "Bandit 2", "scene": "The ford"}, "Leave controller and clinch"),
        ("map paint", {"terrain": "wall", "area": "H4", "scene": "The ford"}, "Bandit 1 stands on H4"),
        ("map create", {"image": ("x.png", b"no"), "scene": "The ford"}, "not a PNG"),
    ],
)
async def test_what_is_wrong_is_named_and_the_scene_stays(t, command, options, told):
    await a_scene(t)
    before = await (await t.do("GM", "scene export", name="The ford")).file()
    assert told in await t.refusal("GM", command, **options)
    assert await (await t.do("GM", "scene export", name="The ford")).file() == before


async def test_a_campaign_holds_only_so_many_scenes_and_lists_them_all(t, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SCENES", 24)
    await t.do("GM", "campaign create", name="Long")
    for n in range(24):
        await t.do("GM", "scene new", name=f"Room {n}")
    assert "at most 24 scenes" in await t.do("GM", "scene copy", name="Room 1")
    await t.do("GM", "scene list")
    assert "<The lamp room" in await t.choose("GM", "Show a scene", "More…")


@pytest.mark.parametrize(
    ("command", "options", "told"),
    [
        ("encounter add", {"character": "Wolf", "at": "C3"}, "Bridge has no map. Use /map create, giving it the same"),
        ("map paint", {"terrain": "wall", "area": "A1"}, "Bridge has no map"),
        ("map show", {}, "Bridge has no map"),
        ("encounter simulate", {}, "giving it the same scene"),
        ("spar", {"character": "Duelist"}, "Bridge has nobody to fight"),
    ],
)
async def test_what_an_empty_scene_lacks_is_to_be_added_to_the_scene_and_not_to_the_fight(t, command, options, told):
    await t.do("GM", "campaign create", name="Marsh")
    await t.do("GM", "scene new", name="Bridge")
    answer = await t.do("GM", command, scene="Bridge", **options)
    assert answer.private and told in answer


async def test_a_scene_keeps_a_deleted_sheet_as_it_last_was(t):
    await a_scene(t, pictures=True)
    await t.do("GM", "character edit", character="Hag", health=77)
    await t.confirm("GM", "character delete", character="Hag")
    await t.do("GM", "encounter new", scene="The ford")
    await t.do("GM", "gm reveal", character="Hag")
    assert await t.of("Hag", "health") == 77


async def test_npcs_keep_names_of_their_own_when_a_sheet_takes_anothers(t):
    await a_scene(t)
    await t.do("GM", "character edit", character="Hag", name="Bandit 2")
    written = json.loads(await (await t.do("GM", "scene export", name="The ford")).file())
    assert len({npc["name"] for npc in written["npcs"]}) == 3


async def test_undoing_the_setting_of_a_scene_gives_the_lobby_its_name_back(t):
    await a_scene(t)
    await t.do("GM", "encounter new", name="Friday")
    await t.do("GM", "scene show", name="The ford")
    await t.click("GM", "Play it here")
    await t.do("GM", "gm undo")
    assert (await t.export())["name"] == "Friday"


async def test_a_gm_is_told_for_how_many_the_adventure_is_set_and_can_fit_it_to_those_who_join(t):
    await t.do("GM", "campaign create", name="Marsh")
    assert "party of 4. If more or fewer" in await t.do("GM", "encounter new", scene="1")
    for_four = len((await t.export())["fighters"])
    await t.do("Ash", "encounter join", character="Duelist")
    await t.click("GM", "Set a scene")
    await t.choose("GM", "Set a scene", "Boat hooks at the inn")
    assert "party of 1." in await t.click("GM", "Confirm") and len((await t.export())["fighters"]) <= for_four


async def test_where_the_party_has_got_to_in_a_fight_does_not_become_a_scenes_entrance(t):
    await t.fight([sheet("Ash", swimming=2)], [], wolves=1, start=False)
    await t.do("GM", "map create")
    await t.do("GM", "map paint", terrain="water", area="G1:G8")
    await t.do("GM", "encounter start")
    await t.do("GM", "map place", character="Ash", square="G4")
    await t.do("GM", "scene save", name="Ford")
    entrance = json.loads(await (await t.do("GM", "scene export", name="Ford")).file())["map"]["entrance"]
    assert "G" not in entrance and ":" in entrance


async def test_undo_in_a_scene_names_what_it_takes_back(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "scene new", name="Den")
    await t.do("GM", "encounter add", character="Wolf", count=2, scene="Den")
    await t.do("GM", "scene edit", name="Den", intro="It reeks.")
    undone = await t.do("GM", "gm undo", scene="Den")
    assert "Gone: Wolf ×2" in undone and "text stays" in undone
