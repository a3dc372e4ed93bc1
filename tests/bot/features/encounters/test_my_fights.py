import pytest

from tests.support.table import Answer

pytestmark = pytest.mark.database


async def test_those_that_await_me_come_first_with_their_deadlines_and_only_mine_are_listed(t):
    channels = []
    for name, window in (("Lobby", "1h"), ("Late", "12h"), ("Soon", "1h"), ("Elsewhere", "1h")):
        t.channel = t.guild.create_text_channel(name.lower())
        channels.append(t.channel)
        await t.open(name=name, window=window)
        await t.do("GM", "encounter add", character="Ogre")
        if name != "Elsewhere":
            await t.do("Bo", "encounter join", character="Duelist" if name == "Lobby" else name_of_a_hero(name))
        if name in ("Late", "Soon"):
            await t.do("GM", "encounter start")
            await t.do("GM", "attack", target=name_of_a_hero(name))
    soon, late, lobby = (await t.do("Bo", "fights")).text.splitlines()[:3]
    assert f"Soon in <#{channels[2].id}> awaits you: Archer may interfere, ending <t:" in soon
    assert "Late" in late and "awaits you" in late and "its lobby is open" in lobby
    assert "Elsewhere" not in await t.do("Bo", "fights") and "Elsewhere" in await t.do("GM", "fights")
    assert "You are in no fight" in await t.do("Zed", "fights")


def name_of_a_hero(fight):
    return {"Late": "Wrestler", "Soon": "Archer"}[fight]


async def test_a_direct_message_links_to_every_server_and_a_server_lists_its_own(t):
    await t.fight()
    ash, link = t["Ash"], f"https://discord.com/channels/{t.guild.id}/{t.channel.id}"
    t.enter(t.env)
    t.people["Ash"] = t.guild.add_member(ash.user)
    assert "no fight on this server" in await t.do("Ash", "fights")
    assert f"{link} awaits you: round 1, Ash's turn" in Answer(await ash.user.slash("fights"))
