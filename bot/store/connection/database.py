"""Connections to SQLite or PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import URL, NullPool
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.connection.engines import make_blocking_engine, make_engine
from bot.store.connection.statements import Rows, SqliteThread, Statement, execute
from bot.store.connection.timeouts import USUAL, Timeouts
from bot.store.connection.urls import parse_url, sqlite_file

PRAGMAS = ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_READERS, _SNAPSHOTS = 4, 4
_PATIENCE_WITH_A_LOCKED_FILE = 5
_PATIENCE_WITH_READERS_MS = 50
_CUT_AT_ONCE = 4 * 1024 * 1024
_IDLE_IN_A_SNAPSHOT = 900


def _sqlite(begin: str | None = None) -> dict[str, Any]:
    return {
        "pragmas": ("journal_mode=WAL", *PRAGMAS),
        # Every use ends its own transaction, and doing so again costs a trip to the connection's thread.
        "pool_reset_on_return": None,
        "connect_args": {"timeout": _PATIENCE_WITH_A_LOCKED_FILE, "isolation_level": begin},
    }


class Database:
    """Pools of connections for reading and for writing."""

    def __init__(self, url: str | URL, timeouts: Timeouts = USUAL) -> None:
        self.url = parse_url(url)
        self.file = sqlite_file(self.url)
        self._fetcher = self._committer = None
        if self.file:
            # SQLite has one writer at a time anyway; queueing here is fairer and quicker than its own retries.
            self._writer = make_engine(self.url, **_sqlite("IMMEDIATE"), pool_size=1, max_overflow=0)
            self._reader = make_engine(self.url, **_sqlite(), pool_size=_READERS, max_overflow=0, pool_use_lifo=True)
            self._unpooled = make_engine(self.url, **_sqlite(), poolclass=NullPool)
            self._fetcher = SqliteThread(make_blocking_engine(self.url, **_sqlite()))
            self._committer = SqliteThread(make_blocking_engine(self.url, **_sqlite("IMMEDIATE")))
        else:
            self._writer = make_engine(self.url, timeouts, pool_size=10, max_overflow=0)
            self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")
            # A snapshot locks no rows, and lies idle while what it has read is packed and sent.
            patient = timeouts._replace(idle_in_transaction=_IDLE_IN_A_SNAPSHOT)
            self._unpooled = make_engine(self.url, patient, poolclass=NullPool, isolation_level="REPEATABLE READ")
        self._turn = asyncio.Semaphore(1 if self.file else 8)
        self._snapshots = asyncio.Semaphore(_SNAPSHOTS)

    def read(self) -> AsyncConnection:
        """A connection on which each statement sees the newest commit."""
        return self._reader.connect()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction, durable once the block ends."""
        async with self._turn, self._writer.begin() as conn:
            yield conn

    async def fetch(self, query: Statement) -> Rows:
        """As `read` with one query, but quicker. These wait for each other, so each must use an index."""
        if self._fetcher:
            return await self._fetcher.run([query])
        async with self.read() as conn:
            return (await conn.execute(*query)).all()

    async def commit(self, *statements: Statement) -> None:
        """As `write` with these statements, but quicker."""
        if self._committer:
            async with self._turn:
                await self._committer.run(statements)
        else:
            async with self.write() as conn:
                await execute(conn, statements)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """A connection on which every statement sees the same state.

        It is not from the pools, so no reader or writer waits for it. A few can be open at once, and more queue.
        """
        async with self._snapshots, self._unpooled.connect() as conn:
            if self.file:
                await conn.exec_driver_sql("BEGIN")
            yield conn

    async def wipe_deleted(self) -> bool:
        """Empties SQLite's write-ahead log, in which deleted text stays readable. False if a reader is in the way."""
        if not self.file:
            return True
        async with self._unpooled.connect() as conn:
            await conn.exec_driver_sql(f"PRAGMA busy_timeout={_PATIENCE_WITH_READERS_MS}")
            # The copying is done first, since emptying the log keeps every writer waiting.
            await conn.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            size = self.file.with_name(f"{self.file.name}-wal").stat().st_size
            # So does cutting a large file short. SQLite cuts the log to this limit at the first write after a restart.
            for limit in range(size - _CUT_AT_ONCE, 0, -_CUT_AT_ONCE):
                await conn.exec_driver_sql(f"PRAGMA journal_size_limit={limit}")
                async with self._turn:
                    if (await conn.exec_driver_sql("PRAGMA wal_checkpoint(RESTART)")).scalar():
                        return False
                    await conn.exec_driver_sql("PRAGMA user_version=0")
            async with self._turn:
                return not (await conn.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()

    async def close(self) -> None:
        """Closes every connection."""
        for engine in (self._reader, self._writer, self._unpooled):
            await engine.dispose()
        for thread in filter(None, (self._fetcher, self._committer)):
            await thread.close()
