"""Trials in which Discord fails: errors, a dropped gateway, deleted messages and lost permissions."""

import asyncio

from aiohttp import web

from benchmarks.crash.hall import Hall
from benchmarks.crash.races import open_a_window
from benchmarks.crash.tables import MIXED, WINDOW
from tests.support.seeding import GM, player
from tests.support.stand_in.payloads import text_of
from tests.support.stand_in.server import error


async def bad_answers(hall: Hall) -> None:
    """429s and 5xx on a third of all calls; then every token expired."""

    def flaky(route: str) -> web.Response | None:
        return error(hall.chance.choice((429, 429, 500, 502, 503))) if hall.chance.random() < 1 / 3 else None

    def expired(route: str) -> web.Response | None:
        return error(401, 50027) if route == "webhooks" else None

    channels = await hall.set_tables(len(MIXED), MIXED)
    for mischief in (flaky, expired):
        hall.discord.mischief = mischief
        async with hall.playing(channels, pause=0.3):
            await asyncio.sleep(5)
    hall.discord.mischief = lambda route: None
    await hall.come_to_rest()


async def dropped_gateway(hall: Hall) -> None:
    (channel,) = await hall.set_tables(1)
    window = await open_a_window(hall, channel)
    await asyncio.sleep(WINDOW - 0.3)
    await hall.discord.drop_gateway()
    await asyncio.sleep(0.5)
    while not hall.discord.is_connected():  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    await asyncio.sleep(WINDOW / 2)
    click = await (await hall.discord.click(channel, player(2), window, "Strike")).wait()
    hall.expect(click.succeeded, "a window ran out while the gateway was down")


async def deleted_messages_and_archived_threads(hall: Hall) -> None:
    emptied, archived = await hall.set_tables(2)
    for channel in (emptied, archived):
        await open_a_window(hall, channel)
    await hall.discord.settle()
    emptied.messages.clear()
    archived.archived = True
    await hall.come_to_rest()


async def lost_permissions(hall: Hall) -> None:
    (channel,) = await hall.set_tables(1)
    await open_a_window(hall, channel)
    await hall.discord.settle()
    channel.refuses = 403, 50013
    await asyncio.sleep(WINDOW + 8)
    # An edit and then a post, each by the token and then by id. After those the bot must wait for an interaction.
    hall.expect(0 < hall.discord.counts["refused 403"] <= 4, f"{hall.discord.counts['refused 403']} calls met a 403")
    channel.refuses = None
    await hall.do(channel, player(1), "done")


async def deleted_channel(hall: Hall) -> None:
    old, new = await hall.set_tables(2)
    await hall.do(new, GM, "gm damage", character="Fighter 1", damage=999)
    await hall.do(new, GM, "gm damage", character="Fighter 3", damage=999)
    await hall.do(new, GM, "encounter end")
    await open_a_window(hall, old)
    await hall.discord.settle()
    old.refuses = 404, 10003
    await asyncio.sleep(WINDOW + 1)
    await hall.do(new, GM, "encounter resume")
    await hall.discord.settle()
    board = new.tracker
    hall.expect(board and "●●○" in text_of(board), "a fight did not outlive its channel")
    # What was shown went with the channel, so only the log can be checked.
    hall.tables.remove(new)
