"""The real process while it starts, stops or is killed, and what it holds in memory."""

import asyncio
import gc
import os
import re
import signal
import sys
from collections import Counter
from contextlib import asynccontextmanager

import discord as discord_py
import pytest

from bot.delivery.refresh_limit import AT_ONCE_FOR_A_SERVER
from bot.fight.visible import View
from tests.support.seeding import GM, a_fight, name, player, seed
from tests.support.stand_in import payloads
from tests.support.stand_in.process import BotProcess, run_the_bot
from tests.support.stand_in.server import Limit, error, stand_in
from tests.support.stand_in.world import Channel, has_the_tracker
from tests.support.waiting import until


@asynccontextmanager
async def a_bot(tmp_path, main=run_the_bot, fights=1):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path, main)
        channels = await seed(discord, bot.url, [a_fight(2)] * fights, per_server=fights)
        try:
            yield discord, bot, channels
        finally:
            await bot.kill()
        assert "Traceback" not in bot.log


def wounds_shown(channel):
    return [int(n) for n in re.findall(r"(\d+) damage", "\n".join(message["content"] for message in channel.public))]


async def queue_wounds(discord, channel, how_many):
    """Their posts go by the channel's id, two in three seconds, and no nonce is remembered."""
    channel.nonce_life, discord.channel_limit = 0, Limit(2, 3)
    discord.mischief = lambda route: {"interactions": error(404, 10062), "webhooks": error(404, 10015)}.get(route)
    for damage in range(1, how_many + 1):
        calls = discord.counts["interactions"]
        await discord.slash(channel, GM, "gm damage", character=name(2), damage=damage)
        await until(lambda calls=calls: discord.counts["interactions"] > calls)


async def wounds_after_a_start(discord, bot, channel, how_many):
    discord.channel_limit = None
    await bot.start()
    await until(lambda: how_many in wounds_shown(channel))
    return wounds_shown(channel)


async def test_a_clean_stop_with_posts_still_queued_repeats_none(tmp_path):
    async with a_bot(tmp_path) as (discord, bot, (channel,)):
        await bot.start()
        await queue_wounds(discord, channel, 14)
        assert await bot.terminate() == 0 and 14 not in wounds_shown(channel)
        assert await wounds_after_a_start(discord, bot, channel, 14) == list(range(1, 15))


async def test_a_kill_while_the_channels_limit_is_waited_out_repeats_nothing(tmp_path):
    async with a_bot(tmp_path) as (discord, bot, (channel,)):
        await bot.start()
        await queue_wounds(discord, channel, 8)
        await until(lambda: len(wounds_shown(channel)) >= 3)
        await discord.settle(1)
        await bot.kill()
        assert await wounds_after_a_start(discord, bot, channel, 8) == list(range(1, 9))


async def kill_at_the_next_post(bot, channel):
    """Kills the bot once its next post has arrived, and before it has heard so."""
    post = channel.post

    def post_and_kill(body):
        os.kill(bot.pid, signal.SIGKILL)
        channel.post = post
        return post(body)

    channel.post = post_and_kill
    await bot.exit_status()


@pytest.mark.parametrize("is_a_window", [True, False])
async def test_a_message_that_was_in_flight_at_a_kill_is_found_by_its_nonce_and_one_tracker_is_left(
    tmp_path, is_a_window
):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path)
        (channel,) = await seed(discord, bot.url, [a_fight(2, "ask-if-attacked", 60)])
        # Every post goes by the channel's id, and has to wait until the steps have been taken.
        failures = {"interactions": (404, 10062), "channels": (429,)}
        discord.mischief = lambda route: error(*failures[route]) if route in failures else None
        try:
            await bot.start()
            steps = [(player(1), "attack", {"target": name(2)})]
            if not is_a_window:
                steps = [(GM, "gm damage", {"character": name(2), "damage": n}) for n in (1, 2)]
            for n, (who, command, options) in enumerate(steps, 1):
                await discord.slash(channel, who, command, **options)
                await until(lambda n=n: discord.counts["interactions"] >= n)
            del failures["channels"]
            await kill_at_the_next_post(bot, channel)
            await bot.start()
            await until(lambda: channel.dropped_copies and len(channel.public) == len(steps))
            await until(lambda: list(filter(has_the_tracker, channel.public)) == channel.public[-1:])
            await discord.settle()
            assert len(channel.public) == len(steps) and channel.tracker is channel.public[-1]
            assert ("Pass" if is_a_window else "End turn") in payloads.buttons_of(channel.tracker)
        finally:
            await bot.kill()


async def everything_is_told_to_try_again(discord, channel, message):
    command = await discord.slash(channel, player(1), "attack", target=name(2))
    press = await discord.click(channel, player(1), message, "End turn")
    typing = await discord.autocomplete(channel, player(1), "attack", "target")
    for asked in (command, press):
        assert "Try again" in (await asked.wait()).text and asked.reply["flags"] & payloads.EPHEMERAL
    assert ["Try again" in choice["name"] for choice in (await typing.wait()).choices] == [True]


async def test_whatever_arrives_during_a_stop_is_told_to_try_again(tmp_path):
    async with a_bot(tmp_path) as (discord, bot, (channel,)):
        await bot.start()
        await queue_wounds(discord, channel, 1)
        await until(lambda: channel.newest_with("End turn"))
        tracker = dict(channel.newest_with("End turn"))
        await queue_wounds(discord, channel, 6)
        discord.mischief = lambda route: None
        stopping = asyncio.create_task(bot.terminate())
        while "restarting" not in (await (await discord.slash(channel, GM, "help")).wait()).text:
            pass
        await everything_is_told_to_try_again(discord, channel, tracker)
        while not stopping.done():
            await discord.slash(channel, player(1), "improvise", description="Late", cost="quick")
            await asyncio.sleep(0.005)
        assert await stopping == 0


def run_without_ever_getting_ready():
    async def wait_for_ever(*_):
        await asyncio.sleep(3600)

    discord_py.state.AutoShardedConnectionState._delay_shard_ready = wait_for_ever
    return run_the_bot()


async def test_whatever_arrives_before_the_servers_have_is_told_to_try_again(tmp_path):
    async with a_bot(tmp_path, run_without_ever_getting_ready) as (discord, bot, (channel,)):
        button = {"type": 2, "style": 1, "label": "End turn", "custom_id": "b:end-turn:1:0"}
        message = channel.post({"components": [{"type": 1, "components": [button]}]})
        bot.launch()
        await until(discord.is_connected)
        await everything_is_told_to_try_again(discord, channel, message)


def run_and_tell_what_is_in_memory():
    def tell(*_):
        gc.collect()
        kinds = Counter(map(type, gc.get_objects()))
        print(f"servers {kinds[discord_py.Guild]} views {kinds[View]} alembic {int('alembic' in sys.modules)}.")
        sys.stdout.flush()

    signal.signal(signal.SIGUSR1, tell)
    return run_the_bot()


async def in_memory(bot):
    """What a full garbage collection looks through, and whether Alembic is loaded."""
    os.kill(bot.pid, signal.SIGUSR1)
    await until(lambda: re.search(r"alembic \d\.", bot.log))
    return {what: int(n) for what, n in re.findall(r"(servers|views|alembic) (\d+)", bot.log)}


async def test_a_full_collection_skips_the_servers_and_a_current_database_needs_no_alembic(tmp_path):
    async with a_bot(tmp_path, run_and_tell_what_is_in_memory) as (_, bot, _):
        await bot.start(forked=False)
        assert await in_memory(bot) == {"servers": 0, "views": 0, "alembic": 0}


async def test_fights_that_queue_for_an_edit_are_not_held_in_memory_and_all_get_it(tmp_path):
    async with a_bot(tmp_path, run_and_tell_what_is_in_memory, fights=60) as (discord, bot, channels):
        await bot.start()
        # The tokens are refused, and every call by id has to wait.
        discord.mischief = lambda route: {"webhooks": error(404, 10015), "channels": error(429)}.get(route)
        # The second answer has to take the tracker off the first.
        for channel in channels * 2:
            await (await discord.slash(channel, GM, "gm damage", character=name(2), damage=1)).wait()
        held = (await in_memory(bot))["views"]
        discord.mischief = lambda route: None
        await until(lambda: all([*filter(has_the_tracker, x.public)] == x.public[-1:] for x in channels), 60)
        assert held <= 2 * AT_ONCE_FOR_A_SERVER and all(wounds_shown(channel) == [1, 1] for channel in channels)


def test_the_stand_in_drops_a_copy_only_while_it_remembers_an_enforced_nonce():
    channel = Channel(1, 9)
    for nonce, life, enforced in (("kept", 60, True), ("expired", 0, True), ("not enforced", 60, False)):
        channel.nonce_life = life
        for _ in range(2):
            channel.post({"content": nonce, "nonce": nonce, "enforce_nonce": enforced})
    assert Counter(message["content"] for message in channel.public) == {"kept": 1, "expired": 2, "not enforced": 2}
    assert len(channel.dropped_copies) == 1
