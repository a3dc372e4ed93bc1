"""Keeping channel calls under Discord's global limit, which discord.py only learns of by hitting it."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum
from weakref import WeakValueDictionary

PER_SECOND = 45
"""Of Discord's 50: discord.py's own retries need the rest."""
_AT_ONCE_FOR_A_SERVER = 4
"""Of each urgency. So a busy server cannot fill the queue, nor take every place with calls that wait on a route."""
_SHORTEST_SLEEP = 0.02


class Urgency(IntEnum):
    """What a call to Discord is for. When calls have to wait, the lowest goes first."""

    WINDOW_OR_PING = 0
    RESULT = 1
    TRACKER = 2
    DELETE = 3


class RateLimiter:
    """Lets so many calls through in a second, the most urgent first. `share` is this process's part of the limit.

    A call holds its place until a second after it *ends*, so no delay on the way can bunch calls up.
    """

    def __init__(self, share: float = 1) -> None:
        self._places = max(1, int(PER_SECOND * share))
        self._running = 0
        self._by_server: WeakValueDictionary[tuple[int, Urgency], asyncio.Semaphore] = WeakValueDictionary()
        self._ended: deque[float] = deque()
        self._queued: Counter[Urgency] = Counter()
        self._left_the_queue: Counter[Urgency] = Counter()
        self._is_closed = False

    def close(self) -> None:
        """Lets no more calls begin, so that a stop cuts none off before its answer has been noted."""
        self._is_closed = True

    def check_open(self) -> None:
        """Raises once it is closed."""
        if self._is_closed:
            raise ConnectionAbortedError("the bot is stopping")

    def _waiting(self, more_urgent_than: int) -> int:
        return sum(self._queued[each] - self._left_the_queue[each] for each in Urgency if each < more_urgent_than)

    @property
    def backlog(self) -> int:
        """How many calls are waiting, apart from deletes, which hold up nothing and take little memory."""
        return self._waiting(Urgency.DELETE)

    @property
    def has_room(self) -> bool:
        """Whether a call would go at once."""
        return self._free() > self._waiting(len(Urgency))

    def _free(self) -> int:
        now = asyncio.get_running_loop().time()
        while self._ended and self._ended[0] <= now - 1:
            self._ended.popleft()
        return self._places - self._running - len(self._ended)

    def charge(self, calls: int) -> None:
        """Counts calls that discord.py has just made by itself."""
        self._ended.extend([asyncio.get_running_loop().time()] * calls)

    @asynccontextmanager
    async def spend(self, urgency: Urgency, server: int = 0) -> AsyncIterator[None]:
        """Waits for room for one call, which the block makes."""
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
        """Sleeps for about as long as those ahead will take, and looks again. Nobody has to wake anybody."""
        ticket, loop = self._queued[urgency], asyncio.get_running_loop()
        self._queued[urgency] += 1
        try:
            while self._free() <= (ahead := self._waiting(urgency) + max(0, ticket - self._left_the_queue[urgency])):
                self.check_open()
                next_place = self._ended[0] + 1 - loop.time() if self._ended else 0
                await asyncio.sleep(max(_SHORTEST_SLEEP, next_place, (ahead - self._places) / self._places))
        finally:
            self._left_the_queue[urgency] += 1
