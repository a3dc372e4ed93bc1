"""Trials that stop the process, with SIGKILL and with SIGTERM."""

import asyncio

from benchmarks.crash import activity
from benchmarks.crash.hall import Hall
from benchmarks.crash.tables import EASY, HARD, HEROES, MIXED, PAIR, WINDOW
from benchmarks.crash.verdict import Check
from bot.store import fight_log, fights
from rules.events import Declared
from tests.support.seeding import name, player
from tests.support.stand_in.world import Channel

TABLES = 16
_LONGEST_WAIT_FOR_AN_ANSWER = 5


async def kill_again_and_again(hall: Hall, kills: int) -> None:
    # From here on it may: each process counts its own calls, and one second can hold those of several.
    hall.expect(not hall.discord.counts["global 429"], "the bot went over Discord's global limit")
    async with hall.playing(await hall.set_tables(TABLES, MIXED), pause=0.05) as moves:
        await hall.kill()
        for n in range(1, kills + 1):
            # One life in ten ends while it is still starting.
            if n % 10 == 0:
                hall.bot.launch()
            else:
                await hall.bot.start()
            # On a busy machine no life would be long enough for an answer, so every other one waits for its first.
            if n % 2:
                await hall.plays_on(moves, 1, _LONGEST_WAIT_FOR_AN_ANSWER)
            await asyncio.sleep(hall.chance.uniform(0, 0.4))
            await hall.kill()
            hall.totals["kill -9"] += 1
            if n % 100 == 0:
                print(f"  {n} kills", flush=True)
    activity.check_between_kills(hall, moves, kills)
    await hall.bot.start()


def _is_automatic(record: fights.FightRecord) -> bool:
    return record.fight.order is not None or not record.fight.decider


async def in_automatic_play(hall: Hall) -> None:
    """Kills the bot during autoplay at each level, and during a standing order. Each must resume by itself."""
    tables = EASY, HARD, PAIR
    channels = await hall.set_tables(len(tables), tables)

    async def foes_have_acted(channel: Channel, after: int) -> bool:
        async with hall.db.read() as conn:
            log = await fight_log.entries(conn, (await hall.record(channel)).id, after + 1)
        return any(isinstance(x, Declared) and x.fighter not in HEROES for _, entries in log for x in entries)

    async def all_went_on() -> bool:
        return all([await foes_have_acted(channel, record.seq) for channel, record in cut_off])

    async def all_are_under_way() -> bool:
        """Everything has been posted, so a new process has only the stored deadline to resume from."""
        records = [await hall.record(channel) for channel in channels]
        return all(_is_automatic(record) and record.shown == record.seq for record in records)

    await asyncio.gather(*(hall.do(channel, player(1), "done") for channel in channels))
    await hall.players.group_order(channels[tables.index(PAIR)])
    await hall.until(all_are_under_way, 2 * WINDOW)
    await hall.kill()
    cut_off = [(channel, await hall.record(channel)) for channel in channels]
    await hall.bot.start()
    was_the_bots = all(_is_automatic(record) for _, record in cut_off)
    hall.expect(was_the_bots, "the kill did not fall in automatic play", Check.AUTOPLAY)
    if was_the_bots:
        hall.expect(await hall.until(all_went_on), "automatic play did not go on after a kill", Check.AUTOPLAY)


async def terminate_in_mid_play(hall: Hall) -> None:
    channels = await hall.set_tables(TABLES, MIXED)
    for _ in range(3):
        await hall.come_to_rest()
        async with hall.playing(channels, pause=0.3):
            await asyncio.sleep(hall.chance.uniform(0.5, 1))
            status = await hall.bot.terminate()
        async with hall.db.read() as conn:
            behind = [row for row in await fights.pending(conn) if row.behind]
        mute = [asked for asked in hall.discord.asked.values() if asked.channel in channels and asked.kind is None]
        hall.expect(status == 0 and not behind, f"SIGTERM ended with {status}, and {len(behind)} fights not shown")
        hall.expect(not await hall.steps_by(*mute), "SIGTERM cut off the answer to a committed step")
        hall.totals["SIGTERM"] += 1
        await hall.bot.start()


async def second_process(hall: Hall) -> None:
    rival = hall.another_process()
    rival.launch()
    status = await rival.exit_status()
    hall.expect(
        status == 1 and rival.log.startswith("Another process") and rival.log.count("\n") == 1,
        f"a second process was not refused in one line: {rival.log}",
    )
    if status is None:
        # It has taken over the gateway.
        await hall.kill(rival, hall.bot)
        await hall.bot.start()


async def two_shards(hall: Hall) -> None:
    """Two processes on one PostgreSQL. Each keeps its own deadlines, and half of the rate limit."""
    await hall.come_to_rest()
    await hall.bot.terminate()
    halves = [await hall.set_tables(40, shard=shard) for shard in (0, 1)]
    bots = [hall.another_process(SHARD_COUNT="2", SHARD_IDS=str(shard)) for shard in (0, 1)]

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
        await hall.kill(bots[1])
        await asyncio.sleep(WINDOW + 3)
        hall.expect(await still_open() == [0, 40], f"with shard 1 down, open windows by shard: {await still_open()}")
        await bots[1].start()
        await hall.come_to_rest()
        await open_windows()
        # Restarted, neither has a token left, so every edit counts against Discord's limit, and all at once.
        await hall.kill(*bots)
        await asyncio.sleep(1)
        hall.discord.counts["busiest second"] = 0
        await asyncio.gather(*(bot.start() for bot in bots))
        await hall.come_to_rest()
        hall.totals["two shards: most calls in a second"] = hall.discord.counts["busiest second"]
        hall.expect(hall.discord.counts["busiest second"] <= 50, "two shards together went over the global limit")
    finally:
        await hall.kill(*bots)
    await hall.bot.start()
