"""Each post is shown once, wherever its delivery is cut off."""

import json

import pytest
from sqlalchemy import select

from bot.delivery import publishers
from bot.store.connection.urls import parse_url
from bot.store.maintenance.backup import back_up, restore
from bot.store.schema import encounters
from tests.support.channel_checks import health, live_message, told
from tests.support.situations import attacked
from tests.support.table import HIT, labels, sheet, words

pytestmark = pytest.mark.database


def break_calls(t, *methods, paths=("/channels/*", "/webhooks/*")):
    for method in methods:
        for path in paths:
            t.env.inject_error(method, path, status=503, times=None)


async def restart_much_later(t):
    """By then Discord has forgotten every nonce."""
    await t.env.bot.close()
    t.env.backend.faults.clear()
    await t.restart(downtime=1200)


async def unopposed(t, speed=6, **options):
    await t.fight([sheet("Ash", speed=speed)], **options)
    await t.do("Bo", "reactions", mode="pass")
    t.load(*[HIT] * 4)


async def test_answers_are_not_posted_again_though_the_tracker_never_caught_up(t):
    await unopposed(t)
    break_calls(t, "POST", "PATCH")
    for _ in range(3):
        await t.do("Ash", "attack", target="Bo")
    await restart_much_later(t)
    assert len(told(t, "Ash", "hits")) == 3 and health(live_message(t), "Bo") == 6
    assert t.shown().count("your turn") == 1
    assert [labels(message) for message in told(t, "Ash", "hits")] == [["Details"]] * 3


async def test_a_step_that_is_cut_off_between_two_posts_goes_on_with_the_second(t):
    await attacked(t)
    break_calls(t, "POST")
    await t.do("GM", "gm resolve")
    assert "closes the window" in t.shown() and not told(t, "Ash", "misses")
    await restart_much_later(t)
    assert t.shown().count("closes the window") == 1 and told(t, "Ash", "misses") == [live_message(t)]


async def test_after_a_restore_no_post_that_is_newer_than_the_backup_keeps_its_map(t, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await unopposed(t)
    await t.do("GM", "map create", width=3, height=3)
    await back_up(parse_url(t.url), tmp_path / "copy.db")
    await t.do("Ash", "attack", target="Bo")
    break_calls(t, "PATCH")
    await t.do("Ash", "attack", target="Bo")
    await t.env.bot.close()
    await restore(parse_url(t.url), tmp_path / "copy.db", replace=True)
    t.env.backend.faults.clear()
    await t.restart()
    assert health(live_message(t, with_map=True), "Bo") == 12


async def test_missed_steps_are_shown_in_order_and_each_in_its_own_post(t):
    await t.fight()
    break_calls(t, "POST", paths=("/interactions/*", "/channels/*", "/webhooks/*"))
    await t["GM"].slash(t.channel, "gm damage", character="Bo", damage=1)
    t.env.backend.faults.pop(0)
    for damage in (2, 3):
        assert (await t.do("GM", "gm damage", character="Bo", damage=damage)).private
    await restart_much_later(t)
    wounds = [message.content for message in t.history() if " damage" in message.content]
    assert len(wounds) == 3 and all(f"{n} damage" in text for n, text in enumerate(wounds, 1))


async def test_a_post_has_the_same_nonce_after_a_restart_and_no_other_post_has_it(t):
    await unopposed(t)
    await t.wait(1200)
    since = len(t.env.http_requests)
    break_calls(t, "POST")
    await t.tap("Ash", "⚔")
    await restart_much_later(t)
    await t.tap("Ash", "⚔")
    posts = [each.json for each in t.env.http_requests[since:] if each.method == "POST" and "channels" in each.path]
    *tries, following = (post["nonce"] for post in posts)
    assert len(tries) > 1 and len(set(tries)) == 1 and following not in tries


async def test_an_old_tracker_that_a_stop_left_behind_is_deleted_at_the_next_start(t):
    await t.fight()
    await t.do("Ash", "roll")
    break_calls(t, "DELETE")
    await t.click("Ash", "End turn")
    assert len(t.public_with("End turn")) == 2
    await restart_much_later(t)
    assert "Bo's turn" in words(live_message(t))


async def test_a_window_that_was_an_answer_is_not_left_behind_by_a_stop(t):
    await t.fight()
    break_calls(t, "POST", "PATCH")
    await t.do("GM", "gm damage", character="Bo", damage=1)
    await t.do("Ash", "attack", target="Bo")
    await restart_much_later(t)
    assert t.public_with("Strike") == [live_message(t)]


async def test_a_board_that_does_not_say_which_posts_were_sent_goes_on_from_the_last_step_shown(t):
    await unopposed(t)
    await t.do("Ash", "attack", target="Bo")
    break_calls(t, "POST")
    await t.tap("Ash", "⚔")
    async with t.env.bot.app.db.write() as conn:
        board = json.loads(await conn.scalar(select(encounters.c.board)))
        older = {name: board[name] for name in ("turn_mark", "last")}
        await conn.execute(encounters.update().values(board=json.dumps(older)))
    await restart_much_later(t)
    assert len(told(t, "Ash", "hits")) == 2


@pytest.mark.parametrize(("most_kept", "route"), [(10, "webhooks"), (1, "channels")])
async def test_an_idle_fight_is_dropped_from_memory_when_there_are_many_and_plays_on(t, monkeypatch, most_kept, route):
    monkeypatch.setattr(publishers, "MOST_KEPT", most_kept)
    await unopposed(t)
    await t.do("Ash", "attack", target="Bo")
    await t["Cy"].slash(t.guild.create_text_channel("yard"), "spar")
    first, since = t.last.id, len(t.env.http_requests)
    await t.do("Ash", "attack", target="Bo")
    (edit,) = (each for each in t.env.http_requests[since:] if each.path.endswith(str(first)))
    assert route in edit.path and len(told(t, "Ash", "hits")) == 2 and t.public_with("End turn") == [t.last]


async def test_a_report_that_a_stop_cut_off_is_posted_at_the_next_start(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=99)
    break_calls(t, "POST", "PATCH")
    await t.do("GM", "encounter end")
    assert not t.public_with("Awards and loot")
    await restart_much_later(t)
    assert len(t.public_with("Awards and loot")) == 1 and t.shown().count("The GM ends the encounter") == 1


async def test_an_award_just_after_the_end_leaves_nothing_to_post_again(t):
    await t.fight()
    await t.confirm("GM", "encounter end")
    await t.click("GM", "Award 10")
    await t.wait(30)
    before = t.shown()
    await restart_much_later(t)
    assert t.shown() == before


@pytest.mark.parametrize(("status", "then"), [(403, "status"), (403, "encounter new"), (503, "encounter new")])
async def test_a_report_that_discord_held_up_is_posted_and_leaves_the_next_lobby_last(t, status, then):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=99)
    for path in ("/channels/*", "/webhooks/*"):
        t.env.inject_error("POST", path, status=status, code=50013 * (status == 403), times=None)
    await t.do("GM", "encounter end")
    t.env.backend.faults.clear()
    await t.do("GM", then)
    await t.wait(60)
    assert len(t.public_with("Awards and loot")) == 1
    assert t.public_with("Join") == [t.last] * (then == "encounter new")


async def test_a_rounds_last_result_stays_above_the_next_heading_though_its_window_was_deleted(t):
    await t.fight(["Ash"], [sheet("Bo", speed=1)])
    await t.do("Ash", "done")
    await t.do("Bo", "attack", target="Ash")
    with t.env.time_context():
        await t.window.delete()
    t.load(HIT)
    await t.do("Ash", "pass")
    assert told(t, "Bo", "hits") == [live_message(t)] and t.shown().index(" hits") < t.shown().index("Round 2")


async def test_a_result_that_discord_refuses_leaves_a_notice_with_its_details(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    for path in ("/webhooks/*", "/channels/*"):
        t.env.inject_error("PATCH", path, status=400, code=200000, times=1)
    # With the tracker, and then without it.
    t.env.inject_error("POST", "/channels/*/messages", status=400, code=200000, times=2)
    t.load(HIT)
    await t.click("Bo", "Pass")
    assert "Discord refused this message" in t.shown() and "hits" in await t.click("Bo", "Details")
    assert "End turn" in labels(live_message(t))


@pytest.mark.parametrize(("status", "code"), [(400, 50083), (403, 50013)])
async def test_an_old_tracker_that_could_not_be_deleted_goes_once_it_can(t, status, code):
    await t.fight()
    await t.do("Ash", "roll")
    await t.wait(1000)
    t.env.inject_error("DELETE", "*", status=status, code=code, times=None)
    await t.do("Ash", "done")
    assert len(t.public_with("End turn")) == 2
    t.env.backend.faults.clear()
    await t.do("Bo", "done")
    assert t.public_with("End turn") == [live_message(t)]
