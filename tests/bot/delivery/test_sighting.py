"""The time to answer or to act runs from when the channel could see it."""

import pytest

from tests.table import words


def break_posting(t):
    for method in ("POST", "PATCH"):
        for path in ("/interactions/*", "/channels/*", "/webhooks/*"):
            t.env.inject_error(method, path, status=503, times=None)


async def until_shown(t, text):
    t.env.backend.faults.clear()
    for _ in range(100):
        if text in words(t.last):
            return
        await t.wait(5)
    pytest.fail(f"{text} was never shown")


@pytest.mark.parametrize("restart", [False, True])
async def test_a_window_has_its_whole_time_from_when_it_is_shown(t, restart):
    await t.fight(window="60")
    break_posting(t)
    await t["Ash"].slash(t.channel, "attack", target="Bo")
    await t.wait(200)
    if restart:
        await t.restart()
        await t.wait(200)
    await until_shown(t, "[Strike]")
    await t.wait(50)
    assert await t.phase() == "interference"
    await t.wait(20)
    assert await t.phase() == "turn" and "away" not in t.shown()


async def test_a_turn_has_its_whole_limit_from_when_it_is_shown(t):
    await t.fight()
    await t.do("GM", "encounter settings", turn_limit="2m")
    break_posting(t)
    await t["Ash"].slash(t.channel, "done")
    await t.wait(400)
    await until_shown(t, "Bo's turn")
    await t.wait(110)
    assert "Bo's turn" in words(t.tracker)
    await t.wait(20)
    assert "Ash's turn" in words(t.tracker)


async def test_autoplay_does_not_run_on_where_nobody_can_see_it(t):
    await t.fight(foes=(), wolves=1, start=False)
    await t.do("GM", "autoplay", character="Wolf", level="easy")
    await t.do("Ash", "autoplay", level="easy")
    break_posting(t)
    await t["GM"].slash(t.channel, "encounter start")
    await t.wait(600)
    t.env.backend.faults.clear()
    unseen = len((await t.export())["steps"])
    await t.wait(600)
    assert (await t.export())["round"] > 1 and unseen < 10
