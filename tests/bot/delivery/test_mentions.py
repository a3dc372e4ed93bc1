"""Discord works out a message's mentions anew at each edit, and whoever must act stays mentioned."""

import pytest

from tests.support.channel_checks import live_message, mentioned, notified, told
from tests.support.situations import attacked


@pytest.mark.parametrize("minutes", [0, 20])
async def test_a_window_keeps_its_mention_when_it_is_edited_by_token_or_by_id(t, minutes):
    await attacked(t, foes=("Bo", "Cy"), window="12h")
    window = t.window
    await t.wait(minutes * 60)
    await t.click("Cy", "Pass")
    assert t.window.id == window.id and t.window.content != window.content and mentioned(t, window) == [t["Bo"].id]


@pytest.mark.parametrize("then", ["press", "rolls", "reminder"])
async def test_the_post_that_began_a_turn_keeps_its_mention_when_it_loses_the_tracker(t, then):
    await t.fight(window="12h")
    await t.do("Ash", "done")
    call, since = t.last, len(t.env.http_requests)
    if then == "press":
        await t.tap("Bo", "⚔")
    elif then == "rolls":
        for _ in range(3):
            await t.do("Ash", "roll")
        assert not notified(t, since)
    else:
        await t.restart()
        await t.wait(25 * 3600)
        assert notified(t, since) == [t["Bo"].id]
    assert live_message(t).id != call.id and mentioned(t, call) == [t["Bo"].id] and "is below" not in t.shown()


async def test_a_window_that_has_moved_is_cut_down_though_the_first_try_fails(t):
    await attacked(t, window="12h")
    window = t.window
    for path in ("/channels/*", "/webhooks/*"):
        t.env.inject_error("PATCH", path, status=503, times=None)
    await t.do("Ash", "roll")
    t.env.backend.faults.clear()
    await t.wait(30)
    assert live_message(t).id != window.id and mentioned(t, window) == [t["Bo"].id]


async def test_what_is_left_of_a_window_that_has_moved_keeps_its_mention(t):
    await attacked(t, window="12h")
    await t.do("Ash", "roll")
    (left,) = (message for message in t.history() if "Your move is below" in message.content)
    assert mentioned(t, left) == [t["Bo"].id]


async def test_after_a_restart_a_result_keeps_its_call_to_whoever_goes_on(t):
    await attacked(t, window="12h")
    await t.do("Bo", "pass")
    await t.restart()
    await t.do("Bo", "reactions", mode="pass")
    assert t.last.edited_at and mentioned(t, t.last) == [t["Ash"].id]
    await t.do("Bo", "roll")
    (result,) = told(t, "Ash", "misses")
    assert "Over to" in result.content and mentioned(t, result) == [t["Ash"].id]
