"""How quickly the real process answers, side by side with a minimal bot (the floor).

It exits non-zero if a target for a ratio, memory, lost data, 429s or failed commands is missed. Absolute times vary by
machine, so they are printed as `info` and do not decide.
"""

import argparse
import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median

from benchmarks.club import review, threads
from benchmarks.long_campaign import long_campaign
from benchmarks.measuring import Attacker, Figure, Running, answer_times, failed_commands, percentile, report, running
from benchmarks.neighbours import neighbours
from bot.fight.state import Fight
from rules.tactics.auto_actions import ReactionMode
from tests.support.seeding import a_fight, with_autoplayed_foes

SAMPLES, WARM_UP = 300, 30
AT_ONCE, BURSTS, BURST_SECONDS = 32, 4, 3
ENCOUNTERS, A_SECOND, SECONDS = 10_000, 100, 60


flat_out = partial(running, route_limits=False)


async def compare(what: str, one: Attacker, other: Attacker, at_most: float) -> Figure:
    """Alternates between the two, so that other load on the machine slows both alike."""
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
    async with flat_out([a_fight(10)]) as ours, flat_out([None]) as bare:
        return [await compare("/attack, 10 fighters, against the floor", ours.attackers[0], bare.attackers[0], 2)]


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
    async with flat_out([a_fight(10)] * AT_ONCE) as ours, flat_out([None] * AT_ONCE) as bare:
        rates = [(await _burst(ours), await _burst(bare)) for _ in range(1 + BURSTS)]
    ours_, floors = (median(each[1:]) for each in zip(*rates, strict=True))
    measured = f"{ours_ / floors:.2f} times ({ours_:.0f} against {floors:.0f})"
    return [Figure("peak commands a second, against the floor", measured, "at least 0.35", ours_ >= 0.35 * floors)]


async def growth() -> list[Figure]:
    async with flat_out([a_fight(10)] * 2) as run:
        for _ in range(2000):
            await run.attackers[0].attack()
        late = await compare("after 2,000 steps, against a new fight", run.attackers[0], run.attackers[1], 1.2)
    async with flat_out([a_fight(10)], history=5000) as many, flat_out([a_fight(10)], history=500) as few:
        return [late, await compare("5,000 stored campaigns, against 500", many.attackers[0], few.attackers[0], 1.2)]


async def size() -> list[Figure]:
    async with flat_out([a_fight(60), a_fight(6), a_fight(60, map_side=52)]) as run:
        large, small, mapped = run.attackers
        return [
            await compare("60 fighters, against 6", large, small, 10),
            await compare("60 fighters on a 52 by 52 map, against no map", mapped, large, 3),
        ]


async def maps() -> list[Figure]:
    """The process's CPU in all its threads, until the last call that an attack leads to has been answered."""
    figures = []
    for fighters, side in ((10, 20), (60, 52)):
        async with flat_out([a_fight(fighters, map_side=side), a_fight(fighters)]) as run:
            spent = [0.0, 0.0]
            for n in range(WARM_UP + SAMPLES):
                for which, attacker in enumerate(run.attackers):
                    before = run.bot.cpu_seconds()
                    await attacker.attack_and_let_it_finish()
                    await run.discord.settle(0.02)
                    spent[which] += (run.bot.cpu_seconds() - before) * (n >= WARM_UP)
        mapped, plain = (1000 * seconds / SAMPLES for seconds in spent)
        what = f"CPU for an attack of {fighters} fighters on {side} by {side}, picture included, against no map"
        measured = f"{mapped / plain:.2f} times ({mapped:.1f} ms against {plain:.1f})"
        figures.append(Figure(what, measured, "at most 2", mapped <= 2 * plain))
    return figures


def _five_kinds(mode: ReactionMode) -> list[Fight]:
    return [a_fight(10, mode)] * 3 + [a_fight(10, mode, map_side=20), with_autoplayed_foes(a_fight(10, mode))]


async def load() -> list[Figure]:
    """Each command goes to a fight that the process has not seen. Every other opens a window, which then runs out.

    A fifth are on maps. In another fifth the foes are autoplayed: they answer the attack, and then have a turn.
    """
    async with running((_five_kinds("pass") + _five_kinds("ask-if-attacked")) * (ENCOUNTERS // 10)) as run:
        began, sent = time.monotonic(), []
        for n, attacker in enumerate(random.Random(1).sample(run.attackers, A_SECOND * SECONDS)):
            await asyncio.sleep(began + n / A_SECOND - time.monotonic())
            sent.append(await attacker.send())
        await asyncio.sleep(5)
        times = await answer_times(sent)
        megabytes, counts = run.bot.peak_megabytes(), run.discord.counts
    slow = percentile(times, 99)
    what = f"{ENCOUNTERS:,} fights, {A_SECOND} commands a second for {SECONDS} s"
    return [
        Figure(
            f"{what}: 99% within", f"{slow:.0f} ms (median {median(times):.0f})", "250 ms", slow <= 250, is_a_time=True
        ),
        failed_commands(what, times),
        Figure(f"{what}: peak memory", f"{megabytes:.0f} MB", "under 200", megabytes < 200),
        Figure(
            f"{what}: global 429s",
            f"{counts['global 429']} (busiest second: {counts['busiest second']} calls)",
            "none",
            not counts["global 429"],
        ),
    ]


MEASURES: dict[str, Callable[[], Awaitable[list[Figure]]]] = {
    f.__name__: f for f in (answer, peak, growth, size, maps, load, neighbours, threads, review, long_campaign)
}


async def main(wanted: list[str]) -> int:
    status = 0
    for measure in wanted:
        print(f"Measuring {measure}…", flush=True)
        status |= report(await MEASURES[measure]())
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("measure", nargs="*", choices=["all", *MEASURES], default="all")
    named = parser.parse_args().measure
    sys.exit(asyncio.run(main(list(MEASURES) if "all" in named else named)))
