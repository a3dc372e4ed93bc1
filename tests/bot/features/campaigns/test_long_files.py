"""Campaigns that are too long for one file, or for one transaction."""

import gzip
import json
import os
import random
import tempfile
import zipfile
from base64 import b64encode

import pytest
from sqlalchemy import select

from bot import limits
from bot.files.campaigns import campaign_writer
from bot.store import audit, bulk
from bot.store.maintenance import staging
from bot.store.schema import campaigns
from tests.support.campaigns import empty_fights, first_format, ordinary_fights
from tests.support.databases import contents
from tests.support.released import FIXTURES
from tests.support.situations import a_campaign_in_mid_window, without_character_ids
from tests.support.table import HIT, sheet

pytestmark = pytest.mark.database

PLAYED = ("campaigns", "characters", "encounters", "steps", "audit")


async def lengthen(t, fights, noisy_lines=0):
    """The lines are random, so that few of them fill a packed file."""
    chance = random.Random(1)
    lines = [audit.Line(1, None, b64encode(chance.randbytes(2100)).decode()) for _ in range(noisy_lines)]
    async with t.env.bot.app.db.write() as conn:
        campaign = await conn.scalar(select(campaigns.c.id).filter_by(name="Saga"))
        await bulk.write(conn, campaign, bulk.Batch(fights=fights, lines=lines))


async def export(t):
    answer = await t.do("GM", "campaign export")
    return [(file.filename, await file.read()) for message in answer.messages for file in message.attachments]


async def two_parts(t, noisy_lines=4000):
    await a_campaign_in_mid_window(t)
    await lengthen(t, ordinary_fights(3), noisy_lines)
    first, second = await export(t)
    return first, second


async def two_small_parts(t, monkeypatch):
    monkeypatch.setattr(campaign_writer, "MAX_BYTES", 3 * limits.MIB // 2)
    return await two_parts(t, noisy_lines=600)


def lines_of(parts, key):
    found = (json.loads(line) for _, data in parts for line in gzip.decompress(data).splitlines())
    return [line[key] for line in found if key in line]


async def rows(t):
    return {table: len(found) for table, found in (await contents(t.url)).items() if table in PLAYED}


async def test_a_long_campaign_comes_back_whole_from_parts_sent_in_any_order(t):
    first, second = parts = await two_parts(t)
    assert (first[0], second[0]) == ("saga-1-of-2.jsonl.gz", "saga-2-of-2.jsonl.gz")
    assert max(len(data) for _, data in parts) <= 8 * 2**20
    t.channel = t.guild.create_text_channel("elsewhere")
    for _ in range(2):
        assert "does not have part 1" in await t.do("GM", "campaign import", file=second, name="Copy")
    assert "Copy" not in await t.do("GM", "campaign list")
    assert "Copy: 3 characters and 5 fights" in await t.do("GM", "campaign import", file=first)
    again = await export(t)
    assert lines_of(again, "step") == lines_of(parts, "step")
    assert without_character_ids(lines_of(again, "line")[:-1]) == without_character_ids(lines_of(parts, "line"))
    await t.do("GM", "encounter resume")
    t.load(HIT)
    await t.click("Bo", "Pass")
    assert await t.of("Bo", "damage") == 5


async def test_a_part_that_is_cut_short_imports_nothing_and_only_it_has_to_be_sent_again(t, monkeypatch):
    first, second = await two_small_parts(t, monkeypatch)
    before = await rows(t)
    await t.do("GM", "campaign import", file=first, name="Copy")
    without_the_last_line = gzip.compress(b"".join(gzip.decompress(second[1]).splitlines(keepends=True)[:-1]))
    for data in (second[1][:-9], without_the_last_line):
        assert "part 2 is cut short" in await t.do("GM", "campaign import", file=(second[0], data))
    assert await rows(t) == before
    assert "Imported Copy" in await t.do("GM", "campaign import", file=second)


async def test_parts_are_not_mixed_with_those_of_another_export_or_person_and_wait_only_an_hour(t, monkeypatch):
    first, second = await two_small_parts(t, monkeypatch)
    await t.do("GM", "campaign import", file=first, name="Copy")
    assert "part 2 of 2. Nothing is imported" in await t.do("Ash", "campaign import", file=second)
    await t.wait(3601)
    assert "part 2 of 2. Nothing is imported" in await t.do("GM", "campaign import", file=second)
    assert "part 1 of 2. Nothing is imported" in await t.do("GM", "campaign import", file=(await export(t))[0])


async def test_a_packed_file_of_the_first_format_is_imported_in_many_batches(t):
    assert "700 fights" in await t.do("GM", "campaign import", file=("saga.json.gz", first_format(empty_fights(700))))
    assert len(json.loads((await export(t))[0][1])["encounters"]) == 700


async def test_damage_late_in_a_file_leaves_the_campaign_that_it_was_to_replace(t):
    await a_campaign_in_mid_window(t)
    await t.confirm("GM", "encounter end")
    before = await rows(t)
    head, _, tail = gzip.decompress(first_format(ordinary_fights(3) * 7)).rpartition(b'"deed":"quick"')
    answer = await t.confirm("GM", "campaign import", file=("saga.json", head + b'"deed":"fireball"' + tail))
    assert "damaged" in answer and await rows(t) == before and "Ash" in await t.do("GM", "character list")


async def test_deleting_a_long_campaign_leaves_none_of_its_rows(t):
    await t.do("GM", "campaign create", name="Saga")
    await lengthen(t, ordinary_fights(3) * 4 + empty_fights(120), noisy_lines=400)
    assert "is deleted" in await t.confirm("GM", "campaign delete")
    left = await contents(t.url)
    assert not left["encounters"] and not left["steps"] and not left["audit"]
    assert [server.id for server in left["servers"]] == [t.guild.id]


@pytest.mark.parametrize("restart", [False, True])
async def test_what_a_killed_process_left_half_deleted_stays_out_of_sight_and_is_swept(t, restart):
    await a_campaign_in_mid_window(t)
    async with t.env.bot.app.db.write() as conn:
        await staging.stage_for_deletion(conn, campaigns.c.name == "Saga")
    assert "Saga" not in await t.do("GM", "campaign list") and await t.export() is None
    await (t.restart() if restart else t.wait(3601))
    assert not (await contents(t.url))["steps"]


async def test_a_part_that_was_unpacked_or_zipped_is_told_from_a_damaged_one(t, tmp_path):
    part = FIXTURES / "campaign-1-of-2.jsonl.gz"
    with zipfile.ZipFile(tmp_path / "saga.zip", "w") as archive:
        archive.write(part, part.name)
    for data in (gzip.decompress(part.read_bytes()), (tmp_path / "saga.zip").read_bytes()):
        assert ".jsonl.gz that is still packed" in await t.do("GM", "campaign import", file=("saga", data))


async def test_a_part_that_is_sent_again_is_not_swept_away(t, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first, second = released_parts()
    await t.do("GM", "campaign import", file=first)
    await t.wait(1800)
    # The folder is dated by the system's clock, which the simulator does not move.
    os.utime(*tmp_path.glob("mano-upload-*"), (0, 0))
    await t.do("GM", "campaign import", file=first)
    await t.wait(3000)
    assert "Imported" in await t.do("GM", "campaign import", file=second)


def released_parts():
    return [(part.name, part.read_bytes()) for part in sorted(FIXTURES.glob("campaign-?-of-2.*"))]


async def test_uploads_on_other_servers_push_out_neither_a_part_nor_its_name(t):
    first, second = released_parts()
    assert "It will be called Copy" in await t.do("GM", "campaign import", file=first, name="Copy")
    mine = dict(vars(t))
    for _ in range(33):
        t.enter(t.env)
        assert "part 1 of 2" in await t.do("GM", "campaign import", file=first)
    vars(t).update(mine)
    assert "Imported Copy" in await t.do("GM", "campaign import", file=second)


@pytest.mark.parametrize("limit", ["MAX_WAITING_PARTS", "MAX_WAITING_PARTS_OF_A_SERVER"])
async def test_when_too_much_is_waiting_a_newcomer_is_refused_and_whoever_has_begun_can_finish(t, limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    first, second = released_parts()
    await t.do("GM", "campaign import", file=first, name="Copy")
    assert "this part was not kept" in await t.do("Ash", "campaign import", file=first)
    assert "Imported Copy" in await t.do("GM", "campaign import", file=second)
    assert "part 1 of 2" in await t.do("Ash", "campaign import", file=first)


@pytest.mark.parametrize("restart", [False, True])
async def test_a_name_that_was_forgotten_with_its_part_is_not_passed_over_in_silence(t, restart):
    first, second = released_parts()
    await t.do("GM", "campaign create", name=lines_of([first], "campaign")[0]["name"])
    await t.do("GM", "campaign import", file=first, name="Copy")
    await (t.restart() if restart else t.wait(3601))
    assert "It will keep the name in the file" in await t.do("GM", "campaign import", file=second)
    assert "takes the one in the file" in await t.do("GM", "campaign import", file=first)
    await t.click("GM", "Cancel")
    assert "Imported Copy" in await t.do("GM", "campaign import", file=first, name="Copy")


async def test_the_parts_arrive_where_a_temporary_file_is_a_wrapper_as_on_windows(t, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", tempfile.NamedTemporaryFile)
    assert len(lines_of(await two_small_parts(t, monkeypatch), "line")) > 600


async def test_the_question_names_what_a_replaced_campaign_loses_and_is_asked_again_after_a_change(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash"))
    (file,) = await export(t)
    await t.do("Ash", "weapon add", name="Mace")
    await t.do("GM", "scene new", name="The ford")
    question = await t.do("GM", "campaign import", file=file)
    assert "Ash: loses the weapon Mace" in question and "The ford" in question
    await t.upload("Bo", sheet("Bo"))
    assert "Characters that go: Bo" in await t.click("GM", "Confirm")
    assert "Imported Saga" in await t.click("GM", "Confirm")
