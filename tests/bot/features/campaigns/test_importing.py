import json

import pytest

from tests.support.released import fixture
from tests.support.situations import a_campaign_in_mid_window, without_character_ids
from tests.support.table import HIT, labels, sheet

pytestmark = pytest.mark.database


async def test_a_campaign_moves_to_another_server_with_nothing_lost(t):
    file, before = await a_campaign_in_mid_window(t), await t.export()
    people = {name: member.user for name, member in t.people.items()}
    t.enter(t.env)
    t.people = {name: t.guild.add_member(user) for name, user in people.items()}
    assert "3 characters and 2 fights" in await t.do("GM", "campaign import", file=("saga.json", file))
    old, new = json.loads(file), json.loads(await (await t.do("GM", "campaign export")).file())
    for key in ("name", "settings", "gms", "benched"):
        assert new[key] == old[key]
    assert without_character_ids(new["audit"][:-1]) == without_character_ids(old["audit"])
    assert [x["steps"] for x in new["encounters"]] == [x["steps"] for x in old["encounters"]]
    await t.do("GM", "encounter resume")
    assert (await t.export())["fighters"] == before["fighters"]
    t.load(HIT)
    await t.click("Bo", "Pass")
    assert await t.of("Bo", "damage") == 5
    for _ in range(2):
        await t.do("GM", "gm undo")
    await t.confirm("GM", "encounter end")
    assert "in a fight" not in await t.do("Bo", "character show")


async def test_an_import_never_overwrites_unasked(t):
    upload = ("saga.json", await a_campaign_in_mid_window(t))
    await t.confirm("GM", "encounter end")
    await t.upload("Pip", sheet("Pip"))
    assert "another name" in await t.do("Ash", "campaign import", file=upload)
    assert "Replace it" in await t.do("GM", "campaign import", file=upload)
    await t.click("GM", "Cancel")
    assert "Pip" in await t.do("GM", "character list")
    await t.confirm("GM", "campaign import", file=upload)
    assert "Pip" not in await t.do("GM", "character list")


async def test_a_damaged_campaign_file_imports_nothing(t):
    file = (await a_campaign_in_mid_window(t)).decode()
    twice = json.loads(file)
    twice["encounters"].append(twice["encounters"][-1])
    damaged = {
        file[:-40]: "damaged",
        file.replace('"version":1', '"version":2'): "version 2",
        file.replace('"unused":3', '"unused":7'): "do not add up",
        file.replace('"deed":"quick"', '"deed":"fireball"'): "damaged",
        json.dumps(twice): "two fights",
        json.dumps(sheet("Ash")): "not a campaign file",
    }
    for text, cause in damaged.items():
        assert cause in await t.do("GM", "campaign import", file=("x.json", text.encode()), name="Copy")
    assert "Copy" not in await t.do("GM", "campaign list")


async def test_a_file_that_has_lost_a_setting_is_not_imported_with_the_default(t):
    saved = fixture("campaign.json")
    del saved["settings"]["sheet_editing"]
    answer = await t.do("GM", "campaign import", file=("saga.json", json.dumps(saved).encode()))
    assert "damaged" in answer and "editing is missing" in answer


async def test_the_display_and_a_weeks_turn_limit_and_the_last_attack_survive_an_export(t):
    await t.fight(foes=["Bo", "Cy"], window="12h")
    await t.do("GM", "campaign settings", display="plain")
    await t.do("GM", "encounter settings", turn_limit="7d")
    await t.do("Ash", "attack", target="Cy", style="powerful")
    await t.do("GM", "gm undo")
    file = await (await t.do("GM", "campaign export")).file()
    t.channel = t.guild.create_text_channel("elsewhere")
    await t.do("GM", "campaign import", file=("saga.json", file), name="Copy")
    await t.do("GM", "encounter resume")
    assert not t.last.embeds and "7 days to act" in t.last.content and "Cy" in labels(t.last)[0]


async def test_a_huge_counter_in_a_files_log_is_given_as_a_number(t):
    saved = fixture("campaign.json")
    events = (event for fight in saved["encounters"] for step in fight["steps"] for event in step.get("events", ()))
    next(event for event in events if event.get("tallies"))["tallies"][0]["used"] = 10**12
    await t.do("GM", "campaign import", file=("saga.json", json.dumps(saved).encode()))
    assert f"{10**12}○" in (await (await t.do("GM", "encounter log")).file()).decode()
