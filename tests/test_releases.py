"""What each release after 1.0.0 wrote still opens. `make_fixtures` says how it was played."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.features.characters.builder_menu import BuildButton
from bot.files.sheets import sheet_files
from bot.store.connection.urls import parse_url
from bot.store.maintenance.backup import restore
from tests.support.released import FIXTURES, RELEASES, fixture, holds_all_of
from tests.support.table import HIT, MISS, open_table

pytestmark = pytest.mark.parametrize("release", RELEASES)


def point_at(t, database, people):
    """Gives the copy the ids and the time of this simulated server."""
    with closing(sqlite3.connect(database)) as file, file:
        for table in ("steps", "audit"):
            file.execute(f"UPDATE {table} SET interaction_id = NULL")
        file.execute("UPDATE servers SET id = ?", (t.guild.id,))
        file.execute("UPDATE campaigns SET server_id = ?", (t.guild.id,))
        file.execute("UPDATE members SET subject = ?", (t["GM"].id,))
        file.execute("UPDATE encounters SET channel_id = ?1, live_channel = ?1 WHERE ended_at IS NULL", (t.channel.id,))
        file.execute("UPDATE questions SET user_id = ?, at = ?", (t["Pip"].id, t.env.now().timestamp()))
        for who in ("Ash", "Pip"):
            file.execute("UPDATE characters SET owner = ? WHERE name_key = ?", (t[who].id, who.lower()))
        states = file.execute("SELECT id, state FROM encounters").fetchall()
        ids = {str(old): str(t[who].id) for who, old in people.items()}
        for id, state in states:
            state = re.sub("|".join(ids), lambda found: ids[found[0]], state)
            file.execute("UPDATE encounters SET state = ? WHERE id = ?", (state, id))


async def test_its_database_opens_in_mid_window_and_play_goes_on(release, database_url, tmp_path):
    old, ids = (
        shutil.copy(FIXTURES / release / "mid-window.db", tmp_path / "old.db"),
        fixture(f"{release}/ids.json"),
    )
    async with open_table(f"sqlite:///{tmp_path}/scratch.db") as t:
        point_at(t, old, ids["people"])
        await restore(parse_url(database_url), old, replace=False)
        t.url = database_url
        await t.restart()
        exported, released = await t.export(), fixture(f"{release}/encounter.json")
        assert holds_all_of(exported, released) and "Curse" not in json.dumps(await t.export("Pip"))
        t.load(HIT, MISS)
        await t.do("GM", "pass")
        assert sorted([await t.of(wolf, "damage") for wolf in ("Wolf 1", "Wolf 2")]) == [0, 4]
        assert "Health 13" in await t.press("Pip", BuildButton(ids["builder"], "save").custom_id("b"))
        shown = await t.do("Ash", "character show")
        assert all(part in shown for part in ("budget 300, awarded 10, given", "Stealth 2", "Owes the ferryman"))
        assert "Giant spider" in await t.do("GM", "gm reveal", character="Giant spider")


async def test_its_campaign_and_scene_import_whole(release, t):
    await t.do(
        "GM", "campaign import", file=("saga.json", (FIXTURES / release / "campaign.json").read_bytes()), name="Saga"
    )
    await t.do("GM", "encounter resume")
    assert holds_all_of((await t.export())["fighters"], fixture(f"{release}/encounter.json")["fighters"])
    sheets = json.loads(await (await t.do("GM", "character export", all=True)).file())
    assert holds_all_of(sheets, fixture(f"{release}/sheets.json"))
    assert "awarded 10, given" in await t.do("GM", "character show", character="Ash")
    await t.confirm("GM", "scene delete", name="Den")
    await t.do("GM", "scene import", file=("den.json", (FIXTURES / release / "scene.json").read_bytes()))
    scene = json.loads(await (await t.do("GM", "scene export", name="Den")).file())
    assert holds_all_of(scene, fixture(f"{release}/scene.json"))


@pytest.mark.parametrize("name", ["sheets.json", "roster.csv"])
def test_its_sheet_files_read_as_they_did(release, name):
    entries = sheet_files.read((FIXTURES / release / name).read_bytes())
    assert holds_all_of(json.loads(sheet_files.write(entries, "json")), fixture(f"{release}/sheets.json"))
