"""Limiting how many trackers are brought up to date at once, since each holds its whole fight in memory meanwhile."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

AT_ONCE = 64
AT_ONCE_FOR_A_SERVER = 16


class RefreshLimit:
    """Lets so many refreshes run at once, in the order that they came. No server can take every place."""

    def __init__(self) -> None:
        self._all = asyncio.Semaphore(AT_ONCE)
        self._by_server: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()

    def _of(self, server: int) -> asyncio.Semaphore:
        return self._by_server.setdefault(server, asyncio.Semaphore(AT_ONCE_FOR_A_SERVER))

    def is_reached(self, server: int) -> bool:
        """Whether one of that server's would have to wait."""
        return self._all.locked() or self._of(server).locked()

    @asynccontextmanager
    async def place(self, server: int) -> AsyncIterator[None]:
        """Waits for room for one refresh, which the block makes."""
        async with self._of(server), self._all:
            yield
