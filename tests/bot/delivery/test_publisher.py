import pytest

from tests.support.channel_checks import health, live_message, told
from tests.support.table import HIT, labels, words


def calls(t, since):
    return [(request.method, request.path.split("/")[1]) for request in t.env.http_requests[since:]]


async def locked_out_of_a_result(t):
    await t.fight(window="20m")
    await t.do("Ash", "attack", target="Bo")
    await t.wait(1000)
    t.env.inject_error("POST", "/channels/*", status=403, code=50013, times=1)
    t.load(HIT)
    await t.wait(2000)
    assert not told(t, "Ash", "hits")


async def test_an_unopposed_exchange_is_a_reply_and_an_edit_through_the_interactions_token(t):
    await t.fight()
    await t.do("Bo", "reactions", mode="pass")
    since = len(t.env.http_requests)
    await t.do("Ash", "attack", target="Bo")
    assert calls(t, since) == [("POST", "interactions"), ("PATCH", "webhooks")]


@pytest.mark.parametrize(("minutes", "stays"), [(20, True), (70, False)])
async def test_the_tracker_is_edited_by_id_once_the_token_is_dead_and_posted_anew_after_an_hour(t, minutes, stays):
    await t.fight()
    await t.wait(minutes * 60)
    old, since = t.last, len(t.env.http_requests)
    # After a restart the bot does not know what the tracker shows, so any step has it brought up to date.
    await t.restart()
    await t.do("Ash", "reactions", mode="pass")
    assert ("PATCH", "channels") in calls(t, since) and (live_message(t).id == old.id) == stays


async def test_deleted_messages_come_back(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Ash", "attack", target="Bo")
    t.appoint("Moderator", manage_messages=True)
    await t["Moderator"].delete(t.window)
    await t.do("Cy", "attack", target="Ash")
    assert live_message(t) == t.window and "Cy interferes" in words(t.window)
    await t.wait(130)
    await t["Moderator"].delete(live_message(t))
    await t.do("Ash", "attack", target="Bo")
    assert live_message(t) == t.window


async def test_a_result_whose_reply_failed_is_posted_once(t):
    await t.fight()
    await t.do("Bo", "reactions", mode="pass")
    t.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=1)
    t.load(HIT)
    await t["Ash"].slash(t.channel, "attack", target="Bo")
    assert len(told(t, "Ash", "hits")) == 1 and health(live_message(t), "Bo") == 10


async def test_a_server_error_is_tried_again(t):
    await t.fight()
    await t.wait(1200)
    t.env.inject_error("PATCH", "/channels/*", status=503, times=2)
    await t.do("GM", "gm damage", character="Bo", damage=1)
    assert len(t.public_with("End turn")) == 2
    await t.wait(30)
    assert health(live_message(t), "Bo") == 11


async def test_lost_permissions_are_not_retried_and_the_next_interaction_explains_and_catches_up(t):
    await locked_out_of_a_result(t)
    assert "would not let the bot post" in await t.do("Ash", "done")
    assert len(told(t, "Ash", "hits")) == 1 and "Bo's turn" in words(t.tracker) and not t.public_with("Strike")


async def test_what_was_never_shown_is_shown_after_a_restart(t):
    await locked_out_of_a_result(t)
    await t.restart()
    assert len(told(t, "Ash", "hits")) == 1 and health(live_message(t), "Bo") == 10
    await t.restart()
    assert len(told(t, "Ash", "hits")) == 1


async def test_play_goes_on_when_the_second_has_no_channel_calls_left(t):
    await t.fight()
    for turn in range(40):
        await t.click(("Ash", "Bo")[turn % 2], "End turn")
    assert "Round 21" in words(t.tracker)


async def test_a_message_that_discord_will_never_take_does_not_hold_up_the_rest(t):
    await t.fight()
    t.env.inject_error("POST", "/channels/*", status=400, code=200000, times=1)
    await t.click("Ash", "End turn")
    assert "Bo's turn" in words(t.tracker)


async def test_a_window_that_was_deleted_still_gets_its_result_and_the_tracker(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    t.appoint("Moderator", manage_messages=True)
    for message in t.history():
        await t["Moderator"].delete(message)
    await t.wait(61)
    assert told(t, "Ash", "misses") and "End turn" in labels(live_message(t))
