import discord
import pytest

from tests.support.situations import a_campaign_in_mid_window, a_thread
from tests.support.table import sheet

pytestmark = pytest.mark.database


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


async def test_deleting_a_campaign_asks_first_and_takes_everything(t):
    await a_campaign_in_mid_window(t)
    assert "still going on" in await t.refusal("GM", "campaign delete")
    await t.confirm("GM", "encounter end")
    await t.confirm("GM", "campaign delete")
    assert "Saga" not in await t.do("GM", "campaign list") and "no characters" in await t.do("Ash", "character list")


async def test_a_player_cannot_rebind_a_bound_channel_or_a_thread_of_it_by_any_route(t):
    hall, t.channel = t.channel, t.guild.create_text_channel("own")
    await t.do("Ash", "campaign create", name="Mine")
    file = await (await t.do("Ash", "campaign export")).file()
    t.channel = hall
    await t.do("GM", "campaign create", name="Dragons")
    for n, channel in enumerate((hall, await a_thread(t))):
        t.channel = channel
        assert "has been bound" in await t.do("Ash", "campaign create", name="Coup")
        assert "has been bound" in await t.do("Ash", "campaign use", name="Mine")
        await t.do("Ash", "campaign import", file=("mine.json", file), name=f"Copy {n}")
        assert "Dragons" in await t.do("GM", "campaign show")
    assert "now play Mine" in await t.do("GM", "campaign use", name="Mine")
