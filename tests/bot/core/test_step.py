import threading

import pytest

from tests.support.table import sheet


@pytest.mark.parametrize(("side", "in_a_thread"), [(8, False), (52, True)])
async def test_the_rules_of_a_large_crowded_map_are_worked_out_away_from_the_event_loop(t, side, in_a_thread):
    await t.fight([sheet("Ash", stride=100)], wolves=3)
    await t.do("GM", "map create", width=side, height=side)
    await t.do("GM", "reactions", mode="pass", character="Wolf (all)")
    await t.do("Bo", "reactions", mode="pass")
    rolled_in = set()
    t.env.bot.app.roll = lambda: rolled_in.add(threading.current_thread()) or 3
    assert "misses" in await t.do("Ash", "attack", target="Bo")
    assert rolled_in and (threading.current_thread() not in rolled_in) == in_a_thread


async def test_a_long_group_attack_is_played_and_shown_to_its_end(t):
    await t.open()
    await t.upload("GM", [sheet("Red", speed=12), sheet("Blue", speed=1)], npc=True)
    await t.do("GM", "encounter add", character="Red", count=15, side="Party", reactions="pass")
    await t.do("GM", "encounter add", character="Blue", reactions="pass")
    await t.do("GM", "encounter start")
    before = len((await t.export())["steps"])
    await t.do("GM", "attack", target="Blue", character="Red (all)")
    for _ in range(3):
        await t.wait(1)
    assert "Blue's turn" in t.shown() and len((await t.export())["steps"]) > before + 1
    assert (await (await t.do("GM", "encounter log")).file()).decode().count("misses") == 15 * 12
