"""The bot's own tasks: work, which a shutdown waits for, and sleepers, which it does not."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ParamSpec, TypeVar

from discord.ext import tasks
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from bot.errors import in_one_line
from bot.fair_share import FairShare

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")
log = logging.getLogger(__name__)
_GIVE_WAY = 0.5
_FIRST_SLICE, _SLICE, _SLICE_IN_A_THREAD = 0.003, 0.0005, 0.05
"""Most work ends within its first slice. Later ones are short, since an answer needs the loop dozens of times."""
_THREADS = 3


def log_failure(what: str, error: BaseException) -> None:
    """Logs an error with its traceback, or in one line if it is only that the database or the disk is out of order."""
    if isinstance(error, OperationalError | InterfaceError | PoolTimeout | OSError) or (
        isinstance(error, DBAPIError) and error.connection_invalidated
    ):
        log.error("%s: %s", what, in_one_line(error))
    else:
        log.error("%s.", what, exc_info=error)


def _advance(work: Iterator[None], seconds: float) -> bool:
    """Runs the work for about that long, as far as a point where it yields. False once it has ended."""
    until = time.thread_time() + seconds
    return any(time.thread_time() > until for _ in work)


async def in_slices(work: Iterator[None]) -> None:
    """Runs the work to its end, and lets other tasks have the loop now and then, where it yields."""
    seconds = _FIRST_SLICE
    while _advance(work, seconds):
        await asyncio.sleep(0)
        seconds = _SLICE


async def map_in_slices(convert: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
    """As `map`, for a list that may be too long to go through without letting other tasks have the loop."""
    results: list[T] = []
    await in_slices(results.append(convert(item)) for item in items)  # type: ignore[func-returns-value]
    return results


class Background:
    """Starts the bot's tasks and keeps track of them, so that a shutdown can finish or cancel each."""

    def __init__(self) -> None:
        self._work: set[asyncio.Task[Any]] = set()
        self._sleepers: set[asyncio.Task[None]] = set()
        self.closing = False
        self._urgent = 0
        self._lull = asyncio.Event()
        self._one_by_one = asyncio.Lock()
        self.threads = FairShare(_THREADS)
        """For a fight's rules and pictures, in pieces that are each soon done."""

    async def work_out(
        self, server: int, is_heavy: bool, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Does the work at once, or in a thread if it `is_heavy`. It must not touch the event loop."""
        return await self.threads.run(server, work, *args, **kwargs) if is_heavy else work(*args, **kwargs)

    async def work_through(self, server: int, is_heavy: bool, work: Iterator[None]) -> None:
        """As `work_out`, for long work that yields now and then. Others are served in between."""
        if not is_heavy:
            await in_slices(work)
        while is_heavy and await self.threads.run(server, _advance, work, _SLICE_IN_A_THREAD):
            pass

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
            log_failure("Background work failed", error)

    def later(self, seconds: float, then: Callable[[], object]) -> asyncio.Task[None]:
        """Calls `then` after that many seconds, unless the bot is closing by then.

        The timer is discord.py's, which simcord runs on its own clock alone. It would wait a short `asyncio.sleep` out
        in real time, and the practice table would be busy meanwhile.
        """

        # A closure over the timer would be a cycle, and those pile up until a full collection holds the event loop.
        async def tick(timer: tasks.Loop[Any]) -> None:
            if timer.current_loop:
                timer.stop()
                if not self.closing:
                    then()

        timer = tasks.loop(seconds=max(0, seconds))(tick)
        task = timer.start(timer)
        self._sleepers.add(task)
        task.add_done_callback(self._forget_sleeper)
        return task

    def _forget_sleeper(self, task: asyncio.Task[None]) -> None:
        self._sleepers.discard(task)
        # A cancelled task keeps its error until asked for it, and the traceback leads back to the task: a cycle too.
        with suppress(asyncio.CancelledError):
            task.exception()

    async def finish(self, patience: float) -> None:
        """Stops the timers, and waits that many seconds at most for the running work to end."""
        self.closing = True
        loop = asyncio.get_running_loop()
        give_up = loop.time() + patience
        while (busy := self._work - {asyncio.current_task()}) and loop.time() < give_up:
            await asyncio.wait(busy, timeout=give_up - loop.time())

    async def drain(self, patience: float) -> None:
        """As `finish`, and then cancels all that is left.

        What is cut off here is safe: a step is committed or it is not, and what was not shown will be.
        """
        await self.finish(patience)
        if left := (self._work | self._sleepers) - {asyncio.current_task()}:
            for task in left:
                task.cancel()
            await asyncio.wait(left, timeout=1)
