"""Connections to SQLite or PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.errors import HostError

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_READERS = 4
_PATIENCE_WITH_A_LOCKED_FILE = 5


def parse_url(text: str | URL) -> URL:
    """The address with the bot's driver in it. It also takes the driverless form that hosting services give."""
    try:
        url = make_url(text)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise HostError(
            "DATABASE_URL must look like sqlite:///mano.db or postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise HostError("DATABASE_URL must name a file, as in sqlite:///mano.db.")
    if url.get_backend_name() == "postgresql" and find_spec("asyncpg") is None:
        raise HostError("PostgreSQL needs its driver. Install this package with the extra [postgres].")
    if "sslmode" in url.query:
        url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": str(url.query["sslmode"])})
    return url


def sqlite_file(url: URL) -> Path | None:
    """The database's file, or None for PostgreSQL."""
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


class Database:
    """Pools of connections for reading and for writing."""

    def __init__(self, url: str | URL) -> None:
        self.url = parse_url(url)
        self.file = sqlite_file(self.url)
        if self.file:
            # SQLite has one writer at a time anyway; queueing here is fairer and quicker than its own retries.
            self._writer = self._sqlite(1, "IMMEDIATE")
            self._reader = self._sqlite(_READERS, None)
        else:
            self._writer = create_async_engine(
                self.url, pool_size=10, max_overflow=0, pool_pre_ping=True, hide_parameters=True
            )
            self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")
        self._turn = asyncio.Semaphore(1 if self.file else 8)

    def _sqlite(self, connections: int, begin: str | None) -> AsyncEngine:
        engine = create_async_engine(
            self.url,
            pool_size=connections,
            max_overflow=0,
            pool_use_lifo=True,
            # Every use ends its own transaction, and doing so again costs a trip to the connection's thread.
            pool_reset_on_return=None,
            hide_parameters=True,
            connect_args={"timeout": _PATIENCE_WITH_A_LOCKED_FILE, "isolation_level": begin},
        )

        @event.listens_for(engine.sync_engine, "connect")
        def configure(connection: Any, _: object) -> None:
            cursor = connection.cursor()
            for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
                cursor.execute(f"PRAGMA {pragma}")
            cursor.close()

        return engine

    def read(self) -> AsyncConnection:
        """A connection on which each statement sees the newest commit."""
        return self._reader.connect()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction, durable once the block ends."""
        async with self._turn, self._writer.begin() as conn:
            yield conn

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """A connection on which every statement sees the same state, and for which no writer waits."""
        async with (self._reader if self.file else self._writer).connect() as conn:
            if self.file:
                await conn.exec_driver_sql("BEGIN")
            else:
                await conn.execution_options(isolation_level="REPEATABLE READ")
            yield conn

    async def close(self) -> None:
        """Closes every connection."""
        await self._reader.dispose()
        await self._writer.dispose()
