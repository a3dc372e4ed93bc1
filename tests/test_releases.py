"""Every release's commands still exist, and its files still open.

1.0.0's files are in `tests/fixtures` itself. Each later release has a folder there, which `make_fixtures` wrote.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import discord
import pytest
from sqlalchemy import select

from bot.features.characters.builder_menu import BuildButton
from bot.files.sheets import sheet_files
from bot.store.connection.database import Database
from bot.store.connection.urls import parse_url
from bot.store.maintenance.backup import restore
from bot.store.schema import encounters
from tests.support.channel_checks import live_message, told
from tests.support.released import FIXTURES, RELEASES, fixture, holds_all_of, shape_of
from tests.support.situations import attacked
from tests.support.table import HIT, MISS, labels, open_table

pytestmark = pytest.mark.database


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


async def post_as_the_bot(t, *buttons, is_a_tracker=False):
    """Posts a message in the layout of releases 1.0.0 and 1.1.0, and returns its id."""
    with t.env.time_context():
        view = discord.ui.View()
        for label in buttons:
            view.add_item(discord.ui.Button(label=label, custom_id=label))
        view.stop()
        embed = discord.Embed(title="Round 1") if is_a_tracker else None
        return (await t.env.bot.get_channel(t.channel.id).send("Old", embed=embed, view=view)).id


async def play_on_from(t, board, below, *buttons):
    """Replaces the live message with an old tracker and an old message `below` it, stores `board`, and restarts."""
    with t.env.time_context():
        await t.last.delete()
    ids = {
        "tracker": await post_as_the_bot(t, "Formation", is_a_tracker=True),
        below: await post_as_the_bot(t, *buttons),
    }
    await t.env.bot.close()
    db = Database(t.url)
    async with db.write() as conn:
        now = json.loads(await conn.scalar(select(encounters.c.board))) | {"last": ids[below]}
        steps = {key: now[key] for key in board.keys() & now.keys() & {"turn_mark", "window_key", "prompt_seq", "last"}}
        await conn.execute(encounters.update().values(board=json.dumps(board | steps | ids)))
    await db.close()
    await t.restart()


@pytest.mark.parametrize("release", [".", "1.1.0"])
async def test_a_releases_tracker_and_window_become_one_live_message(release, t):
    with closing(sqlite3.connect(f"file:{FIXTURES / release}/mid-window.db?immutable=1", uri=True)) as file:
        (board,) = file.execute("SELECT board FROM encounters WHERE ended_at IS NULL").fetchone()
    await attacked(t, foes=("Bo", "Cy"))
    await play_on_from(t, json.loads(board), "window", "Strike", "Pass")
    await t.do("Cy", "pass")
    assert "Pass" in labels(live_message(t))


async def test_a_tracker_and_a_result_with_the_turns_buttons_become_one_live_message(t):
    await attacked(t)
    await t.do("Bo", "pass")
    await play_on_from(t, {"turn_mark": 0, "prompt_seq": 0, "lagging": True, "last": 0}, "prompt", "End turn")
    await t.do("Bo", "reactions", mode="pass")
    assert told(t, "Ash", "misses") == [live_message(t)]


@pytest.mark.parametrize("release", RELEASES)
async def test_a_releases_database_opens_in_mid_window_and_play_goes_on(release, database_url, tmp_path):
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
        assert all(
            part in shown for part in ("budget 300 + 10 awarded + ", "granted free", "Stealth 2", "Owes the ferryman")
        )
        assert "Giant spider" in await t.do("GM", "gm reveal", character="Giant spider")


@pytest.mark.parametrize("release", RELEASES)
async def test_a_releases_campaign_and_scene_import_whole(release, t):
    await t.do(
        "GM", "campaign import", file=("saga.json", (FIXTURES / release / "campaign.json").read_bytes()), name="Saga"
    )
    await t.do("GM", "encounter resume")
    assert holds_all_of((await t.export())["fighters"], fixture(f"{release}/encounter.json")["fighters"])
    sheets = json.loads(await (await t.do("GM", "character export", all=True)).file())
    assert holds_all_of(sheets, fixture(f"{release}/sheets.json"))
    assert "10 awarded + " in await t.do("GM", "character show", character="Ash")
    await t.confirm("GM", "scene delete", name="Den")
    await t.do("GM", "scene import", file=("den.json", (FIXTURES / release / "scene.json").read_bytes()))
    scene = json.loads(await (await t.do("GM", "scene export", name="Den")).file())
    assert holds_all_of(scene, fixture(f"{release}/scene.json"))


@pytest.mark.parametrize("release", RELEASES[1:])
async def test_a_releases_ladder_and_reviews_import_whole(release, t):
    saved = (FIXTURES / release / "campaign.json").read_bytes()
    await t.do("GM", "campaign import", file=("saga.json", saved), name="Saga")
    ladder, people = await t.do("GM", "ladder"), fixture(f"{release}/ids.json")["people"]
    assert f"<@{people['Ash']}> 1550? · won 1 of 1" in ladder and f"<@{people['Pip']}> 1450?" in ladder
    await t.do("GM", "campaign history")
    await t.choose("GM", "Open a report", "Duel")
    assert "Duelist yielded" in await t.click("GM", "Review")


GRAPPLER = {
    "name": "Pip",
    "health": 14,
    "speed": 4,
    "grappling": 4,
    "armor": [{"name": "Plate", "cover": 6, "absorption": 3}],
}
"""It cost 298 points in release 1.1.0, and costs far more now."""


async def test_a_stored_character_that_has_become_dearer_stays_within_its_budget(database_url, tmp_path):
    old = shutil.copy(FIXTURES / "1.1.0" / "mid-window.db", tmp_path / "old.db")
    async with open_table(f"sqlite:///{tmp_path}/scratch.db") as t:
        point_at(t, old, fixture("1.1.0/ids.json")["people"])
        with closing(sqlite3.connect(old)) as file, file:
            file.execute(
                "UPDATE characters SET sheet = ?, purse = '{}' WHERE name_key = 'pip'", (json.dumps(GRAPPLER),)
            )
        await restore(parse_url(database_url), old, replace=False)
        t.url = database_url
        await t.restart()
        assert re.search(r"2 left \(budget 300 \+ \d+ granted free", (await t.do("Pip", "character show")).text)
        assert "over budget" not in await t.do("Pip", "character list")


async def test_so_does_one_in_an_older_export_and_a_second_import_gives_it_nothing_more(t):
    saved = fixture("1.1.0/campaign.json")
    next(c for c in saved["characters"] if c["sheet"]["name"] == "Pip").update(sheet=GRAPPLER, purse={})
    file = json.dumps(saved).encode()
    for name in ("Old", "Again"):
        t.channel = t.guild.create_text_channel(name.lower())
        await t.do("GM", "campaign import", file=("saga.json", file), name=name)
        assert " 2 left (budget 300 + " in await t.do("GM", "character show", character="Pip")
        file = await (await t.do("GM", "campaign export")).file()


@pytest.mark.parametrize("name", ["sheets.json", "roster.csv"])
@pytest.mark.parametrize("release", [".", *RELEASES])
def test_a_releases_sheet_files_read_as_they_did(release, name):
    entries = sheet_files.read((FIXTURES / release / name).read_bytes())
    assert holds_all_of(json.loads(sheet_files.write(entries, "json")), fixture(f"{release}/sheets.json"))


@pytest.mark.parametrize("release", [".", *RELEASES])
async def test_every_released_command_and_option_is_still_there(t, release):
    now = shape_of(t.env.bot.tree)
    for command, options in fixture(f"{release}/commands.json").items():
        for name, (kind, required, choices) in options.items():
            assert now[command][name][0] == kind and now[command][name][1] <= required
            assert set(choices) <= set(now[command][name][2])
        assert not any(required for name, (_, required, _) in now[command].items() if name not in options)


async def test_the_first_releases_database_opens_in_mid_window_and_play_goes_on(database_url, tmp_path):
    old = shutil.copy(FIXTURES / "mid-window.db", tmp_path / "old.db")
    async with open_table(f"sqlite:///{tmp_path}/scratch.db") as t:
        # The simulated server has ids of its own, so the copy is pointed at them.
        with closing(sqlite3.connect(old)) as file, file:
            (pip,) = file.execute("SELECT owner FROM characters WHERE name_key = 'pip'").fetchone()
            file.execute("UPDATE steps SET interaction_id = NULL")
            file.execute("UPDATE servers SET id = ?", (t.guild.id,))
            file.execute("UPDATE campaigns SET server_id = ?", (t.guild.id,))
            file.execute("UPDATE members SET subject = ?", (t["GM"].id,))
            file.execute("UPDATE encounters SET state = replace(state, ?, ?)", (str(pip), str(t["Pip"].id)))
            file.execute(
                "UPDATE encounters SET channel_id = ?1, live_channel = ?1 WHERE ended_at IS NULL", (t.channel.id,)
            )
        await restore(parse_url(database_url), old, replace=False)
        t.url = database_url
        await t.restart()
        assert holds_all_of(await t.export(), fixture("encounter.json"))
        t.load(MISS, HIT, MISS)
        await t.do("Pip", "status")
        await t.click("Pip", "Strike")
        assert (await t.phase(), await t.of("Ash", "damage")) == ("turn", 2)
        await t.do("GM", "gm undo")
        assert await t.of("Ash", "damage", "used_actions") == (0, 0)


@pytest.mark.parametrize("names", [["campaign.json"], ["campaign-1-of-2.jsonl.gz", "campaign-2-of-2.jsonl.gz"]])
async def test_the_first_releases_campaign_file_imports_whole(t, names):
    for name in names:
        await t.do("GM", "campaign import", file=(name, (FIXTURES / name).read_bytes()))
    await t.do("GM", "encounter resume")
    assert holds_all_of((await t.export())["fighters"], fixture("encounter.json")["fighters"])
    assert "Party won" in await t.do("GM", "campaign history")
    assert holds_all_of(
        json.loads(await (await t.do("GM", "character export", all=True)).file()), fixture("sheets.json")
    )


async def test_the_first_releases_fight_gets_labels_and_is_undone_past_those_who_left(t):
    """In it Pip left with 3 damage and took 2 more, Cy left and was deleted, and Ash holds Bo across a square."""
    await t.do("GM", "campaign import", file=("saga.json", (FIXTURES / "campaign-with-leavers.json").read_bytes()))
    await t.do("GM", "encounter resume")
    assert "The GM deals Bo 1 damage" in await t.do("GM", "encounter log")
    await t.do("GM", "gm redo")
    await t.do("GM", "gm remove", character="Wolf 1")
    assert "`As` Ash · `Bo` Bo · `W2` Wolf 2" in await t.do("GM", "map show")
    assert "lets go" in await t.do("GM", "act", action="let-go", character="Bo")
    await t.do("GM", "gm sync-sheet", character="Ash")
    assert "Dart" in await t.do("GM", "status", character="Ash") and "Dart" not in await t.do("GM", "map show")
    for _ in range(9):
        assert not (await t.do("GM", "gm undo")).private
    assert (await t.of("Pip", "damage"), await t.of("Cy", "damage"), await t.of("Bo", "hold")) == (5, 0, None)
    await t.do("GM", "gm undo")
    assert await t.of("Pip", "damage") == 2
