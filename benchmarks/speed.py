"""How quickly the real process answers, side by side with the floor. It exits non-zero if a target is missed.

python -m benchmarks.speed [answer] [peak] [growth] [size] [load]
"""

import asyncio
import gc
import random
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import floor
from benchmarks.seeding import SPEED, a_fight, fill_with_history, home, name, player, rival, seed
from benchmarks.stand_in.process import BotProcess, run_the_bot
from benchmarks.stand_in.server import StandIn, stand_in
from benchmarks.stand_in.world import Asked, Channel
from bot.fight.state import Fight
from rules.grid import square_name

SAMPLES, WARM_UP = 300, 30
AT_ONCE, BURSTS, BURST_SECONDS = 32, 4, 3
ENCOUNTERS, A_SECOND, SECONDS = 10_000, 100, 60


class Figure(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


class Attacker:
    """Plays one channel's fight: whoever has the turn attacks its rival."""

    def __init__(self, discord: StandIn, channel: Channel, fight: Fight | None) -> None:
        self._discord, self._channel, self._fight, self._blows = discord, channel, fight, 0

    async def send(self) -> Asked:
        turn, blow = divmod(self._blows, SPEED)
        self._blows += 1
        rounds, position = divmod(turn, len(self._fight.seats) if self._fight else 2)
        options = {"target": name(rival(position + 1))}
        if self._fight and self._fight.encounter.grid:
            # A step with every blow, so that each needs a path and a new picture.
            x, y = home(position + 1)
            options["to"] = square_name((x, y + (rounds * SPEED + blow + 1) % 2))
        return await self._discord.slash(self._channel, player(position + 1), "attack", **options)

    async def attack(self) -> float:
        asked = await (await self.send()).wait()
        assert asked.succeeded, asked.text
        return asked.took

    async def attack_and_let_it_finish(self) -> float:
        # Within a turn, the tracker is edited only for the first blow, or for a new picture.
        has_tracker = self._blows % SPEED in (0, SPEED - 1) or (self._fight and self._fight.encounter.grid)
        finished = self._channel.tracker_shown if has_tracker else self._channel.result_left
        finished.clear()
        took = await self.attack()
        if self._fight:
            await asyncio.wait_for(finished.wait(), 10)
        await asyncio.sleep(0.01)
        return took


class Running(NamedTuple):
    discord: StandIn
    bot: BotProcess
    attackers: list[Attacker]


@asynccontextmanager
async def running(states: Sequence[Fight | None], history: int = 0) -> AsyncIterator[Running]:
    """With no fights, the floor runs. The database is on the project's disk, since a temporary one may be memory."""
    with TemporaryDirectory(dir=Path.cwd(), prefix=".bench-") as folder:
        async with stand_in() as discord:
            bot = BotProcess(discord, Path(folder), run_the_bot if any(states) else floor.main)
            channels = await seed(discord, bot.url, states)
            await fill_with_history(bot.url, history)
            try:
                await bot.start(forked=False)
                # A pause in the stand-in would be counted as the bot's.
                gc.disable()
                yield Running(discord, bot, [Attacker(discord, *pair) for pair in zip(channels, states, strict=True)])
                assert "Traceback" not in bot.log, bot.log[-3000:]
            finally:
                gc.enable()
                await bot.kill()


async def compare(what: str, one: Attacker, other: Attacker, at_most: float) -> Figure:
    """Turn and turn about, so that whatever else the machine is doing falls on both alike."""
    pairs = [
        (await one.attack_and_let_it_finish(), await other.attack_and_let_it_finish()) for _ in range(WARM_UP + SAMPLES)
    ]
    first, second = (1000 * median(times[WARM_UP:]) for times in zip(*pairs, strict=True))
    return Figure(
        what,
        f"{first / second:.2f} times ({first:.1f} ms against {second:.1f})",
        f"at most {at_most}",
        first <= at_most * second,
    )


async def answer() -> list[Figure]:
    async with running([a_fight(10)]) as ours, running([None]) as bare:
        return [await compare("/attack, 10 fighters, against the floor", ours.attackers[0], bare.attackers[0], 2.5)]


async def _burst(run: Running) -> float:
    """Commands a second, counting the time that it takes to finish showing them."""
    began = time.monotonic()

    async def keep_at_it(attacker: Attacker) -> int:
        blows = 0
        while time.monotonic() < began + BURST_SECONDS:
            await attacker.attack()
            blows += 1
        return blows

    blows = sum(await asyncio.gather(*map(keep_at_it, run.attackers)))
    await run.discord.settle(0.3)
    return blows / (run.discord.last_call - began)


async def peak() -> list[Figure]:
    async with running([a_fight(10)] * AT_ONCE) as ours, running([None] * AT_ONCE) as bare:
        rates = [(await _burst(ours), await _burst(bare)) for _ in range(1 + BURSTS)]
    ours_, floors = (median(each[1:]) for each in zip(*rates, strict=True))
    measured = f"{ours_ / floors:.2f} times ({ours_:.0f} against {floors:.0f})"
    return [Figure("peak commands a second, against the floor", measured, "at least 0.35", ours_ >= 0.35 * floors)]


async def growth() -> list[Figure]:
    async with running([a_fight(10)] * 2) as run:
        for _ in range(2000):
            await run.attackers[0].attack()
        late = await compare("after 2,000 steps, against a new fight", run.attackers[0], run.attackers[1], 1.2)
    async with running([a_fight(10)], history=5000) as many, running([a_fight(10)], history=500) as few:
        return [late, await compare("5,000 stored campaigns, against 500", many.attackers[0], few.attackers[0], 1.2)]


async def size() -> list[Figure]:
    async with running([a_fight(60), a_fight(6), a_fight(60, with_map=True)]) as run:
        large, small, mapped = run.attackers
        return [
            await compare("60 fighters, against 6", large, small, 10),
            await compare("60 fighters on a 52 by 52 map, against no map", mapped, large, 3),
        ]


async def load() -> list[Figure]:
    """Each command goes to a fight that the process has not seen. Every other opens a window, which then runs out."""
    async with running([a_fight(10), a_fight(10, "ask-if-attacked")] * (ENCOUNTERS // 2)) as run:
        began, sent = time.monotonic(), []
        for n, attacker in enumerate(random.Random(1).sample(run.attackers, A_SECOND * SECONDS)):
            await asyncio.sleep(began + n / A_SECOND - time.monotonic())
            sent.append(await attacker.send())
        await run.discord.settle(2)
        megabytes, counts = run.bot.peak_megabytes(), run.discord.counts
    times = sorted(1000 * asked.took if asked.succeeded else float("inf") for asked in sent)
    slow = times[len(times) * 99 // 100]
    what = f"{ENCOUNTERS:,} fights, {A_SECOND} commands a second for {SECONDS} s"
    return [
        Figure(f"{what}: 99% within", f"{slow:.0f} ms (median {median(times):.0f})", "250 ms", slow <= 250),
        Figure(f"{what}: peak memory", f"{megabytes:.0f} MB", "under 200", megabytes < 200),
        Figure(
            f"{what}: global 429s",
            f"{counts['global 429']} (busiest second: {counts['busiest second']} calls)",
            "none",
            not counts["global 429"],
        ),
    ]


MEASURES: dict[str, Callable[[], Awaitable[list[Figure]]]] = {f.__name__: f for f in (answer, peak, growth, size, load)}


async def main(wanted: list[str]) -> int:
    figures = []
    for measure in wanted or MEASURES:
        print(f"Measuring {measure}…", flush=True)
        figures += await MEASURES[measure]()
    for what, measured, target, met in figures:
        print(f"{'ok    ' if met else 'MISSED'} {what}: {measured}; target: {target}")
    return 0 if all(figure.met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1:])))
