"""Channels where Discord refuses the bot's own posts, and messages that it is slow to edit."""

import gc
import logging

import discord
import pytest

from tests.support.channel_checks import health, live_message, told
from tests.support.situations import a_thread
from tests.support.table import HIT, words


async def in_a_private_thread_without_the_bot(t, **options):
    t.channel = await a_thread(t, discord.ChannelType.private_thread)
    for who in ("GM", "Ash", "Bo"):
        t.env.backend.add_thread_member(t.channel.id, t[who].id)
    t.env.backend.remove_thread_member(t.channel.id, t.env.bot.user.id)
    for method in ("POST", "PATCH", "DELETE"):
        t.env.inject_error(method, f"/channels/{t.channel.id}/*", status=403, code=50001, times=None)
    await t.fight(**options)


def refused_calls(t):
    return sum(request.path.startswith(f"/channels/{t.channel.id}/") for request in t.env.http_requests)


async def test_play_by_buttons_goes_on_in_a_thread_that_the_bot_is_not_in_and_someone_is_told_what_to_do(t):
    await in_a_private_thread_without_the_bot(t)
    for attacker, defender in (("Ash", "Bo"), ("Bo", "Ash")):
        await t.tap(attacker, "⚔️")
        t.load(HIT)
        await t.click(defender, "Pass")
        assert told(t, attacker, "hits") == [live_message(t)]
        await t.click(attacker, "End turn")
    assert "Round 2" in words(t.tracker) and not t.public_with("Strike")
    seen = "\n".join(map(t.shown, t.people))
    assert "add it by mentioning it" in seen and "add it by mentioning it" not in t.shown()
    assert refused_calls(t) <= 2


async def test_there_a_window_that_runs_out_is_resolved_through_the_last_press(t):
    await in_a_private_thread_without_the_bot(t)
    await t.tap("Ash", "⚔️")
    t.load(HIT)
    await t.wait(70)
    assert told(t, "Ash", "hits") == [t.last] and "[End turn]" in words(t.last)


@pytest.mark.parametrize("who", ["Ash", "Bo"])
async def test_there_a_result_that_came_after_the_last_token_is_shown_by_any_press(t, caplog, who):
    # A warning that is kept would keep the publisher alive, through its traceback.
    caplog.set_level(logging.ERROR, "bot.delivery")
    elsewhere = t.channel
    await in_a_private_thread_without_the_bot(t, window="20m")
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.wait(3600)
    assert not told(t, "Ash", "hits")
    await t["Cy"].slash(elsewhere, "spar")
    gc.collect()
    assert "Too late" in await t.click(who, "Pass")
    assert len(told(t, "Ash", "hits")) == 1 and "[End turn]" in words(t.last)


async def test_there_a_server_error_is_tried_again_through_the_same_token(t):
    await in_a_private_thread_without_the_bot(t)
    t.env.inject_error("POST", "/webhooks/*", status=503, times=1)
    await t.click("Ash", "End turn")
    await t.wait(10)
    assert "Bo's turn" in words(t.last)


async def test_by_post_an_old_window_loses_its_buttons(t):
    await t.fight(window="12h")
    await t.do("Ash", "attack", target="Bo")
    await t.wait(2 * 3600)
    t.load(HIT)
    await t.do("Bo", "pass")
    assert not t.public_with("Strike") and len(told(t, "Ash", "hits")) == 1


@pytest.mark.parametrize(("status", "code"), [(400, 30046), (429, 30046)])
async def test_the_limit_on_editing_old_messages_holds_up_nothing(t, status, code):
    await t.fight(window="12h")
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    await t.wait(2 * 3600)
    t.env.inject_error("PATCH", "/channels/*", status=status, code=code, times=None)
    t.load(HIT)
    await t.do("Ash", "attack", target="Bo")
    await t.wait(60)
    assert len(told(t, "Ash", "hits")) == 1 and health(t.last, "Bo") == 10 and "[End turn]" in words(t.last)
