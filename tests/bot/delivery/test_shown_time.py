"""The time to answer or to act runs from when the channel could see it."""

import pytest

from tests.support.situations import attacked
from tests.support.table import words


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
    await until_shown(t, "[Strike")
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


async def test_a_window_that_is_resumed_unseen_has_its_whole_time(t):
    await attacked(t)
    await t.do("GM", "gm pause")
    break_posting(t)
    await t["GM"].slash(t.channel, "gm resume")
    await t.wait(200)
    await until_shown(t, ": 1 min")
    await t.wait(50)
    assert await t.phase() == "interference"
    await t.wait(20)
    assert await t.phase() == "turn"


async def test_the_gm_has_the_whole_time_for_stakes_from_when_they_are_asked_for_in_the_channel(t):
    await attacked(t)
    break_posting(t)
    await t["Bo"].slash(t.channel, "improvise", description="Throws sand", cost="quick")
    await t.wait(200)
    await until_shown(t, "Throws sand")
    await t.wait(50)
    assert await t.phase() == "interference"
    await t.wait(20)
    assert await t.phase() != "interference"


async def test_by_post_one_refused_post_does_not_stop_the_clock_for_good(t):
    await t.fight(window="12h")
    await t.do("GM", "encounter settings", turn_limit="1h")
    await t.wait(3000)
    t.env.inject_error("POST", "/channels/*", status=403, code=50013, times=1)
    await t.wait(700)
    assert "Bo's turn" not in t.shown()
    await t.wait(3600)
    assert "Bo's turn" in words(t.last)


async def test_a_channel_that_goes_on_refusing_is_tried_ever_more_seldom(t):
    await t.fight(window="12h")
    await t.do("GM", "encounter settings", turn_limit="1h")
    await t.wait(3000)
    t.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    since = len(t.env.http_requests)
    await t.wait(86400)
    assert 2 < len(t.env.http_requests[since:]) < 10


async def test_a_deadline_that_was_set_while_a_post_waited_for_another_try_is_kept(t):
    await t.fight()
    t.env.inject_error("POST", "/channels/*", status=503, times=None)
    t.env.inject_error("POST", "/webhooks/*", status=503, times=None)
    await t.click("Ash", "End turn")
    await t.do("Bo", "autoplay", level="easy")
    await t.wait(30)
    await until_shown(t, "[Strike")
    assert await t.turn() == "Bo"
