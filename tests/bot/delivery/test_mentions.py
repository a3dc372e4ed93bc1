"""Discord works out a message's mentions anew at each edit, and whoever must act stays mentioned."""

import pytest

from tests.support.situations import attacked


def mentioned(t, message):
    return t.env.backend.get_message(t.channel.id, message.id).ping_user_ids


@pytest.mark.parametrize("minutes", [0, 20])
async def test_a_window_keeps_its_mention_when_it_is_edited_by_token_or_by_id(t, minutes):
    await attacked(t, foes=("Bo", "Cy"), window="12h")
    window = t.window
    await t.wait(minutes * 60)
    await t.click("Cy", "Pass")
    assert t.window.id == window.id and t.window.content != window.content and mentioned(t, window) == [t["Bo"].id]


async def test_a_tracker_keeps_its_mention_when_the_answer_to_a_press_edits_it(t):
    await t.fight(window="12h")
    await t.do("Ash", "done")
    await t.tap("Bo", "⚔")
    assert t.tracker.edited_at and mentioned(t, t.tracker) == [t["Bo"].id]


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
    assert t.last.edited_at and "Over to" in t.last.content and mentioned(t, t.last) == [t["Ash"].id]
