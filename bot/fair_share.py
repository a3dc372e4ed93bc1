"""Sharing a scarce resource, such as threads, fairly between Discord servers."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

P = ParamSpec("P")
T = TypeVar("T")


class FairShare:
    """A semaphore with `places` permits, of which each Discord server may hold only one, so that servers take turns."""

    def __init__(self, places: int) -> None:
        self._places = asyncio.Semaphore(places)
        self._by_server: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def place(self, server: int) -> AsyncIterator[None]:
        """Waits for a permit, and holds it during the block."""
        async with self._by_server.setdefault(server, asyncio.Lock()), self._places:
            yield

    async def run(self, server: int, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits for a permit, then calls `work` in a thread. `work` must not use the event loop."""
        async with self.place(server):
            return await asyncio.to_thread(work, *args, **kwargs)
