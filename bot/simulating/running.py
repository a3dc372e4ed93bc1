"""Runs a simulation or a review in a worker process, with a time limit."""

import asyncio
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import TypeVar

from bot.simulating import reviewing
from bot.simulating.reviewing import Findings, Question
from bot.simulating.totals import Totals
from bot.simulating.worker import Simulation, play
from bot.workers import in_a_worker

Job = TypeVar("Job")
T = TypeVar("T")
_OVERRUN, _OVERRUN_OF_A_REVIEW = 5, 1.5
"""Extra seconds allowed for the last fight, since the worker checks the time limit only between fights."""


async def simulate(simulation: Simulation, progress: Callable[[list[Totals]], None]) -> list[Totals]:
    """Runs the simulation. Returns one `Totals` per variant, all zero if no fight finished in time."""
    totals = await _latest(play, simulation, simulation.seconds + _OVERRUN, progress)
    return totals or [Totals() for _ in simulation.ways]


async def review(question: Question, progress: Callable[[Findings], None]) -> Findings:
    """Returns what the simulator found out in the time allowed."""
    return await _latest(reviewing.answer, question, question.seconds + _OVERRUN_OF_A_REVIEW, progress) or Findings([])


async def _latest(
    work: Callable[[Job], Generator[T, None, None]], job: Job, seconds: float, progress: Callable[[T], None]
) -> T | None:
    """Returns the last thing that `work(job)` yields in a subprocess, before it ends or the time is up."""
    latest = None
    with suppress(TimeoutError):
        async with in_a_worker(work, job) as resume, asyncio.timeout(seconds):
            while so_far := await resume(None):
                progress(latest := so_far)
    return latest
