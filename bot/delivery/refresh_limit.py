"""Limits how many fights refresh their messages at once, which bounds the memory that their maps take."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

AT_ONCE = 64
AT_ONCE_FOR_A_SERVER = 16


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
