"""Running a simulation in a worker, and stopping it at its time limit."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from bot.simulating.totals import Totals
from bot.simulating.worker import Simulation, play
from bot.workers import in_a_worker

_OVERRUN = 5
"""The worker stops by itself between fights. This is how long one last fight may take."""


async def simulate(simulation: Simulation, progress: Callable[[list[Totals]], None]) -> list[Totals]:
    """Runs the simulation in a worker. Returns what was played of each way in time, which may be nothing."""
    totals = [Totals() for _ in simulation.ways]
    with suppress(TimeoutError):
        async with in_a_worker(play, simulation) as resume, asyncio.timeout(simulation.seconds + _OVERRUN):
            while so_far := await resume(None):
                progress(totals := so_far)
    return totals
