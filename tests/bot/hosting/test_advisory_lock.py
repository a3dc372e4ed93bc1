"""The real process, behind a proxy that stands for a restart of PostgreSQL or a break in the network."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from bot.errors import HostError
from bot.hosting.advisory_lock import WHOLE_DATABASE, locked_shards
from bot.hosting.sole_use import sole_use
from bot.store.connection.urls import parse_url
from bot.store.maintenance.migrate import plain_connection
from tests.support.proxy import proxy_before
from tests.support.seeding import GM, a_fight, name, seed
from tests.support.stand_in.process import BotProcess
from tests.support.stand_in.server import stand_in
from tests.support.waiting import until

pytestmark = pytest.mark.database


@pytest.fixture
async def hosted(postgres_url, tmp_path):
    async with stand_in() as discord, proxy_before(postgres_url) as proxy:
        (channel,) = await seed(discord, postgres_url, [a_fight(2)])
        bot = BotProcess(discord, tmp_path, DATABASE_URL=proxy.url)
        await bot.start()
        try:
            await until((tmp_path / "alive").exists)
            await discord.settle()
            yield discord, channel, bot, proxy
        finally:
            await bot.kill()
        assert "Traceback" not in bot.log


@pytest.mark.parametrize("failure", ["cut", "go_silent"])
async def test_a_lost_lock_is_taken_again_even_from_the_bots_own_ghost(hosted, postgres_url, tmp_path, failure):
    discord, channel, bot, proxy = hosted
    proxy.newcomers = "starting up"
    getattr(proxy, failure)()
    await until(lambda: not (tmp_path / "alive").exists())
    proxy.newcomers = "pass"
    await until((tmp_path / "alive").exists)
    with pytest.raises(HostError, match="Another process"):
        await sole_use(parse_url(postgres_url), [0]).__aenter__()
    asked = await discord.slash(channel, GM, "gm damage", character=name(2), damage=3)
    await asked.wait_until_filled()
    await until(lambda: any("3 damage" in str(message) for message in channel.public))
    assert await bot.terminate() == 0
    assert bot.log.count("lock is lost") == bot.log.count("has its lock again") == 1


async def test_the_bot_stops_if_another_process_took_its_shard_meanwhile(hosted, postgres_url):
    _, _, bot, proxy = hosted
    proxy.newcomers = "hang up"
    proxy.cut()
    await until(lambda: "lock is lost" in bot.log)
    async with sole_use(parse_url(postgres_url), [0]), plain_connection(parse_url(postgres_url)) as conn:
        proxy.newcomers = "pass"
        assert await bot.exit_status() == 1
        assert await locked_shards(conn) == [0]
    assert bot.log.splitlines()[-1].startswith("Another process took this one's shards")


async def test_the_bot_stops_cleanly_while_the_database_is_silent(hosted):
    _, _, bot, proxy = hosted
    proxy.newcomers = "silence"
    proxy.go_silent()
    await asyncio.sleep(1.2)
    assert await bot.terminate() == 0


async def test_the_locked_shards_can_be_listed(postgres_url):
    url = parse_url(postgres_url)
    async with plain_connection(url) as conn:
        async with sole_use(url, None):
            assert await locked_shards(conn) == [WHOLE_DATABASE]
        async with AsyncExitStack() as stack:
            for shards in ([3], [0, 1]):
                await stack.enter_async_context(sole_use(url, shards))
            assert await locked_shards(conn) == [0, 1, 3]
