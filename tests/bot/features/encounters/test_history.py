import discord
import pytest

from tests.support.situations import a_thread
from tests.support.table import HIT, sheet

pytestmark = pytest.mark.database


def secret_channel(t):
    return t.guild.create_text_channel(
        "behind-the-screen",
        overwrites={
            t.guild.default_role: discord.PermissionOverwrite(view_channel=False),
            **{who: discord.PermissionOverwrite(view_channel=True) for who in (t["GM"], t["Ash"], t["Bo"], t["Eve"])},
            t.env.bot.user: discord.PermissionOverwrite(view_channel=True),
        },
    )


async def test_an_ended_fight_leaves_a_report_a_log_and_a_line_in_the_history(t):
    await t.fight(foes=[sheet("Bo", health=2)])
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.do("Bo", "pass")
    await t.click("GM", "End the fight")
    assert (
        "Party won after 1 round and 1 exchange" in t.shown() and "1 of 1 attack hit · dealt 2 · felled 1" in t.shown()
    )
    assert not t.public_with("More…")
    assert "Party won" in await t.do("Bo", "campaign history")
    await t.choose("Bo", "Open a report", "Encounter")
    log = (await (await t.click("Bo", "Blow by blow")).file()).decode()
    assert log.startswith("# Encounter") and "## Round 1" in log and "**Bo** is down" in log


async def test_a_long_log_is_paged(t):
    await t.fight([sheet("Ash", speed=12)])
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo", times=12)
    assert "Page 1 of 2" in await t.do("Bo", "encounter log")
    assert "Bo's turn" in await t.click("Bo", "Next")


async def test_a_player_knows_of_fights_that_began_where_they_can_look_and_of_their_own(t):
    async def who_knows():
        here, t.channel = t.channel, hall
        seen = {who for who in ("GM", "Ash", "Eve", "Pip") if "Ash, Bo" in await t.do(who, "campaign history")}
        for who in ("Eve", "Pip"):
            assert ("Ash" in await t.press(who, "b:log:0:0:1:0")) == (who in seen)
            assert ("Ash" in await t.press(who, "b:report:0:0:1")) == (who in seen)
        t.channel = here
        return seen

    hall, t.channel = t.channel, secret_channel(t)
    await t.fight(start=False)
    assert await who_knows() == {"GM", "Ash"}
    await t.do("GM", "encounter start")
    assert await who_knows() == {"GM", "Ash", "Eve"}
    await t.confirm("GM", "encounter end")
    t.channel = hall
    assert "no such fight" in await t.do("Pip", "encounter log") and "Round 1" in await t.do("Eve", "encounter log")


async def test_a_fight_in_a_private_thread_is_not_shown_outside_it(t):
    hall, t.channel = t.channel, await a_thread(t, discord.ChannelType.private_thread)
    with t.env.time_context():
        await t.env.bot.get_channel(t.channel.id).add_user(discord.Object(t["GM"].id))
    await t.open(name="Hag")
    await t.do("GM", "encounter add", character="Wolf", count=2)
    await t.do("GM", "encounter start")
    t.channel = hall
    assert "Hag" not in await t.do("Pip", "campaign history") and "Hag" in await t.do("GM", "campaign history")


async def test_secret_lobbies_do_not_push_a_players_fights_off_the_page(t):
    await t.fight()
    hall = t.channel
    for n in range(12):
        t.channel = t.guild.create_text_channel(f"prep-{n}")
        await t.open(name="Secret")
    t.channel = hall
    history = await t.do("Pip", "campaign history")
    assert "Ash, Bo" in history and "Secret" not in history and "[Next]" not in history
