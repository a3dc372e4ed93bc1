"""Makes sure that no two processes handle the same servers, and that no bot runs during a restore."""

import asyncio
import sys
from collections.abc import AsyncIterator, Collection
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL

from bot.errors import HostError
from bot.hosting.advisory_lock import AdvisoryLock
from bot.store.connection.urls import sqlite_file


class LockFile:
    """A file lock on an SQLite database. Unlike PostgreSQL's lock, it has no connection that could drop."""

    def __init__(self, database: Path) -> None:
        self._database, self._path = database, Path(f"{database.resolve()}.lock")
        self._lock = FileLock(self._path, blocking=False)

    @property
    def held(self) -> bool:
        """Whether this process holds the lock."""
        return self._lock.is_locked

    async def take(self) -> None:
        """Takes the lock. Raises `HostError` if another process holds it."""
        try:
            self._lock.acquire()
        except Timeout:
            raise HostError(
                f"Another process is using {self._database}. Stop it first; several can share only PostgreSQL."
            ) from None

    async def keep(self) -> None:
        """Waits for ever, because a file lock never has to be taken again."""
        await asyncio.Event().wait()

    async def aclose(self) -> None:
        """Releases the lock."""
        self._lock.release()

    def is_taken(self) -> bool:
        """Returns whether any process holds the lock, without creating or changing a file."""
        if not self._path.exists():
            return False
        try:
            if sys.platform == "win32":
                with self._lock:
                    return False
            else:
                import fcntl

                with self._path.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    return False
        except (Timeout, BlockingIOError):
            return True


Claim = LockFile | AdvisoryLock


@asynccontextmanager
async def sole_use(url: URL, shards: Collection[int] | None) -> AsyncIterator[Claim]:
    """Locks those shards, or the whole database if `shards` is None. The lock is freed even if the process crashes.

    To hold the lock across a restart of the database, run its `keep` method in a task.
    """
    file = sqlite_file(url)
    claim: Claim = LockFile(file) if file else AdvisoryLock(url, shards)
    async with aclosing(claim):
        await claim.take()
        yield claim
