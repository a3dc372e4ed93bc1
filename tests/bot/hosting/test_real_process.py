"""The real process against the stand-in Discord."""

import json
import re

import aiohttp
import pytest

from benchmarks.long_campaign import outcome
from tests.support.seeding import GM, a_fight, name, seed
from tests.support.stand_in import payloads
from tests.support.stand_in.process import BotProcess
from tests.support.stand_in.server import TOKEN, Limit, error, stand_in
from tests.support.waiting import until


@pytest.fixture
async def running(tmp_path):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path)
        (channel,) = await seed(discord, bot.url, [a_fight(2)])
        await bot.start()
        try:
            yield discord, channel
        finally:
            await bot.kill()
        assert "Traceback" not in bot.log


async def post(discord, channel, **how):
    address = f"http://127.0.0.1:{discord.port}/api/channels/{channel.id}/messages"
    async with aiohttp.request("POST", address, headers={"Authorization": f"Bot {TOKEN}"}, **how) as response:
        return response, await response.json()


async def test_everything_is_shown_in_order_through_a_spent_bucket_and_a_429(running):
    discord, channel = running
    discord.channel_limit = Limit(2, 2)
    # With its interactions gone, the bot has to post through the channel.
    discord.mischief = lambda route: {"interactions": error(404, 10062), "webhooks": error(404, 10015)}.get(route)
    for _ in range(2):
        await post(discord, channel, json={})
    for damage in range(1, 5):
        await discord.slash(channel, GM, "gm damage", character=name(2), damage=damage)
        await discord.settle(0.2)

    def shown():
        return re.findall(r"(\d+) damage", "\n".join(map(payloads.text_of, channel.public)))

    await until(lambda: len(shown()) >= 4)
    assert shown() == ["1", "2", "3", "4"]
    assert discord.counts["route 429"] and discord.counts["buckets used up"] > 1


async def test_the_stand_in_limits_each_channel_with_the_documented_headers():
    async with stand_in() as discord:
        discord.channel_limit = Limit(2, 60)
        first, second = discord.add_channel(1, 9), discord.add_channel(2, 9)
        answers = [await post(discord, channel, json={}) for channel in (first, first, second, first)]
        told = [(response.status, response.headers["X-RateLimit-Remaining"]) for response, _ in answers]
        assert told == [(200, "1"), (200, "0"), (200, "1"), (429, "0")]
        refusal, body = answers[-1]
        assert refusal.headers["X-RateLimit-Scope"] == "user" and not body["global"]
        assert 0 < body["retry_after"] <= int(refusal.headers["Retry-After"]) <= 61
        form = aiohttp.FormData({"payload_json": "{}"})
        form.add_field("files[0]", bytes(payloads.MOST_BYTES // 10), filename="small.json")
        form.add_field("files[1]", b"x" + bytes(payloads.MOST_BYTES), filename="big.json")
        refusal, body = await post(discord, second, data=form)
        assert (refusal.status, body["code"]) == (413, 40005)


async def test_files_travel_both_ways(running):
    discord, channel = running
    sent = await discord.slash(channel, GM, "character import", file=("one.csv", b"name,health\nMaud,9\n"))
    assert "Maud" in (await sent.wait_until_filled()).text
    got = await (await discord.slash(channel, GM, "character export", character="Maud")).wait_until_filled()
    (data,) = discord.files_of(got.reply).values()
    assert "Maud" in json.dumps(json.loads(data))


async def test_autocomplete_user_options_direct_messages_and_picks_are_answered(running):
    discord, channel = running
    typed = await (await discord.autocomplete(channel, GM, "gm damage", "character", character="Fi")).wait()
    assert len(typed.choices) == 2
    appointed = await (await discord.slash(channel, GM, "campaign gm", add=payloads.User(77))).wait_until_filled()
    assert "<@77>" in appointed.text
    direct = discord.add_channel(3, 0)
    assert (await (await discord.slash(direct, GM, "privacy")).wait_until_filled()).text
    page = (await (await discord.slash(direct, GM, "help")).wait_until_filled()).reply
    before = payloads.text_of(page)
    select = next(item for row in page["components"] for item in row["components"] if "options" in item)
    picked = await discord.pick(direct, GM, page, select["custom_id"], select["options"][-1]["value"])
    assert (await picked.wait_until_filled()).text not in ("", before)


@pytest.mark.database
async def test_the_log_says_that_commits_are_synced(tmp_path, database_url):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path, DATABASE_URL=database_url)
        await bot.start()
        assert await bot.terminate() == 0
    assert len(re.findall(r"INFO \S+ Database: (SQLite|PostgreSQL) [\d.]+, commits are synced\.\n", bot.log)) == 1


async def test_the_log_warns_of_unsynced_commits_and_of_what_the_address_asks_in_vain(tmp_path, postgres_url):
    url = f"{postgres_url}?channel_binding=require&options=-c%20synchronous_commit%3Doff"
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path, DATABASE_URL=url)
        await bot.start()
        assert await bot.terminate() == 0
    assert re.search(r"WARNING .*commits are NOT synced.*synchronous_commit=on", bot.log)
    assert bot.log.count("channel_binding") == 1 and "Traceback" not in bot.log


async def test_a_long_simulation_keeps_only_its_own_server_from_starting_another(tmp_path):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path)
        (busy,), (quiet,) = [await seed(discord, bot.url, [a_fight(2)]) for _ in range(2)]
        await bot.start()
        try:
            await (await discord.slash(busy, GM, "encounter simulate", seconds=60)).wait()
            refused = await (await discord.slash(busy, GM, "encounter simulate")).wait()
            assert re.fullmatch(r"This server has a simulation running\. Try again in \d+ s\.", refused.text)
            assert "Plain play" in (await outcome(await discord.slash(quiet, GM, "encounter simulate", fights=1))).text
        finally:
            await bot.kill()
