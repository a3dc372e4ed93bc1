"""The tracker, the map and the next decision are on the channel's last message, and on no other."""

import re

import pytest

from tests.support.channel_checks import health, live_message, mentioned, notified, told
from tests.support.situations import attacked
from tests.support.table import HIT, labels, sheet, words


def with_controls(t, label="End turn"):
    return [message.id for message in t.public_with(label)]


async def unopposed(t):
    await t.fight([sheet("Ash", speed=6)])
    await t.do("Bo", "reactions", mode="pass")
    t.load(*[HIT] * 4)


async def face_to_face(t):
    await unopposed(t)
    await t.do("GM", "map create")
    await t.do("GM", "map place", character="Ash", square="C1")
    await t.do("GM", "map place", character="Bo", square="C2")


@pytest.mark.parametrize("typed", [True, False])
async def test_every_unopposed_exchange_of_a_turn_costs_two_calls_and_leaves_one_set_of_controls(t, typed):
    await unopposed(t)
    for n in range(1, 5):
        since = len(t.env.http_requests)
        await (t.do("Ash", "attack", target="Bo") if typed else t.tap("Ash", "⚔"))
        assert len(t.env.http_requests) - since == 2 and health(live_message(t), "Bo") == 12 - 2 * n
    assert t.shown().count("your turn") == 1 and labels(t.history()[-2]) == ["Details"]


@pytest.mark.parametrize(("typed", "calls"), [(True, 3), (False, 2)])
async def test_with_a_map_only_a_typed_exchange_costs_a_third_call(t, typed, calls):
    await face_to_face(t)
    since = len(t.env.http_requests)
    await (t.do("Ash", "attack", target="Bo") if typed else t.tap("Ash", "⚔"))
    assert len(t.env.http_requests) - since == calls and health(live_message(t, with_map=True), "Bo") == 10
    assert not answers_that_lack_their_picture(t)


async def test_one_message_has_the_map_through_windows_an_undo_a_restart_and_the_next_turn(t):
    await face_to_face(t)
    await t.do("Bo", "reactions", mode="ask")
    for act, label in (
        (lambda: t.tap("Ash", "⚔"), "Pass"),
        (lambda: t.do("GM", "gm undo"), "End turn"),
        (lambda: t.do("Ash", "attack", target="Bo"), "Pass"),
        (lambda: t.do("GM", "gm damage", character="Bo", damage=1), "Pass"),
        (lambda: t.do("GM", "gm undo"), "Pass"),
        (t.restart, "Pass"),
        (lambda: t.tap("Bo", "Pass"), "End turn"),
        (t.restart, "End turn"),
        (lambda: t.do("Bo", "roll"), "End turn"),
        (lambda: t.tap("Ash", "End turn"), "End turn"),
    ):
        await act()
        assert label in labels(live_message(t, with_map=True))
    await t.confirm("GM", "encounter end")
    assert not [x for x in t.history() if "End turn" in labels(x) or any(e.image.url for e in x.embeds)]


async def test_a_gms_change_to_the_map_is_shown_at_once_in_the_lobby_a_turn_and_a_window(t):
    await t.fight(start=False)
    await t.do("GM", "map create")
    await t.do("GM", "map place", character="Ash", square="C1")
    await t.do("GM", "map place", character="Bo", square="C2")
    for square, label, go_on in (("E1", "Start", "Start"), ("E2", "End turn", "⚔"), ("E3", "Pass", "Pass")):
        before = await t.last.attachments[0].read()
        await t.do("GM", "map paint", terrain="water", area=square)
        shown = live_message(t, with_map=True)
        assert label in labels(shown) and await shown.attachments[0].read() != before
        await t.tap({"Start": "GM", "⚔": "Ash", "Pass": "Bo"}[go_on], go_on)


async def test_a_result_that_begins_a_turn_is_a_new_message_so_that_it_notifies(t):
    await t.fight([sheet("Ash", speed=1)])
    await t.do("Ash", "attack", target="Bo")
    window, since = t.window, len(t.env.http_requests)
    await t.wait(61)
    assert live_message(t).id != window.id and notified(t, since) == [t["Bo"].id]
    assert told(t, "Ash", "misses") == [t.last]


async def test_a_finished_spar_stays_where_it_is_under_a_roll_even_hours_later(t):
    await t.do("Ash", "spar")
    await t.do("Ash", "encounter leave")
    (finished,) = t.public_with("Rematch")
    for downtime in (None, 7200):
        if downtime:
            await t.restart(downtime)
        since = len(t.env.http_requests)
        await t.do("Ash", "roll")
        assert len(t.env.http_requests) - since == 1 and t.public_with("Rematch") == [finished] != [t.last]


async def test_a_move_is_on_the_map_at_once(t):
    await unopposed(t)
    await t.do("GM", "map create")
    for square in ("B3", "A3"):
        await t.do("Ash", "move", to=square)
        assert f"Ash (Party) on {square}" in t.tracker.attachments[0].description


def answers_that_lack_their_picture(t):
    answers = [request.json.get("data") or {} for request in t.env.http_requests if request.path.endswith("/callback")]
    return [data for data in answers if "attachment://" in str(data.get("embeds")) and not data.get("attachments")]


async def test_a_challenge_on_an_arena_names_its_picture_only_once_it_has_it(t):
    await t.do("Ash", "duel", opponent=t["Bo"], arena="Bridge")
    assert t.last.attachments and t.last.embeds[0].image.url
    assert not answers_that_lack_their_picture(t)


@pytest.mark.parametrize(("command", "options"), [("gm damage", {"character": "Bo", "damage": 1}), ("roll", {})])
async def test_whatever_is_posted_the_lobby_the_turn_and_the_window_come_last(t, command, options):
    await t.fight(start=False)
    for label, go_on in (("Start", "Start"), ("End turn", "⚔"), ("Strike", "Pass")):
        await t.do("GM", command, **options)
        assert with_controls(t, label) == [live_message(t).id]
        await t.tap({"Start": "GM", "⚔": "Ash", "Pass": "Bo"}[go_on], go_on)
    assert told(t, "Ash", "misses") == [t.last] and with_controls(t) == [t.last.id]


async def test_a_result_comes_after_the_word_that_closed_its_window(t):
    await attacked(t)
    await t.do("GM", "gm resolve")
    assert "closes the window" in t.history()[-2].content and told(t, "Ash", "misses") == [live_message(t)]


async def test_after_a_restart_a_result_still_loses_its_controls_and_keeps_its_details(t):
    await unopposed(t)
    await t.tap("Ash", "⚔")
    result = t.last.id
    await t.restart()
    await t.do("Ash", "done")
    (result,) = (message for message in t.history() if message.id == result)
    assert "your turn" not in words(result) and told(t, "Ash", "hits") == [result] != [live_message(t)]
    assert labels(result) == ["Details"] and "sharp" in await t.click("Bo", "Details", result)


async def test_a_round_has_a_heading_that_stays_and_an_undo_leaves_no_old_controls(t):
    await unopposed(t)
    for name in ("Ash", "Bo"):
        await t.tap(name, "End turn")
    await t.tap("Ash", "⚔")
    await t.do("GM", "gm undo")
    assert sum("Round 2" in message.content for message in t.history()) == 1
    assert with_controls(t) == [live_message(t).id]


async def test_by_post_a_window_that_moves_keeps_its_mention_and_hours_later_everything_spent_goes(t):
    await attacked(t, window="12h")
    await t.wait(2 * 3600)
    for _ in range(2):
        await t.do("GM", "gm damage", character="Bo", damage=1)
    assert t.shown().count("Your move is below") == 1 and with_controls(t, "Strike") == [t.last.id]
    await t.wait(2 * 3600)
    await t.tap("Bo", "Pass")
    assert told(t, "Ash", "misses") == [t.last] and "is below" not in t.shown() and not t.public_with("Strike")
    await t.wait(2 * 3600)
    await t.do("Ash", "done")
    assert with_controls(t) == [t.last.id]


def mentions_since(t, mark, who):
    return [m for m in t.history() if m.id > mark and t[who].id in [user.id for user in m.mentions]]


@pytest.mark.parametrize(("limit", "hours", "left"), [("7d", 126, "42 h to act"), (None, 24, "still")])
async def test_by_post_a_silent_turn_gets_one_reminder_even_across_a_restart(t, limit, hours, left):
    await t.fight(window="12h")
    if limit:
        await t.do("GM", "encounter settings", turn_limit=limit)
    await t.restart()
    await t.wait(hours * 3600 - 60)
    assert "reminder" not in t.shown()
    mark = t.last.id
    await t.wait(20 * 3600)
    assert mentions_since(t, mark, "Ash") == [t.last] and "reminder" in t.last.content and left in t.last.content
    assert t.public_with("End turn") == [t.last]


async def test_by_post_a_window_reminds_only_those_whom_it_waits_for(t):
    await attacked(t, foes=("Bo", "Cy"), window="12h")
    mark = t.last.id
    await t.wait(11 * 3600)
    assert mentions_since(t, mark, "Bo") == [t.window] and not mentions_since(t, 0, "Cy")
    assert re.search("Bo may interfere.*: 3 h.*\n.*Cy may .*meanwhile", words(live_message(t)))


async def test_by_post_a_reminder_that_moves_leaves_its_mention_until_the_turn_is_over(t):
    await t.fight(window="12h")
    await t.do("Ash", "done")
    await t.wait(25 * 3600)
    reminder = live_message(t).id
    await t.do("GM", "gm damage", character="Bo", damage=1)
    for _ in range(2):
        await t.do("Ash", "roll")
    (kept,) = (message for message in t.history() if "Your move is below" in message.content)
    assert kept.id == reminder != live_message(t).id and mentioned(t, kept) == [t["Bo"].id]
    await t.do("Bo", "done")
    assert "is below" not in t.shown()
