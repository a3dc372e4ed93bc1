import json

import discord
import pytest

from tests.table import HIT, Answer, sheet, words


async def test_campaigns_keep_apart_and_threads_follow_their_channel(t):
    await t.upload("Ash", sheet("Ash"))
    hall, t.channel = t.channel, t.guild.create_text_channel("saga")
    await t.do("Bo", "campaign create", name="Saga")
    assert "no characters" in await t.do("Ash", "character list")
    await t.upload("Ash", sheet("Other Ash"))
    with t.env.time_context():
        await t.env.bot.get_channel(t.channel.id).create_thread(
            name="side quest", type=discord.ChannelType.public_thread
        )
    await t.env.settle()
    t.channel = t.channel.threads[0]
    assert "Other Ash" in await t.do("Ash", "character show") and "[Join]" in await t.do("Bo", "encounter new")
    t.channel = hall
    assert "I am the GM" in await t.do("Bo", "encounter new") and "Other" not in await t.do("Ash", "character list")


async def test_nothing_crosses_between_servers(t):
    await t.fight()
    gm = t["GM"].user
    t.enter(t.env)
    t.people["GM"] = t.guild.add_member(gm)
    assert "Only a GM" in await t.do("GM", "gm audit")
    assert "no characters" in await t.do("GM", "character list") and "no fights" in await t.do("GM", "campaign history")


async def test_a_played_channel_changes_campaign_only_by_right_and_never_in_a_fight(t):
    await t.fight()
    assert "fight is going on" in await t.refusal("GM", "campaign create", name="Saga")
    await t.confirm("GM", "encounter end")
    assert "has been played in" in await t.do("Ash", "campaign create", name="Coup")
    assert "Coup" not in await t.do("Ash", "campaign list")
    t.appoint("Admin", manage_guild=True)
    assert "now play Saga" in await t.do("Admin", "campaign create", name="Saga")


async def test_gms_are_members_or_roles_and_manage_server_appoints_without_seeing_secrets(t):
    await t.fight(wolves=1)
    role = t.appoint("Referee")
    t.appoint("Admin", manage_guild=True)
    assert "no character called" in await t.do("Admin", "character show", character="Wolf")
    await t.do("Admin", "campaign gm", add=role)
    assert "NPC sheet" in await t.do("Referee", "character show", character="Wolf")
    question = (await t.do("GM", "encounter end")).messages[0]
    await t.do("Referee", "campaign gm", remove=t["GM"])
    assert "Only a GM" in await t.click("GM", "Confirm", question)
    assert "no GM" in await t.do("Referee", "campaign gm", remove=role)


async def test_settings_reach_new_fights_and_can_keep_players_from_editing(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "campaign settings", window="45s", npc_reactions="pass", sheet_editing="gm")
    assert "Windows last 45 s" in await t.do("GM", "encounter new")
    assert "only a GM writes" in await t.do("Ash", "character create", name="Giant", health=999)
    await t.do("Ash", "encounter join", character="Pikeman")
    assert "only a GM writes" in await t.do("Ash", "weapon add", name="Cannon")
    await t.do("GM", "encounter add", character="Bandit")
    await t.do("GM", "encounter start")
    assert "Pikeman hits" in await t.do("Ash", "attack", target="Bandit")


async def test_wounds_are_dealt_and_healed_between_fights(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash", regeneration=1))
    await t.do("GM", "gm damage", character="Ash", damage=11)
    await t.do("GM", "gm heal", character="Ash", damage=1)
    t.load((5, 2), (2, 2))
    assert "Ash: damage 10 → 4" in await t.do("GM", "campaign rest", weeks=2, days_rested=3, difficulty=5)
    assert "damage 4 → 2" in await t.do("GM", "campaign rest", weeks=1)


async def test_a_character_is_in_one_fight_and_can_leave_it_from_any_channel(t):
    await t.fight()
    first, t.channel = t.channel, t.guild.create_text_channel("other")
    await t.open()
    assert "another fight" in await t.refusal("Ash", "encounter join")
    await t.do("Ash", "encounter leave")
    await t.do("Ash", "encounter join")
    assert await t.of("Ash", "side") == "Party"
    t.channel = first
    assert "Ash leaves the fight" in t.shown() and await t.turn() == "Bo"


async def a_campaign_in_mid_window(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "campaign settings", resolution="in-order")
    await t.fight()
    await t.confirm("GM", "encounter end")
    await t.fight(wolves=2)
    await t.do("GM", "gm bench", user=t["Zed"])
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Ash", "attack", target="Bo")
    return await (await t.do("GM", "campaign export")).file()


async def test_a_campaign_moves_to_another_server_with_nothing_lost(t):
    file, before = await a_campaign_in_mid_window(t), await t.export()
    people = {name: member.user for name, member in t.people.items()}
    t.enter(t.env)
    t.people = {name: t.guild.add_member(user) for name, user in people.items()}
    assert "3 characters and 2 fights" in await t.do("GM", "campaign import", file=("saga.json", file))
    old, new = json.loads(file), json.loads(await (await t.do("GM", "campaign export")).file())
    for key in ("name", "settings", "gms", "benched"):
        assert new[key] == old[key]
    assert new["audit"][:-1] == old["audit"] and [x["steps"] for x in new["encounters"]] == [
        x["steps"] for x in old["encounters"]
    ]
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


async def test_deleting_a_campaign_asks_first_and_takes_everything(t):
    await a_campaign_in_mid_window(t)
    assert "still going on" in await t.refusal("GM", "campaign delete")
    await t.confirm("GM", "encounter end")
    await t.confirm("GM", "campaign delete")
    assert "Saga" not in await t.do("GM", "campaign list") and "no characters" in await t.do("Ash", "character list")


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
    assert await t.of("Bo", "used_actions") == 1 and "Bo ●●○" in words(t.tracker)


@pytest.mark.parametrize(("event", "days", "kept"), [("remove", 29, True), ("remove", 31, False), ("outage", 31, True)])
async def test_a_servers_data_goes_thirty_days_after_removal_and_never_in_an_outage(t, event, days, kept):
    await t.upload("Ash", sheet("Ash"))
    gone = {"id": str(t.guild.id)} | ({"unavailable": True} if event == "outage" else {})
    with t.env.time_context():
        t.env.bot._connection.parse_guild_delete(gone)
    await t.env.settle()
    await t.wait(days * 86400)
    await t.restart()
    assert ("Ash" in await t.do("Ash", "character list")) == kept
