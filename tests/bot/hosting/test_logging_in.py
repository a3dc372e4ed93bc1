import pytest

from bot.hosting.logging_in import wait_before_a_start
from tests.support.mains import run_impatiently
from tests.support.stand_in.process import BotProcess
from tests.support.stand_in.responses import too_many_requests
from tests.support.stand_in.server import stand_in
from tests.support.waiting import until

HOUR_MS = 3_600_000


@pytest.fixture
async def discord():
    async with stand_in() as discord:
        yield discord


def limit_once(discord, limited, seconds):
    left = [too_many_requests(seconds)]
    discord.mischief = lambda route: left.pop() if route == limited and left else None


@pytest.mark.parametrize(
    ("left", "shards", "seconds"),
    [(1000, 1, 0), (1000, 20, 0), (101, 1, 0), (99, 1, 36), (99, 20, 720), (1, 1, 1800), (19, 20, 3600), (0, 1, 3600)],
)
def test_the_wait_depends_on_the_starts_that_are_left_before_the_reset(left, shards, seconds):
    assert wait_before_a_start(left, HOUR_MS, shards) == seconds


@pytest.mark.parametrize("shards", [1, 3, 20, 150])
def test_a_crash_loop_never_uses_more_logins_than_there_are(shards):
    left, until_reset = 1000, 86_400.0
    while (until_reset := until_reset - wait_before_a_start(left, round(until_reset * 1000), shards)) > 0.001:
        left -= shards
        assert left >= 0
    assert left < shards


async def test_with_too_few_logins_for_its_shards_the_bot_waits_for_the_reset(discord, tmp_path):
    discord.account.logins |= {"remaining": 1, "reset_after": HOUR_MS}
    bot = BotProcess(discord, tmp_path, SHARD_COUNT="2")
    bot.launch()
    await until(lambda: "waits 3600 s" in bot.log)
    assert await bot.terminate() == 0
    assert not discord.counts["logins"]


@pytest.mark.parametrize("route", ["users", "oauth2", "gateway"])
async def test_a_rate_limit_at_login_is_waited_out(discord, tmp_path, route):
    limit_once(discord, route, 0.2)
    bot = BotProcess(discord, tmp_path, run_impatiently)
    await bot.start()
    assert await bot.terminate() == 0
    assert bot.log.count("asks for a pause") == 1 and "Traceback" not in bot.log and "ERROR" not in bot.log


async def test_a_signal_ends_the_wait_for_a_rate_limit(discord, tmp_path):
    limit_once(discord, "users", 3000)
    bot = BotProcess(discord, tmp_path)
    bot.launch()
    await until(lambda: "after 3000 s" in bot.log)
    assert await bot.terminate() == 0
    assert "Stopped cleanly" in bot.log and "Traceback" not in bot.log


async def test_the_bot_starts_although_its_commands_cannot_be_synced_yet(discord, tmp_path):
    limit_once(discord, "applications", 3000)
    bot = BotProcess(discord, tmp_path)
    await bot.start()
    assert await bot.terminate() == 0
    assert "will be in 3000 s" in bot.log and "Traceback" not in bot.log and not discord.account.commands


async def test_commands_are_synced_after_the_pause_and_for_guild_installs_only(discord, tmp_path):
    limit_once(discord, "applications", 0.5)
    bot = BotProcess(discord, tmp_path, run_impatiently)
    await bot.start()
    await until(lambda: discord.account.commands)
    assert await bot.terminate() == 0
    assert bot.log.count("could not be synced") == 1
    assert {(*each["integration_types"], *each["contexts"]) for each in discord.account.commands} == {(0, 0, 1), (0, 0)}


async def test_a_command_that_another_program_altered_is_sent_again(discord, tmp_path):
    bot, sent = BotProcess(discord, tmp_path), []
    for alter in (False, True, False):
        await bot.start()
        assert await bot.terminate() == 0
        sent.append(discord.counts["PUT"])
        if alter:
            discord.account.commands[0]["integration_types"] = [0, 1]
    assert sent == [1, 1, 2]
