"""The bot's own tasks: work, which a shutdown waits for, and sleepers, which it does not."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from discord.ext import tasks

T = TypeVar("T")
log = logging.getLogger(__name__)
_GIVE_WAY = 0.5
_SLICE = 0.003


async def in_slices(work: Iterator[None]) -> None:
    """Runs the work to its end, and lets other tasks have the loop every few milliseconds, where it yields."""
    began = time.thread_time()
    for _ in work:
        if time.thread_time() - began > _SLICE:
            await asyncio.sleep(0)
            began = time.thread_time()


class Background:
    """Starts the bot's tasks and keeps track of them, so that a shutdown can finish or cancel each."""

    def __init__(self) -> None:
        self._work: set[asyncio.Task[Any]] = set()
        self._sleepers: set[asyncio.Task[None]] = set()
        self.closing = False
        self._urgent = 0
        self._lull = asyncio.Event()
        self._one_by_one = asyncio.Lock()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Runs work in a task of its own. If it fails, that is logged."""
        task = asyncio.create_task(work)
        self._work.add(task)
        task.add_done_callback(self._finished)
        return task

    @contextmanager
    def while_answering(self) -> Iterator[None]:
        """Marks the block as time in which somebody is waiting for an answer."""
        self._urgent += 1
        self._lull.clear()
        try:
            yield
        finally:
            self._urgent -= 1
            if not self._urgent:
                self._lull.set()

    async def wait_for_a_lull(self) -> None:
        """Waits until nobody is waiting for an answer, or for half a second at most."""
        patience = asyncio.get_running_loop().time() + _GIVE_WAY
        async with self._one_by_one:
            with suppress(TimeoutError):
                if self._urgent:
                    async with asyncio.timeout_at(patience):
                        await self._lull.wait()
            await asyncio.sleep(0)

    def track_this_task(self) -> None:
        """Makes a shutdown wait for the task that calls this."""
        if task := asyncio.current_task():
            self._work.add(task)
            task.add_done_callback(self._work.discard)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._work.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed.", exc_info=error)

    def later(self, seconds: float, then: Callable[[], object]) -> asyncio.Task[None]:
        """Calls `then` after that many seconds, unless the bot is closing by then.

        The timer is discord.py's, which simcord runs on its own clock alone. It would wait a short `asyncio.sleep` out
        in real time, and the practice table would be busy meanwhile.
        """

        @tasks.loop(seconds=max(0, seconds))
        async def timer() -> None:
            if timer.current_loop:
                timer.stop()
                if not self.closing:
                    then()

        task = timer.start()
        self._sleepers.add(task)
        task.add_done_callback(self._sleepers.discard)
        return task

    async def drain(self, patience: float) -> None:
        """Gives running work `patience` seconds to finish, and then cancels all that is left.

        What is cut off here is safe: a step is committed or it is not, and what was not shown will be.
        """
        self.closing = True
        loop = asyncio.get_running_loop()
        give_up = loop.time() + patience
        while (busy := self._work - {asyncio.current_task()}) and loop.time() < give_up:
            await asyncio.wait(busy, timeout=give_up - loop.time())
        if left := (self._work | self._sleepers) - {asyncio.current_task()}:
            for task in left:
                task.cancel()
            await asyncio.wait(left, timeout=1)
