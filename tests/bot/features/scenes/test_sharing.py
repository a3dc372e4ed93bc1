import base64
import json

import pytest

from bot.files.campaigns import campaign_writer
from tests.support.pictures import noise, saved, stored_pictures
from tests.support.released import FIXTURES
from tests.support.situations import a_scene, as_played
from tests.support.table import sheet


async def exported(t):
    return "ford.json", await (await t.do("GM", "scene export", name="The ford")).file()


async def move_to_another_server(t):
    t.enter(t.env)
    await t.do("GM", "campaign create", name="Elsewhere")


async def test_a_scene_plays_the_same_on_another_server_and_brings_its_sheets(t):
    await a_scene(t, pictures=True)
    before, file = await as_played(t), await exported(t)
    await move_to_another_server(t)
    assert "New NPC sheets: Hag." in await t.do("GM", "scene import", file=file)
    assert await as_played(t) == before and await exported(t) == file
    assert "New NPC" not in await t.do("GM", "scene import", file=file, name="Again")
    assert "Imported" in await t.confirm("GM", "scene import", file=file) and len(await stored_pictures(t)) == 4


async def test_an_import_neither_changes_nor_follows_other_sheets_of_the_same_names(t):
    await a_scene(t, pictures=True)
    before, file = await as_played(t), await exported(t)
    await move_to_another_server(t)
    await t.upload("GM", [sheet("Hag", health=1), sheet("Bandit", health=2)], npc=True)
    assert "Bandit of The ford and Hag of The ford" in await t.do("GM", "scene import", file=file)
    assert await as_played(t) == before and "❤️1/1" in await t.do("GM", "character show", character="Hag")


async def test_a_released_scene_file_imports_whole(t):
    await t.do("GM", "campaign create", name="Saga")
    file = "ford.json", (FIXTURES / "scene.json").read_bytes()
    await t.do("GM", "scene import", file=file)
    state, _ = await as_played(t)
    assert [(x["name"], x["square"], x["health"], x["hidden"]) for x in state["fighters"]] == [
        ("Bandit 1", "H4", 6, False), ("Bandit 2", "H5", 6, False), ("Hag", "K7", 20, True),
    ]  # fmt: skip
    assert state["map"][0] == ".....~......" and len(await stored_pictures(t)) == 2


async def test_a_bad_file_leaves_nothing_behind(t):
    await a_scene(t, pictures=True)
    document = json.loads((await exported(t))[1])
    document["npcs"][2]["at"] = "Z9"
    await move_to_another_server(t)
    told = await t.do("GM", "scene import", file=("ford.json", json.dumps(document).encode()))
    assert "at npcs, 3: Z9 is off the map" in told and "no characters" in await t.do("GM", "character list")
    assert len(await stored_pictures(t)) == 2


@pytest.mark.database
@pytest.mark.parametrize("in_parts", [False, True])
async def test_a_campaigns_file_carries_its_scenes_lurkers_and_pictures(t, in_parts, monkeypatch):
    await a_scene(t, pictures=True)
    if in_parts:
        monkeypatch.setattr(campaign_writer, "MAX_BYTES", 2**20)
        for seed in range(2):
            image = "noise.png", saved(noise((900, 900), seed))
            await t.do("GM", "map create", image=image, scene="The ford")
    before = await as_played(t)
    await t.do("GM", "encounter new", scene="The ford")
    messages = (await t.do("GM", "campaign export")).messages
    files = [(file.filename, await file.read()) for message in messages for file in message.attachments]
    assert (len(files) > 1) == in_parts and all(len(data) <= 2**20 for _, data in files)
    t.enter(t.env)
    for file in files:
        await t.do("GM", "campaign import", file=file)
    assert await as_played(t) == before
    await t.do("GM", "character edit", character="Hag", health=33)
    assert (await as_played(t))[0]["fighters"][-1]["health"] == 33
    await t.do("GM", "encounter resume")
    await t.do("GM", "gm reveal", character="Hag")
    assert await t.of("Hag", "health", "square") == (33, "K7")


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("pictures", 0, "data"), base64.b64encode(b"no picture").decode()),
        (("scenes", 0, "name"), "Two\nlines"),
        pytest.param(("scenes", 0, "setup", "picture"), "\x00", marks=pytest.mark.database),
        (("scenes", 0, "setup", "entrance"), [[[0, 0], [10**9, 10**9]]]),
        (("scenes", 0, "setup", "lurkers", 0, "sheet", "health"), 0),
        (("scenes", 0, "setup", "npcs", 0, "seat", "user"), 5),
    ],
)
async def test_a_campaign_with_a_damaged_scene_or_picture_is_refused(t, place, value):
    await a_scene(t, pictures=place[0] == "pictures")
    part = document = json.loads(await (await t.do("GM", "campaign export")).file())
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    file = "saga.json", json.dumps(document).encode()
    assert "is damaged" in await t.do("GM", "campaign import", file=file, name="Copy")


def by_hand(**keys):
    document = {"format": "mano-a-mano/scene", "version": 1, "name": "The ford"} | keys
    return "ford.json", json.dumps(document, ensure_ascii=False).encode("cp1252")


@pytest.mark.parametrize("key", ["intro", "npcs", "map"])
async def test_a_scene_keeps_whatever_the_file_has_no_key_for(t, key):
    await a_scene(t, pictures=True)
    before = json.loads((await exported(t))[1])
    *rows, last = before["map"]["rows"]
    value = {"intro": "Fog.", "npcs": [], "map": {"rows": [*rows, last[:-1] + "#"]}}
    await t.confirm("GM", "scene import", file=by_hand(**{key: value[key]}))
    after = json.loads((await exported(t))[1])
    expected = before | {key: before["map"] | value["map"] if key == "map" else value[key]}
    assert all(after[kept] == expected[kept] for kept in ("intro", "notes", "map", "npcs"))


async def test_the_export_of_an_empty_scene_empties_one_and_the_question_names_all_that_goes(t):
    await a_scene(t, pictures=True)
    await t.do("GM", "scene new", name="Empty")
    empty = await (await t.do("GM", "scene export", name="Empty")).file()
    question = await t.do("GM", "scene import", file=("empty.json", empty), name="The ford")
    for lost in ("loses the intro “Mist", "loses the notes", "12 by 8 → none", "loses its picture", "Bandit 2; Hag"):
        assert lost in question
    await t.do("GM", "encounter add", character="Wolf", scene="The ford")
    assert "Wolf" in await t.click("GM", "Confirm")
    await t.click("GM", "Confirm")
    assert json.loads((await exported(t))[1]) == json.loads(empty) | {"name": "The ford"}


async def test_npcs_stay_without_their_squares_when_the_file_takes_the_map_away(t):
    await a_scene(t)
    assert "Bandit 1: at H4 → none" in await t.do("GM", "scene import", file=by_hand(map=None))
    await t.click("GM", "Confirm")
    assert [npc["name"] for npc in json.loads((await exported(t))[1])["npcs"]] == ["Bandit 1", "Bandit 2", "Hag"]


async def test_the_question_says_where_a_smaller_map_puts_the_npcs_that_stay(t):
    await a_scene(t, pictures=True)
    question = await t.do("GM", "scene import", file=by_hand(map={"rows": ["..", ".."]}))
    assert "12 by 8 → 2 by 2; loses its picture" in question and "Bandit 1: at H4 → B2" in question


async def test_an_import_says_what_it_skipped_and_assumed(t):
    await t.do("GM", "campaign create", name="Saga")
    file = by_hand(npcs=[{"sheet": "Zoë"}], sheets=[{"name": "Zoë", "health": 4, "class": "Cook", "notes": "Shy"}])
    told = await t.do("GM", "scene import", file=file)
    assert "read as Windows-1252" in told and "Skipped the key “class”" in told and "Skipped the notes" in told
