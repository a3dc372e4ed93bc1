"""How a quiet server fares while another asks for the heaviest things that it may.

python -m benchmarks.neighbours [WORD ...] runs only the burdens whose names have one of the words.
"""

import asyncio
import sys
import time
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from benchmarks.burdens import BURDENS
from benchmarks.measuring import Figure, Running, answer_times, failed_commands, percentile, report, running
from benchmarks.watching import longest_hold, run_watched
from tests.support.seeding import a_fight
from tests.support.stand_in.world import Asked

A_SECOND, TABLES = 20, 100
WITHIN, LONGEST_HOLD = 250, 100


async def attack_meanwhile(run: Running, busy: asyncio.Future[Any]) -> list[Asked]:
    """Sends attacks at a fixed rate, answered or not, until `busy` is done."""
    began, sent = time.monotonic(), []
    for n, attacker in enumerate(cycle(run.attackers)):
        await asyncio.sleep(began + n / A_SECOND - time.monotonic())
        if busy.done():
            break
        sent.append(await attacker.send())
    return sent


async def _beside(name: str) -> list[Figure]:
    """Times a quiet server's attacks while the burden runs."""
    async with running([a_fight(10)] * TABLES, main=run_watched) as run:
        await run.attackers[0].attack()
        burden = await BURDENS[name](run)
        began, heavy = time.monotonic(), asyncio.ensure_future(burden())
        sent = await attack_meanwhile(run, heavy)
        await heavy
        lasted = time.monotonic() - began
        times = await answer_times(sent)
        slow, hold = percentile(times, 99), 1000 * longest_hold(run.bot, began)
        megabytes = run.bot.peak_megabytes()
    measured = (
        f"99% of {len(times)} within {slow:.0f} ms; longest hold {hold:.0f} ms; {lasted:.0f} s, {megabytes:.0f} MB"
    )
    what, in_time = f"beside {name}", slow <= WITHIN and hold <= LONGEST_HOLD
    return [
        Figure(what, measured, f"{WITHIN} ms; {LONGEST_HOLD} ms", in_time, is_a_time=True),
        failed_commands(what, times),
    ]


async def neighbours(words: Sequence[str] = ("",)) -> list[Figure]:
    return [figure for name in BURDENS if any(word in name for word in words) for figure in await _beside(name)]


if __name__ == "__main__":
    sys.exit(report(asyncio.run(neighbours(sys.argv[1:] or [""]))))
