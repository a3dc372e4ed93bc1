"""Making sure that no two processes play the same servers, and that none runs during a restore."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from filelock import FileLock, Timeout
from sqlalchemy import URL, func, select

from bot.errors import HostError
from bot.store.database import sqlite_file
from bot.store.migrate import plain_connection

_RUNNING, _WHOLE_DATABASE = 1835101807, -1


@asynccontextmanager
async def sole_use(url: URL, shards: Collection[int] | None) -> AsyncIterator[None]:
    """Claims those shards, or with None the whole database. The claim dies with the process, however that ends."""
    if file := sqlite_file(url):
        lock = FileLock(f"{file.resolve()}.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise HostError(
                f"Another process is using {file}. Stop it first; several can share only PostgreSQL."
            ) from None
        try:
            yield
        finally:
            lock.release()
        return
    async with plain_connection(url) as conn:
        await conn.execution_options(isolation_level="AUTOCOMMIT")
        whole = func.pg_try_advisory_lock if shards is None else func.pg_try_advisory_lock_shared
        claims = [
            whole(_RUNNING, _WHOLE_DATABASE),
            *(func.pg_try_advisory_lock(_RUNNING, shard) for shard in shards or ()),
        ]
        for claim in claims:
            if not await conn.scalar(select(claim)):
                raise HostError(
                    "Another process is using this database for the same shards. Stop it, or check SHARD_IDS."
                )
        yield
