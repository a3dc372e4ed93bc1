"""Postpones tracker edits, to save an API call, stay under Discord's rate limit, or limit memory use."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background
from bot.delivery.transport.rate_limit import RateLimiter

log = logging.getLogger(__name__)

TRACKER_LAG = 30
"""A postponed tracker edit is made after this many seconds without a step."""
_SHORTEST_SLEEP = 6

AT_ONCE = 64
AT_ONCE_FOR_A_SERVER = 16


class LaggingTrackers:
    """Timers for postponed tracker edits. Calls `catch_up(fight id)` as each is due, if the rate limit has room."""

    def __init__(
        self, background: Background, limiter: RateLimiter, catch_up: Callable[[int], Awaitable[None]]
    ) -> None:
        self._background, self._limiter, self._catch_up = background, limiter, catch_up
        self._due: dict[int, float] = {}
        """When each fight's edit is due, earliest first."""
        self._is_waiting = False

    def note(self, encounter_id: int, *, is_lagging: bool) -> None:
        """Restarts the fight's timer if its tracker is still out of date, and otherwise cancels the timer."""
        self._due.pop(encounter_id, None)
        if is_lagging:
            self._due[encounter_id] = clock.now() + TRACKER_LAG
            if not self._is_waiting:
                self._wait()

    def _wait(self) -> None:
        self._is_waiting = bool(self._due)
        if self._due:
            seconds = max(_SHORTEST_SLEEP, next(iter(self._due.values())) - clock.now())
            self._background.later(seconds, lambda: self._background.spawn(self._work()))

    async def _work(self) -> None:
        try:
            while self._due and self._limiter.has_room and not self._background.closing:
                encounter_id, due = next(iter(self._due.items()))
                if due > clock.now() + 1:
                    break
                del self._due[encounter_id]
                await self._background.wait_for_pending_answers()
                await self._catch_up(encounter_id)
        except (SQLAlchemyError, OSError) as error:
            log.warning("A tracker has to wait for its fight's next step: %s", error)
        finally:
            self._wait()


class RefreshLimit:
    """Limits how many fights refresh their messages at once, overall and per server. The rest wait in order."""

    def __init__(self) -> None:
        self._all = asyncio.Semaphore(AT_ONCE)
        self._by_server: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()

    def _of(self, server: int) -> asyncio.Semaphore:
        return self._by_server.setdefault(server, asyncio.Semaphore(AT_ONCE_FOR_A_SERVER))

    def is_reached(self, server: int) -> bool:
        """Returns whether a refresh on that server would have to wait."""
        return self._all.locked() or self._of(server).locked()

    @asynccontextmanager
    async def slot(self, server: int) -> AsyncIterator[None]:
        """Waits until the fight may refresh. It counts against the limit until the `async with` block ends."""
        async with self._of(server), self._all:
            yield
