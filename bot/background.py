"""Background tasks, timers and threads, and running long work without blocking the event loop."""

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
_MAX_WAIT_FOR_ANSWERS = 0.5
# Seconds of work between pauses. Later slices are short, since one reply needs the event loop dozens of times.
_FIRST_SLICE, _SLICE, _SLICE_IN_A_THREAD = 0.003, 0.0005, 0.05
_THREADS = 3


def log_failure(what: str, error: BaseException) -> None:
    """Logs an error with its traceback, or in one line if it is only a database or disk outage."""
    if isinstance(error, OperationalError | InterfaceError | PoolTimeout | OSError) or (
        isinstance(error, DBAPIError) and error.connection_invalidated
    ):
        log.error("%s: %s", what, in_one_line(error))
    else:
        log.error("%s.", what, exc_info=error)


def _run_slice(work: Iterator[None], seconds: float) -> bool:
    """Advances the generator for about `seconds` of CPU time. Returns False if it has finished."""
    until = time.thread_time() + seconds
    return any(time.thread_time() > until for _ in work)


async def in_slices(work: Iterator[None]) -> None:
    """Runs the generator to its end in short time slices, letting other tasks run between them."""
    seconds = _FIRST_SLICE
    while _run_slice(work, seconds):
        await asyncio.sleep(0)
        seconds = _SLICE


async def map_in_slices(convert: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
    """Returns `list(map(convert, items))`, pausing now and then so that a long list does not block other tasks."""
    results: list[T] = []
    await in_slices(results.append(convert(item)) for item in items)  # type: ignore[func-returns-value]
    return results


class Background:
    """Starts and tracks the bot's tasks and timers. A shutdown waits for the tasks and cancels the timers."""

    def __init__(self) -> None:
        self._work: set[asyncio.Task[Any]] = set()
        self._timers: set[asyncio.Task[None]] = set()
        self.closing = False
        self._pending_answers = 0
        self._all_answered = asyncio.Event()
        self._waiter_lock = asyncio.Lock()
        self.threads = FairShare(_THREADS)
        """Threads for short jobs, such as applying a fight's rules or drawing its map."""

    async def work_out(
        self, server: int, is_heavy: bool, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Calls `work` directly, or in a thread if `is_heavy`. `work` must not use the event loop."""
        return await self.threads.run(server, work, *args, **kwargs) if is_heavy else work(*args, **kwargs)

    async def work_in_slices(self, server: int, is_heavy: bool, work: Iterator[None]) -> None:
        """Runs the generator `work` in time slices, in a thread if `is_heavy`. Other work runs between the slices."""
        if not is_heavy:
            await in_slices(work)
        while is_heavy and await self.threads.run(server, _run_slice, work, _SLICE_IN_A_THREAD):
            pass

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Runs the coroutine in a new task, and logs any exception that it raises."""
        task = asyncio.create_task(work)
        self._work.add(task)
        task.add_done_callback(self._finished)
        return task

    @contextmanager
    def while_answering(self) -> Iterator[None]:
        """Marks that a user is waiting for an answer during the block. This holds up `wait_for_pending_answers`."""
        self._pending_answers += 1
        self._all_answered.clear()
        try:
            yield
        finally:
            self._pending_answers -= 1
            if not self._pending_answers:
                self._all_answered.set()

    async def wait_for_pending_answers(self) -> None:
        """Waits until no user is waiting for an answer, for half a second at most. Call it before less urgent work."""
        deadline = asyncio.get_running_loop().time() + _MAX_WAIT_FOR_ANSWERS
        async with self._waiter_lock:
            with suppress(TimeoutError):
                if self._pending_answers:
                    async with asyncio.timeout_at(deadline):
                        await self._all_answered.wait()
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
        """Calls `then` after `seconds`, unless the bot is shutting down by then.

        It uses discord.py's timer, which simcord runs only on its simulated clock. simcord would wait for a short
        `asyncio.sleep` in real time, and `mano demo` would not respond meanwhile.
        """

        # A closure over `timer` would be a reference cycle. Cycles pile up until a full GC pass blocks the event loop.
        async def tick(timer: tasks.Loop[Any]) -> None:
            if timer.current_loop:
                timer.stop()
                if not self.closing:
                    then()

        timer = tasks.loop(seconds=max(0, seconds))(tick)
        task = timer.start(timer)
        self._timers.add(task)
        task.add_done_callback(self._forget_timer)
        return task

    def _forget_timer(self, task: asyncio.Task[None]) -> None:
        self._timers.discard(task)
        # A cancelled task holds its exception, whose traceback refers to the task. Fetching it breaks that cycle.
        with suppress(asyncio.CancelledError):
            task.exception()

    async def finish(self, seconds: float) -> None:
        """Stops timers from firing, and waits up to `seconds` for the running tasks to end."""
        self.closing = True
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while (busy := self._work - {asyncio.current_task()}) and loop.time() < deadline:
            await asyncio.wait(busy, timeout=deadline - loop.time())

    async def drain(self, seconds: float) -> None:
        """Calls `finish`, then cancels all remaining tasks and timers.

        Cancelling is safe: a step commits in full or not at all, and unposted messages are posted after a restart.
        """
        await self.finish(seconds)
        if left := (self._work | self._timers) - {asyncio.current_task()}:
            for task in left:
                task.cancel()
            await asyncio.wait(left, timeout=1)
