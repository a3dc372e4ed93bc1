"""Keeping channel calls under Discord's global limit, which discord.py only learns of by hitting it."""

import asyncio
import heapq
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum
from itertools import count

PER_SECOND = 45
"""Of Discord's 50: discord.py's own retries need the rest."""


class Urgency(IntEnum):
    WINDOW_OR_PING = 0
    RESULT = 1
    TRACKER = 2
    DELETE = 3


class Budget:
    """A call holds its place until a second after it *ends*, so no delay on the way can bunch calls up."""

    def __init__(self, share: float = 1) -> None:
        self._places = max(1, int(PER_SECOND * share))
        self._running = 0
        self._ended: deque[float] = deque()
        self._queue: list[tuple[Urgency, int, asyncio.Future[None]]] = []
        self._tickets = count()
        self._usher: asyncio.Task[None] | None = None

    @property
    def backlog(self) -> int:
        return len(self._queue)

    @property
    def has_room(self) -> bool:
        return not self._queue and self._free() > 0

    def _free(self) -> int:
        now = asyncio.get_running_loop().time()
        while self._ended and self._ended[0] <= now - 1:
            self._ended.popleft()
        return self._places - self._running - len(self._ended)

    @asynccontextmanager
    async def spend(self, urgency: Urgency) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        if self.has_room:
            self._running += 1
        else:
            admitted = loop.create_future()
            heapq.heappush(self._queue, (urgency, next(self._tickets), admitted))
            if self._usher is None or self._usher.done():
                self._usher = asyncio.create_task(self._admit())
            await admitted
        try:
            yield
        finally:
            self._running -= 1
            self._ended.append(loop.time())

    async def _admit(self) -> None:
        while self._queue:
            if self._free() <= 0:
                wait = self._ended[0] + 1 - asyncio.get_running_loop().time() if self._ended else 1
                await asyncio.sleep(max(wait, 0.001))
                continue
            *_, admitted = heapq.heappop(self._queue)
            if not admitted.cancelled():
                self._running += 1
                admitted.set_result(None)
