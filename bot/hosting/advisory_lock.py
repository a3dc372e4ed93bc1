"""Keeps two processes off the same shard with PostgreSQL advisory locks, retaking them if the connection drops."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from sqlalchemy import URL, NullPool, func, select, text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import HostError, in_one_line
from bot.store.connection.engines import make_engine
from bot.store.connection.timeouts import Timeouts

log = logging.getLogger(__name__)
WHOLE_DATABASE = -1
_LOCK_CLASS_ID = 1835101807
_WATCH_EVERY = 1
_TIMEOUTS = Timeouts(statement=2)
_OUR_LOCKS = (
    f"locktype = 'advisory' AND classid = {_LOCK_CLASS_ID} AND objsubid = 2 AND granted "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)
_THIS_SESSION = text("SELECT pid, backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()")
# Match the start time too, because another session may have reused the pid.
_END_SESSION = text(
    "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE pid = :pid AND backend_start = :backend_start "
    f"AND pid <> pg_backend_pid() AND pid IN (SELECT pid FROM pg_locks WHERE {_OUR_LOCKS})"
)


class AdvisoryLock:
    """A lock on each of the given shards, or on the whole database if `shards` is None."""

    def __init__(self, url: URL, shards: Collection[int] | None) -> None:
        self.held = False
        self._shards = shards
        self._engine = make_engine(url, _TIMEOUTS, poolclass=NullPool, isolation_level="AUTOCOMMIT")
        self._conn: AsyncConnection | None = None
        self._session: dict[str, Any] | None = None

    async def take(self) -> None:
        """Takes the lock. Raises `HostError` if another process holds it."""
        if not await self._try_to_take():
            raise HostError("Another process is using this database for the same shards. Stop it, or check SHARD_IDS.")

    async def keep(self) -> None:
        """Runs for ever, retaking the lock whenever it is lost. Raises `HostError` if another process got it first."""
        while True:
            await asyncio.sleep(_WATCH_EVERY)
            try:
                if self._conn and self.held:
                    await self._conn.execute(select(1))
                elif await self._try_to_take():
                    log.info("The database is back, and the bot has its lock again.")
                else:
                    raise HostError(
                        "Another process took this one's shards while the database was away, so this one has stopped."
                    )
            except (SQLAlchemyError, OSError) as error:
                if self.held:
                    log.warning("The database's lock is lost, and will be taken again: %s", in_one_line(error))
                await self.aclose()

    async def aclose(self) -> None:
        """Releases the lock."""
        conn, self._conn, self.held = self._conn, None, False
        if conn:
            with suppress(SQLAlchemyError, OSError):
                await conn.close()

    async def _try_to_take(self) -> bool:
        conn = self._conn = await self._engine.connect()
        # After a network failure, the server may think that our previous session is still alive. End it first.
        while self._session and await conn.scalar(_END_SESSION, self._session):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        self._session = dict((await conn.execute(_THIS_SESSION)).mappings().one())
        whole = func.pg_try_advisory_lock if self._shards is None else func.pg_try_advisory_lock_shared
        each = (func.pg_try_advisory_lock(_LOCK_CLASS_ID, shard) for shard in self._shards or ())
        for claim in (whole(_LOCK_CLASS_ID, WHOLE_DATABASE), *each):
            if not await conn.scalar(select(claim)):
                return False
        self.held = True
        return True


async def locked_shards(conn: AsyncConnection) -> list[int]:
    """Returns the shards that any process has locked. During a restore, returns `[WHOLE_DATABASE]`."""
    query = f"SELECT objid::int FROM pg_locks WHERE {_OUR_LOCKS} AND mode = 'ExclusiveLock' ORDER BY 1"
    return list(await conn.scalars(text(query)))
