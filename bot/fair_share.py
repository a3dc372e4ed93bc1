"""Sharing something scarce between servers, so that none has to wait long for another."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

P = ParamSpec("P")
T = TypeVar("T")


class FairShare:
    """So many places, of which a server has one at a time. Its other work waits behind that of all other servers."""

    def __init__(self, places: int) -> None:
        self._places = asyncio.Semaphore(places)
        self._by_server: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def place(self, server: int) -> AsyncIterator[None]:
        """Waits for a place, which the block then has."""
        async with self._by_server.setdefault(server, asyncio.Lock()), self._places:
            yield

    async def run(self, server: int, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits for a place, and does the work in a thread. It must not touch the event loop."""
        async with self.place(server):
            return await asyncio.to_thread(work, *args, **kwargs)
