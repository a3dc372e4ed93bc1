"""Trials in which two things happen at the same moment."""

import asyncio
import time

from benchmarks.crash.hall import Hall
from bot.store import fight_log
from rules.events import Rolled
from tests.support.seeding import GM, name, player
from tests.support.stand_in.payloads import Json
from tests.support.stand_in.world import Asked, Channel

TRIES = 12


async def open_a_window(hall: Hall, channel: Channel) -> Json:
    window = (await hall.do(channel, player(1), "attack", target=name(2))).reply
    assert window is not None
    return dict(window)


async def _one_of(hall: Hall, what: str, *asked: Asked) -> None:
    outcomes = [(await one.wait()).succeeded for one in asked]
    hall.expect(sum(outcomes) == 1 == await hall.steps_by(*asked), f"{what}: {[one.text[:60] for one in asked]}")
    hall.totals["races"] += 1


async def two_clicks(hall: Hall) -> None:
    for channel in await hall.set_tables(TRIES):
        window = await open_a_window(hall, channel)
        labels = "Strike", hall.chance.choice(("Strike", "Pass"))
        await _one_of(
            hall, "two clicks", *[await hall.discord.click(channel, player(2), window, label) for label in labels]
        )


async def against_the_deadline(hall: Hall) -> None:
    """A click, or an undo, within a few milliseconds either side of the timer."""

    async def race(channel: Channel, undoing: bool) -> None:
        window = await open_a_window(hall, channel)
        deadline = (await hall.record(channel)).fight.deadline or 0
        await asyncio.sleep(deadline - time.time() + hall.chance.uniform(-0.015, 0.015))
        send = hall.discord
        asked = await (
            send.slash(channel, GM, "gm undo") if undoing else send.click(channel, player(2), window, "Strike")
        )
        await asked.wait()
        await asyncio.sleep(0.5)
        record = await hall.record(channel)
        async with hall.db.read() as conn:
            rolls = sum(
                isinstance(x, Rolled) for _, entries in await fight_log.entries(conn, record.id) for x in entries
            )
        e = record.fight.encounter
        expected = (
            (e[1].used == 0 and rolls <= 1) if undoing else (e[2].used, rolls) == (asked.succeeded, 1 + asked.succeeded)
        )
        hall.expect(
            expected and e.exchange is None, f"{'undo' if undoing else 'a click'} at the deadline: {rolls} rolls"
        )
        hall.totals["races"] += 1
        hall.totals["races that the timer won"] += rolls == 1

    races = []
    for n, channel in enumerate(await hall.set_tables(2 * TRIES)):
        races.append(asyncio.create_task(race(channel, undoing=n % 2 == 1)))
        await asyncio.sleep(0.06)
    await asyncio.gather(*races)


async def two_new_encounters(hall: Hall) -> None:
    for channel in await hall.set_tables(TRIES, empty=True):
        await _one_of(
            hall, "two /encounter new", *[await hall.discord.slash(channel, GM, "encounter new") for _ in range(2)]
        )


async def one_character_in_two_channels(hall: Hall) -> None:
    channels = await hall.set_tables(2)
    for n in range(TRIES):
        made = await hall.do(channels[0], player(100 + n), "character create", name=f"Rover {n}")
        del hall.discord.asked[made.payload["token"]]
        await _one_of(
            hall,
            "two joins",
            *[await hall.discord.slash(channel, player(100 + n), "encounter join") for channel in channels],
        )


async def delivered_twice(hall: Hall) -> None:
    """Delivers one interaction twice at once, and then again after a restart."""
    (channel,) = await hall.set_tables(1)
    asked = await hall.discord.slash(channel, GM, "gm damage", character=name(2), damage=1)
    await hall.discord.deliver(asked)
    await hall.come_to_rest()
    await hall.bot.kill()
    await hall.bot.start()
    await hall.discord.deliver(asked)
    await hall.discord.settle()
    hall.expect((await hall.record(channel)).fight.encounter[2].damage == 1, "one interaction was applied twice")
    hall.totals["races"] += 2
