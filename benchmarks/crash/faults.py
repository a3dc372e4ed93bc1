"""Discord and the disk misbehaving."""

import asyncio
import resource
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from aiohttp import web

from benchmarks.crash.hall import WINDOW, Hall
from benchmarks.crash.races import open_a_window
from benchmarks.seeding import GM, name, player
from benchmarks.stand_in.payloads import text_of
from benchmarks.stand_in.server import error


async def bad_answers(hall: Hall) -> None:
    """429s and 5xx on a third of all calls; then every token expired."""

    def flaky(route: str) -> web.Response | None:
        return error(hall.chance.choice((429, 429, 500, 502, 503))) if hall.chance.random() < 1 / 3 else None

    def expired(route: str) -> web.Response | None:
        return error(401, 50027) if route == "webhooks" else None

    channels = await hall.set_tables(8)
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
    hall.expect(0 < hall.discord.counts["refused 403"] <= 3, f"{hall.discord.counts['refused 403']} calls met a 403")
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
    board = new.newest_with("Formation")
    hall.expect(board and "●●○" in text_of(board), "a fight did not outlive its channel")
    # What was shown went with the channel, so only the log can be checked.
    hall.tables.remove(new)


@contextmanager
def _write_lock(hall: Hall) -> Iterator[None]:
    assert hall.db.file
    with closing(sqlite3.connect(hall.db.file, timeout=10)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


async def slow_commit_and_locked_file(hall: Hall) -> None:
    """The bot waits 5 s for the file. Held for 4 s it is a slow commit, and for 7 s a failure."""
    (channel,) = await hall.set_tables(1)
    await hall.come_to_rest()
    for seconds, saved in ((4, True), (7, False)):
        with _write_lock(hall):
            asked = await hall.discord.slash(channel, GM, "gm damage", character=name(2), damage=seconds)
            await asyncio.sleep(seconds)
        await hall.discord.settle()
        hall.expect(asked.kind == 5 and asked.took < 3, f"a slow commit was answered after {asked.took:.1f} s")
        hall.expect(
            asked.succeeded if saved else "nothing was changed" in asked.text, f"after {seconds} s: {asked.text}"
        )
        hall.expect((await hall.record(channel)).fight.encounter[2].damage == 4, "a locked file left the wrong damage")
        hall.totals["storage faults"] += 1


async def full_disk(hall: Hall) -> None:
    """A limit on file size stands in for it: every write fails. A deadline falls meanwhile, and has to wait."""
    (channel,) = await hall.set_tables(1)
    await open_a_window(hall, channel)
    await hall.discord.settle()
    before = await hall.record(channel)
    limits = resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    asked = await hall.do(channel, GM, "gm damage", character=name(2), damage=5)
    await asyncio.sleep(WINDOW + 1)
    after = await hall.record(channel)
    resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE, limits)
    hall.expect("nothing was changed" in asked.text and after.state == before.state, f"on a full disk: {asked.text}")
    hall.totals["storage faults"] += 1
