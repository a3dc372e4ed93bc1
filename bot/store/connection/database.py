"""`Database`, which hands out connections and transactions for SQLite or PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import URL, NullPool
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.connection.engines import make_blocking_engine, make_engine
from bot.store.connection.statements import Rows, SqliteThread, Statement, execute
from bot.store.connection.timeouts import DEFAULT_TIMEOUTS, Timeouts
from bot.store.connection.urls import parse_url, sqlite_file

PRAGMAS = ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_READERS, _SNAPSHOTS = 4, 4
_LOCK_TIMEOUT_SECONDS = 5
_READER_TIMEOUT_MS = 50
_TRUNCATE_BYTES = 4 * 1024 * 1024
_SNAPSHOT_IDLE_SECONDS = 900


def _sqlite(begin: str | None = None) -> dict[str, Any]:
    return {
        "pragmas": ("journal_mode=WAL", *PRAGMAS),
        # Every caller ends its own transaction, so the pool's rollback would waste a trip to the connection's thread.
        "pool_reset_on_return": None,
        "connect_args": {"timeout": _LOCK_TIMEOUT_SECONDS, "isolation_level": begin},
    }


class Database:
    """Pools of connections for reading and for writing."""

    def __init__(self, url: str | URL, timeouts: Timeouts = DEFAULT_TIMEOUTS) -> None:
        self.url = parse_url(url)
        self.file = sqlite_file(self.url)
        self._fetcher = self._committer = None
        if self.file:
            # SQLite allows one writer at a time. Queueing here is fairer and faster than SQLite's own retries.
            self._writer = make_engine(self.url, **_sqlite("IMMEDIATE"), pool_size=1, max_overflow=0)
            self._reader = make_engine(self.url, **_sqlite(), pool_size=_READERS, max_overflow=0, pool_use_lifo=True)
            self._unpooled = make_engine(self.url, **_sqlite(), poolclass=NullPool)
            self._fetcher = SqliteThread(make_blocking_engine(self.url, **_sqlite()))
            self._committer = SqliteThread(make_blocking_engine(self.url, **_sqlite("IMMEDIATE")))
        else:
            self._writer = make_engine(self.url, timeouts, pool_size=10, max_overflow=0)
            self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")
            # A snapshot may idle for longer: it locks no rows, and waits while its data is compressed and sent.
            longer = timeouts._replace(idle_in_transaction=_SNAPSHOT_IDLE_SECONDS)
            self._unpooled = make_engine(self.url, longer, poolclass=NullPool, isolation_level="REPEATABLE READ")
        self._write_slots = asyncio.Semaphore(1 if self.file else 8)
        self._snapshots = asyncio.Semaphore(_SNAPSHOTS)

    def read(self) -> AsyncConnection:
        """Returns a connection on which each statement sees the newest commit."""
        return self._reader.connect()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """Opens a transaction, which is committed to disk when the block ends."""
        async with self._write_slots, self._writer.begin() as conn:
            yield conn

    async def fetch(self, query: Statement) -> Rows:
        """Runs one query, with less overhead than `read`. It must be quick: on SQLite, all calls share one thread."""
        if self._fetcher:
            return await self._fetcher.run([query])
        async with self.read() as conn:
            return (await conn.execute(*query)).all()

    async def commit(self, *statements: Statement) -> None:
        """Runs the statements in one transaction, faster than `write`."""
        if self._committer:
            async with self._write_slots:
                await self._committer.run(statements)
        else:
            async with self.write() as conn:
                await execute(conn, statements)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """Opens a connection on which every statement sees the same state of the database.

        The connection is not pooled, so it blocks no reader or writer. Four can be open at once; further callers wait.
        """
        async with self._snapshots, self._unpooled.connect() as conn:
            if self.file:
                await conn.exec_driver_sql("BEGIN")
            yield conn

    async def wipe_deleted(self) -> bool:
        """Empties SQLite's write-ahead log, where deleted text stays readable. Returns False if a reader blocks it."""
        if not self.file:
            return True
        async with self._unpooled.connect() as conn:
            await conn.exec_driver_sql(f"PRAGMA busy_timeout={_READER_TIMEOUT_MS}")
            # Copy the log into the database first, since emptying the log blocks every writer.
            await conn.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            size = self.file.with_name(f"{self.file.name}-wal").stat().st_size
            # Truncating a large file also blocks them, so do it in stages. The write after RESTART applies the limit.
            for limit in range(size - _TRUNCATE_BYTES, 0, -_TRUNCATE_BYTES):
                await conn.exec_driver_sql(f"PRAGMA journal_size_limit={limit}")
                async with self._write_slots:
                    if (await conn.exec_driver_sql("PRAGMA wal_checkpoint(RESTART)")).scalar():
                        return False
                    await conn.exec_driver_sql("PRAGMA user_version=0")
            async with self._write_slots:
                return not (await conn.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()

    async def close(self) -> None:
        """Closes every connection."""
        for engine in (self._reader, self._writer, self._unpooled):
            await engine.dispose()
        for thread in filter(None, (self._fetcher, self._committer)):
            await thread.close()
