"""Keeps channel calls under Discord's global rate limit, which discord.py only discovers by exceeding it."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum
from weakref import WeakValueDictionary

PER_SECOND = 45
"""Calls per second. Discord allows 50, and the other 5 are left for discord.py's own retries."""
_AT_ONCE_FOR_A_SERVER = 4
"""The most calls of one urgency that a server may have under way, so that it cannot crowd out other servers."""
_SHORTEST_SLEEP = 0.02


class Urgency(IntEnum):
    """The priority of a call to Discord. When calls have to wait, the one with the lowest number goes first."""

    WINDOW_OR_PING = 0
    RESULT = 1
    TRACKER = 2
    DELETE = 3


class RateLimiter:
    """Limits calls per second, most urgent first. `share` is this process's fraction of the limit.

    A call holds its slot until a second after it *ends*, so network delays cannot make calls arrive in a burst.
    """

    def __init__(self, share: float = 1) -> None:
        self._slots = max(1, int(PER_SECOND * share))
        self._running = 0
        self._by_server: WeakValueDictionary[tuple[int, Urgency], asyncio.Semaphore] = WeakValueDictionary()
        self._ended: deque[float] = deque()
        self._queued: Counter[Urgency] = Counter()
        self._dequeued: Counter[Urgency] = Counter()
        self._is_closed = False

    def close(self) -> None:
        """Refuses all new calls, so that a shutdown does not interrupt a call before its response is recorded."""
        self._is_closed = True

    def check_open(self) -> None:
        """Raises `ConnectionAbortedError` if `close` has been called."""
        if self._is_closed:
            raise ConnectionAbortedError("the bot is stopping")

    def _waiting(self, more_urgent_than: int) -> int:
        return sum(self._queued[each] - self._dequeued[each] for each in Urgency if each < more_urgent_than)

    @property
    def backlog(self) -> int:
        """How many calls are waiting. Deletes are not counted: they block nothing and take little memory."""
        return self._waiting(Urgency.DELETE)

    @property
    def has_room(self) -> bool:
        """Whether a new call could start without waiting."""
        return self._free() > self._waiting(len(Urgency))

    def _free(self) -> int:
        now = asyncio.get_running_loop().time()
        while self._ended and self._ended[0] <= now - 1:
            self._ended.popleft()
        return self._slots - self._running - len(self._ended)

    def charge(self, calls: int) -> None:
        """Counts calls that discord.py has just made without going through this limiter."""
        self._ended.extend([asyncio.get_running_loop().time()] * calls)

    @asynccontextmanager
    async def spend(self, urgency: Urgency, server: int = 0) -> AsyncIterator[None]:
        """Waits for a free slot. The `async with` block then makes one call."""
        async with self._by_server.setdefault((server, urgency), asyncio.Semaphore(_AT_ONCE_FOR_A_SERVER)):
            if self._free() <= self._waiting(urgency + 1):
                await self._queue(urgency)
            self.check_open()
            self._running += 1
            try:
                yield
            finally:
                self._running -= 1
                self._ended.append(asyncio.get_running_loop().time())

    async def _queue(self, urgency: Urgency) -> None:
        """Sleeps until a slot is free and every more urgent or earlier call has had one."""
        ticket, loop = self._queued[urgency], asyncio.get_running_loop()
        self._queued[urgency] += 1
        try:
            while self._free() <= (ahead := self._waiting(urgency) + max(0, ticket - self._dequeued[urgency])):
                self.check_open()
                next_slot = self._ended[0] + 1 - loop.time() if self._ended else 0
                await asyncio.sleep(max(_SHORTEST_SLEEP, next_slot, (ahead - self._slots) / self._slots))
        finally:
            self._dequeued[urgency] += 1
