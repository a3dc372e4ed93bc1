"""The next decision is on the channel's last message, and on no other."""

import pytest

from tests.support.situations import attacked
from tests.support.table import HIT, labels, sheet, words


def with_controls(t, label="End turn"):
    return [message.id for message in t.public_with(label)]


async def unopposed(t):
    await t.fight([sheet("Ash", speed=6)])
    await t.do("Bo", "reactions", mode="pass")
    t.load(*[HIT] * 4)


@pytest.mark.parametrize("typed", [True, False])
async def test_every_unopposed_exchange_of_a_turn_costs_two_calls_and_leaves_one_set_of_controls(t, typed):
    await unopposed(t)
    for _ in range(4):
        since = len(t.env.http_requests)
        await (t.do("Ash", "attack", target="Bo") if typed else t.tap("Ash", "⚔"))
        assert len(t.env.http_requests) - since == 2 and with_controls(t) == [t.last.id]
    assert t.shown().count("turn goes on") == 1 and labels(t.history()[-2]) == ["Details"]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_tracker_that_has_fallen_behind_catches_up_when_the_turn_stalls(t, restart):
    await unopposed(t)
    for _ in range(2):
        await t.tap("Ash", "⚔")
    assert "💥2 of 12" in words(t.tracker) and "💥4 of 12" in words(t.last)
    await (t.restart() if restart else t.wait(31))
    assert "💥4 of 12" in words(t.tracker) and with_controls(t) == [t.last.id] != [t.tracker.id]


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


async def test_a_press_on_a_map_changes_the_card_together_with_its_picture(t):
    await unopposed(t)
    await t.do("GM", "map create")
    await t.do("GM", "map place", character="Ash", square="C1")
    await t.do("GM", "map place", character="Bo", square="C2")
    await t.tap("Ash", "End turn")
    await t.tap("Bo", "End turn")
    assert t.last.id == t.tracker.id
    await t.tap("Ash", "⚔")
    assert "💥2 of 12" in words(t.tracker) and t.tracker.attachments and with_controls(t) == [t.last.id]
    assert not answers_that_lack_their_picture(t)


@pytest.mark.parametrize(("command", "options"), [("gm damage", {"character": "Bo", "damage": 1}), ("roll", {})])
async def test_whatever_is_posted_the_lobby_the_turn_and_the_window_come_last(t, command, options):
    await t.fight(start=False)
    for label, go_on in (("Start", "Start"), ("End turn", "⚔"), ("Strike", "Pass")):
        await t.do("GM", command, **options)
        assert with_controls(t, label) == [t.last.id]
        await t.tap({"Start": "GM", "⚔": "Ash", "Pass": "Bo"}[go_on], go_on)
    assert "Ash misses Bo" in t.last.content and with_controls(t) == [t.last.id]


async def test_a_result_comes_after_the_word_that_closed_its_window(t):
    await attacked(t)
    await t.do("GM", "gm resolve")
    assert [message.content for message in t.history()[-2:]] == ["The GM closes the window.", "Ash misses Bo."]


async def test_after_a_restart_a_result_still_loses_its_controls_and_keeps_its_details(t):
    await unopposed(t)
    await t.tap("Ash", "⚔")
    result = t.last.id
    await t.restart()
    await t.do("Ash", "done")
    (result,) = (message for message in t.history() if message.id == result)
    assert "goes on" not in words(result) and "Ash hits Bo" in words(result)
    assert labels(result) == ["Details"] and "sharp" in await t.click("Bo", "Details", result)


async def test_a_round_has_a_heading_that_stays_and_an_undo_leaves_no_old_controls(t):
    await unopposed(t)
    for name in ("Ash", "Bo"):
        await t.tap(name, "End turn")
    await t.tap("Ash", "⚔")
    await t.do("GM", "gm undo")
    assert t.shown().count("### Round 1") == t.shown().count("### Round 2") == 1
    assert with_controls(t) == [t.last.id] == [t.tracker.id]


async def test_by_post_a_window_that_moves_keeps_its_mention_and_hours_later_everything_spent_goes(t):
    await attacked(t, window="12h")
    await t.wait(2 * 3600)
    for _ in range(2):
        await t.do("GM", "gm damage", character="Bo", damage=1)
    assert t.shown().count("Your move is below") == 1 and with_controls(t, "Strike") == [t.last.id]
    await t.wait(2 * 3600)
    await t.tap("Bo", "Pass")
    assert "Ash misses" in words(t.last) and "is below" not in t.shown() and not t.public_with("Strike")
    await t.wait(2 * 3600)
    await t.do("Ash", "done")
    assert with_controls(t) == [t.last.id]


def mentions_since(t, mark, who):
    return [m for m in t.history() if m.id > mark and t[who].id in [user.id for user in m.mentions]]


@pytest.mark.parametrize(("limit", "hours", "left"), [("7d", 126, "42 h to act"), (None, 24, "still up")])
async def test_by_post_a_silent_turn_gets_one_reminder_even_across_a_restart(t, limit, hours, left):
    await t.fight(window="12h")
    if limit:
        await t.do("GM", "encounter settings", turn_limit=limit)
    mark = t.last.id
    await t.restart()
    await t.wait(hours * 3600 - 60)
    assert t.last.id == mark
    await t.wait(30 * 3600)
    assert mentions_since(t, mark, "Ash") == [t.last] and "reminder" in t.last.content and left in t.last.content
    assert with_controls(t) == [t.last.id]


async def test_by_post_a_window_reminds_only_those_whom_it_waits_for(t):
    await attacked(t, foes=("Bo", "Cy"), window="12h")
    mark = t.last.id
    await t.wait(11 * 3600)
    assert mentions_since(t, mark, "Bo") == [t.window] and not mentions_since(t, 0, "Cy")
    assert "Bo may interfere: 3 h" in words(t.window) and "Cy may join in meanwhile" in words(t.window)


async def test_by_post_a_tracker_that_moves_leaves_its_mention_until_the_turn_is_over(t):
    await t.fight(window="12h")
    await t.do("Ash", "done")
    first = t.tracker.id
    for _ in range(2):
        await t.do("Ash", "roll")
    (kept,) = (message for message in t.history() if "Your move is below" in message.content)
    assert kept.id == first and t["Bo"].mention in kept.content and not kept.embeds
    await t.do("Bo", "done")
    assert "is below" not in t.shown()
