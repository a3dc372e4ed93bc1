"""Stopping the process, rudely and politely."""

import asyncio

from benchmarks.crash.hall import WINDOW, Hall
from benchmarks.seeding import name, player
from benchmarks.stand_in.process import BotProcess
from bot.store import fights

TABLES = 16


async def kill_again_and_again(hall: Hall, kills: int) -> None:
    async with hall.playing(await hall.set_tables(TABLES), pause=0.05):
        await hall.bot.kill()
        for n in range(1, kills + 1):
            # One life in ten ends while it is still starting.
            if hall.chance.random() < 0.1:
                hall.bot.launch()
            else:
                await hall.bot.start()
            await asyncio.sleep(hall.chance.uniform(0, 0.4))
            await hall.bot.kill()
            hall.totals["kill -9"] += 1
            if n % 100 == 0:
                print(f"  {n} kills", flush=True)
    await hall.bot.start()


async def terminate_in_mid_play(hall: Hall) -> None:
    channels = await hall.set_tables(TABLES)
    for _ in range(3):
        await hall.come_to_rest()
        async with hall.playing(channels, pause=0.3):
            await asyncio.sleep(hall.chance.uniform(0.5, 1))
            status = await hall.bot.terminate()
        async with hall.db.read() as conn:
            behind = [row for row in await fights.waiting(conn) if row.behind]
        mute = [asked for asked in hall.discord.asked.values() if asked.channel in channels and asked.kind is None]
        hall.expect(status == 0 and not behind, f"SIGTERM ended with {status}, and {len(behind)} fights not shown")
        hall.expect(not await hall.steps_by(*mute), "SIGTERM cut off the answer to a committed step")
        hall.totals["SIGTERM"] += 1
        await hall.bot.start()


async def second_process(hall: Hall) -> None:
    rival = BotProcess(hall.discord, hall.bot.folder, **hall.bot.settings)
    rival.launch()
    status = await rival.exit_status()
    hall.expect(
        status == 1 and rival.log.startswith("Another process") and rival.log.count("\n") == 1,
        f"a second process: {rival.log}",
    )


async def two_shards(hall: Hall) -> None:
    """Two processes on one PostgreSQL. Each keeps its own deadlines, and half of the rate limit."""
    await hall.come_to_rest()
    await hall.bot.terminate()
    halves = [await hall.set_tables(40, shard=shard) for shard in (0, 1)]
    bots = [
        BotProcess(hall.discord, hall.bot.folder, **hall.bot.settings | {"SHARD_COUNT": "2", "SHARD_IDS": str(shard)})
        for shard in (0, 1)
    ]

    async def open_windows() -> None:
        asked = [
            await hall.discord.slash(channel, player(1), "attack", target=name(2))
            for half in halves
            for channel in half
        ]
        hall.expect(all([(await one.wait()).succeeded for one in asked]), "a shard did not answer")

    async def still_open() -> list[int]:
        return [sum([(await hall.record(channel)).fight.window is not None for channel in half]) for half in halves]

    try:
        for bot in bots:
            await bot.start()
        await open_windows()
        await bots[1].kill()
        await asyncio.sleep(WINDOW + 3)
        hall.expect(await still_open() == [0, 40], f"with shard 1 down, open windows by shard: {await still_open()}")
        await bots[1].start()
        await hall.come_to_rest()
        await open_windows()
        # Restarted, neither has a token left, so every edit counts against Discord's limit, and all at once.
        await asyncio.gather(*(bot.kill() for bot in bots))
        await asyncio.sleep(1)
        hall.discord.counts["busiest second"] = 0
        await asyncio.gather(*(bot.start() for bot in bots))
        await hall.come_to_rest()
        hall.totals["two shards: most calls in a second"] = hall.discord.counts["busiest second"]
        hall.expect(hall.discord.counts["busiest second"] <= 50, "two shards together went over the global limit")
    finally:
        for bot in bots:
            await bot.kill()
    await hall.bot.start()
