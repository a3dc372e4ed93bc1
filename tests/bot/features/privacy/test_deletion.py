import contextlib
import gzip
import json
import re

import pytest

from tests.bot.features.characters.helpers import numbers_of
from tests.support.campaigns import first_format, ordinary_fights
from tests.support.seeding import player
from tests.support.situations import a_campaign_in_mid_window
from tests.support.table import HIT, Answer, sheet, words

pytestmark = pytest.mark.database


async def forget(t, who):
    await t.do(who, "privacy")
    question = await t.click(who, "Delete my data")
    assert "is deleted" in await t.click(who, "Confirm")
    return question


async def all_that_is_kept(t):
    return (await (await t.do("GM", "campaign export")).file()).decode() + (await t.do("GM", "gm audit")).text


def telltale(name, word):
    return sheet(name, regeneration=777, armor=[{"name": word, "cover": 1, "absorption": 1}])


@pytest.mark.parametrize("in_a_direct_message", [False, True])
async def test_deleting_ones_data_leaves_no_trace_of_ones_id_and_the_fight_goes_on(t, in_a_direct_message):
    await a_campaign_in_mid_window(t)
    await t.do("GM", "gm set", character="Wolf 1", controller=t["Bo"])
    if in_a_direct_message:
        user = t["Bo"].user
        shown = Answer(await user.slash("privacy")).messages[0]
        asked = Answer(await user.click(shown, label="Delete my data")).messages[0]
        assert "every server is deleted" in Answer(await user.click(asked, label="Confirm"))
    else:
        assert "30 days" in await t.do("Bo", "privacy")
        await t.click("Bo", "Delete my data")
        assert "1 character" in await t.click("Bo", "Confirm")
    assert str(t["Bo"].id).encode() not in await (await t.do("GM", "campaign export")).file()
    await t.click("GM", "Strike")
    assert await t.of("Bo", "used_actions") == 1 and "Bo ❤️9/12 ●●○" in words(t.tracker)


async def test_deleting_ones_data_erases_every_copy_of_ones_sheets_and_nobody_elses(t):
    await t.fight([telltale("A*sh", "Mithril")], [telltale("Bo", "Bronze") | {"regeneration": 0}])
    await t.confirm("GM", "encounter end")
    await t.do("GM", "character edit", character="A*sh", name="Ashe; the → 2nd", stride=33)
    await t.do("GM", "armor add", character="Ashe", name="Mithril cap", cover=1, absorption=1)
    await t.upload("A*sh", telltale("Old", "Mithril socks"))
    await t.confirm("A*sh", "character delete", character="Old")
    await t.upload("GM", telltale("Gift", "Mithril belt"))
    await t.do("GM", "character give", character="Gift", user=t["A*sh"])
    assert "Mithril" in await all_that_is_kept(t)
    await forget(t, "A*sh")
    kept = await all_that_is_kept(t)
    assert not any(word in kept for word in ("Mithril", "regeneration 777", ":777", "→ 33", str(t["A*sh"].id)))
    assert kept.count("Bronze") >= 3 and "A\\*sh" in await t.do("GM", "encounter log")


async def test_a_forgotten_sheet_goes_once_its_fight_can_spare_it(t):
    await t.fight([telltale("Ash", "Mithril"), telltale("Pip", "Adamant")])
    await t.do("GM", "gm damage", character="Bo", damage=1)
    await t.do("Pip", "encounter leave")
    for who in ("Pip", "Ash"):
        await forget(t, who)
    assert "Adamant" not in await all_that_is_kept(t)
    assert "Pip stays out" in await t.do("GM", "gm undo")
    await t.do("GM", "attack", target="Bo")
    t.load(HIT)
    await t.do("Bo", "pass")
    assert await t.of("Bo", "damage") == 3
    await t.confirm("GM", "encounter end")
    assert "Mithril" not in await all_that_is_kept(t)


async def test_the_only_gm_is_warned_before_leaving_a_fight_with_none(t):
    await t.fight()
    assert "only GM" not in await forget(t, "Ash")
    assert "only GM of Default, which would be left with no GM in the middle of Encounter" in await forget(t, "GM")
    assert "Manage Server appoints one" in await t.do("Bo", "gm skip")
    t.appoint("Admin", manage_guild=True)
    await t.do("Admin", "campaign gm", add=t["Bo"])
    assert "unfinished and with no GM" in await t.do("Admin", "campaign gm", remove=t["Bo"])
    assert "no longer a GM" in await t.click("Admin", "Confirm")


@pytest.mark.parametrize("npc", ["renamed", "deleted"])
async def test_a_sheet_is_erased_though_an_npc_shared_its_name_or_a_gm_deleted_it(t, npc):
    await t.open()
    await t.do("Ash", "encounter join", character="Duelist")
    await t.do("Ash", "encounter leave")
    await t.do("GM", "character edit", character="Duelist", regeneration=777)
    await t.confirm("GM", "character delete", character="Duelist")
    await t.upload("Ash", telltale("Orc", "Mithril"))
    await t.do("GM", "character create", name="Orc", npc=True)
    if npc == "renamed":
        await t.do("GM", "character edit", character="Orc (NPC)", name="Brute")
    else:
        await t.confirm("GM", "character delete", character="Orc (NPC)")
    await forget(t, "Ash")
    kept = await all_that_is_kept(t)
    assert "Mithril" not in kept and "→ 777" not in kept


async def test_a_gm_is_warned_though_a_role_that_nobody_may_have_is_a_gm_too(t):
    await t.fight()
    await t.do("GM", "campaign gm", add=t.guild.create_role("Referees"))
    assert "would have no GM in the middle of Encounter" in await forget(t, "GM")


async def test_a_forgotten_players_weapon_can_still_be_picked_up(t):
    await t.fight([sheet("Ash", weapons=[{"name": "Dart", "kind": "thrown", "range": 9, "power": 7}]), "Pip"])
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    await t.do("Ash", "encounter leave")
    await forget(t, "Ash")
    await t.do("Pip", "act", action="pick-up")
    assert {"Combat 3", "Power 7"} < numbers_of(await t.do("Pip", "status", character="Pip"), "Dart (second weapon)")


async def test_a_gm_who_deletes_their_data_does_not_erase_a_players_sheet_that_they_edited(t):
    await t.open()
    await t.upload("Ash", telltale("Ash", "Mithril"))
    await t.do("GM", "character edit", character="Ash", health=7)
    await t.confirm("Ash", "character delete")
    await t.do("GM", "campaign gm", add=t["Eve"])
    await forget(t, "GM")
    assert "Mithril" in await t.do("Eve", "gm audit")


async def test_an_id_is_taken_out_of_more_fights_and_steps_than_one_transaction_writes(t):
    await t.do("GM", "campaign create", name="Saga")
    text = gzip.decompress(first_format(ordinary_fights(3, for_review=False) * 28)).decode()
    assert text.count(str(player(2))) > 300
    await t.confirm("GM", "campaign import", file=("saga.json", text.replace(str(player(2)), str(t["Bo"].id)).encode()))
    await forget(t, "Bo")
    kept = await all_that_is_kept(t)
    assert str(t["Bo"].id) not in kept and kept.count(str(player(3))) == text.count(str(player(3)))


@pytest.mark.parametrize("in_a_window", [False, True])
async def test_the_gm_is_called_when_the_player_who_must_act_deletes_their_data(t, in_a_window):
    await t.fight(window="12h")
    if in_a_window:
        await t.do("Ash", "attack", target="Bo")
    before = t.last.id
    await forget(t, "Bo" if in_a_window else "Ash")
    assert "is now played by the GM" in t.shown()
    assert t.last.id > before and t["GM"].mention in t.last.content
    await t.tap("GM", "Strike" if in_a_window else "⚔")
    assert await t.of("Bo" if in_a_window else "Ash", "used_actions")


async def test_another_gm_is_called_when_the_gm_who_must_act_deletes_their_data(t):
    await t.fight([], [], wolves=1, start=False)
    await t.do("GM", "encounter add", character="Wolf", side="Wild")
    await t.do("GM", "campaign gm", add=t["Eve"])
    await t.do("GM", "encounter start")
    await forget(t, "GM")
    assert t["Eve"].mention in t.last.content


@pytest.mark.parametrize("during_an_export", [False, True])
async def test_deleted_text_is_gone_from_the_database_files(t, during_an_export):
    db = t.env.bot.app.db
    if not db.file:
        pytest.skip("only SQLite keeps its files here")
    await t.upload("Ash", sheet("Quillon", notes="lives at the old mill"))
    async with db.snapshot() if during_an_export else contextlib.nullcontext() as conn:
        if conn:
            await conn.exec_driver_sql("SELECT * FROM characters")
        await forget(t, "Ash")
    await t.wait(11 * during_an_export)
    assert not any(b"old mill" in file.read_bytes() for file in db.file.parent.glob("mano.db*"))


async def everything_that_names_quillon(t):
    await t.do("GM", "campaign create", name="Marsh")
    await t.upload("GM", sheet("Quillon"))
    await t.do("GM", "character give", character="Quillon", user=t["Ash"])
    await t.upload("Bo", sheet("Quillon Grey"))
    await t.do("Ash", "character edit", notes="Owes money.")
    for command, options in (
        ("campaign award", {"points": 5}),
        ("weapon give", {"name": "Rapier", "to": "Quillon"}),
        ("gm damage", {"character": "Quillon", "damage": 3}),
        ("campaign rest", {"weeks": 1}),
        ("encounter new", {}),
        ("encounter join", {"character": "Quillon"}),
        ("encounter join", {"character": "Quillon Grey"}),
        ("gm damage", {"character": "Quillon", "damage": 1}),
    ):
        await t.do("GM", command, **options)
    await t.do("Ash", "character edit", name="Zephyr")
    await t.upload("Ash", sheet("Marrow"))
    await t.confirm("Ash", "character delete", character="Marrow")


async def audit_trail(t):
    return "\n".join(line["text"] for line in json.loads(await (await t.do("GM", "campaign export")).file())["audit"])


@pytest.mark.parametrize("trail", ["as written", "imported", "imported from 1.1.0"])
async def test_no_name_of_ones_characters_stays_in_the_audit_trail_and_everyone_elses_does(t, trail):
    await everything_that_names_quillon(t)
    if trail != "as written":
        saved = json.loads(await (await t.do("GM", "campaign export")).file())
        for line in saved["audit"] if "1.1.0" in trail else ():
            del line["about"]
        t.channel = t.guild.create_text_channel("elsewhere")
        await t.do("GM", "campaign import", file=("c.json", json.dumps(saved).encode()), name="Copy")
        await t.do("GM", "encounter resume")
    await forget(t, "Ash")
    await t.do("GM", "gm damage", character="Zephyr" if trail == "as written" else "Quillon Grey", damage=1)
    kept = await audit_trail(t)
    assert "Awarded 5 points each to **(erased)** and **Quillon Grey**" in kept
    assert not re.search("Quillon(?! Grey)|Zephyr|Marrow", kept), kept
    assert str(t["Ash"].id) not in await all_that_is_kept(t)
