import pytest

from tests.support.table import words

pytestmark = pytest.mark.database


@pytest.mark.parametrize("window", ["4", "25h", "soon", "-5"])
async def test_a_window_is_five_seconds_to_a_day(t, window):
    assert (await t.do("GM", "encounter new", window=window)).private and await t.export() is None


async def test_a_fight_outlives_its_channel(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    with t.env.time_context():
        await t.env.bot.get_channel(t.channel.id).delete()
    await t.env.settle()
    await t.wait(600)
    t.channel = t.guild.create_text_channel("new arena")
    assert "set aside" in await t.do("Ash", "campaign history")
    await t.do("GM", "encounter resume")
    await t.click("Bo", "Strike")
    assert "Bo ❤️12/12 ●●○" in words(t.tracker)


async def test_a_confirmation_does_not_end_a_later_fight(t):
    await t.fight()
    old = (await t.do("GM", "encounter end")).messages[0]
    await t.confirm("GM", "encounter end")
    await t.fight()
    assert "End it?" in await t.click("GM", "Confirm", old) and await t.phase() == "turn"


async def test_the_first_to_press_i_am_the_gm_is_the_only_one(t):
    for who in ("GM", "Ash"):
        await t.do(who, "encounter new")
    await t.click("GM", "I am the GM")
    assert "Only a GM" in await t.click("Ash", "I am the GM")
