"""Sends commands as the GM of the server that makes the heavy requests, and waits for the results."""

import asyncio
from collections.abc import Awaitable, Callable

from benchmarks.long_campaign import outcome
from benchmarks.measuring import Running
from bot.fight.state import Fight
from bot.store import fights
from bot.store.connection.database import Database
from tests.support.seeding import GM, seed
from tests.support.stand_in.world import Asked, Channel

Burden = Callable[[], Awaitable[object]]


async def a_table(run: Running, fight: Fight | None) -> Channel:
    return (await seed(run.discord, run.bot.url, [fight]))[0]


async def do(run: Running, channel: Channel, command: str, expected: str = "", /, **options: object) -> Asked:
    asked = await outcome(await run.discord.slash(channel, GM, command, **options))
    assert expected in asked.text if expected else asked.succeeded, f"/{command}: {asked.text}"
    return asked


async def confirm(run: Running, channel: Channel, who: int, asked: Asked, expected: str) -> None:
    assert asked.reply
    answer = await outcome(await run.discord.click(channel, who, asked.reply, "Confirm"))
    await asyncio.sleep(0.3)
    assert expected in answer.text + str(answer.followups), answer.text


async def until(run: Running, channel: Channel, holds: Callable[[fights.FightRecord], object]) -> None:
    db = Database(run.bot.url)
    async with asyncio.timeout(300), db.read() as conn:
        while not ((record := await fights.live_in(conn, channel.id)) and holds(record)):  # noqa: ASYNC110
            await asyncio.sleep(0.5)
    await db.close()
