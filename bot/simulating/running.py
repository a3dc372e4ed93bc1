"""Runs a simulation in a worker process, with a time limit."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from bot.simulating.totals import Totals
from bot.simulating.worker import Simulation, play
from bot.workers import in_a_worker

_OVERRUN = 5
"""Extra seconds allowed for the last fight, since the worker checks the time limit only between fights."""


async def simulate(simulation: Simulation, progress: Callable[[list[Totals]], None]) -> list[Totals]:
    """Runs the simulation in a subprocess. Returns one `Totals` per variant, all zero if no fight finished in time."""
    totals = [Totals() for _ in simulation.ways]
    with suppress(TimeoutError):
        async with in_a_worker(play, simulation) as resume, asyncio.timeout(simulation.seconds + _OVERRUN):
            while so_far := await resume(None):
                progress(totals := so_far)
    return totals
