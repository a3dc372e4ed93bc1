"""Creates SQLAlchemy engines for SQLite and PostgreSQL. Every engine is created through this module."""

import sqlite3
from collections.abc import Sequence
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.errors import HostError
from bot.store.connection.timeouts import LONG_JOB, Timeouts
from bot.store.connection.urls import sqlite_file

# The first version that supports RETURNING.
_OLDEST_SQLITE = (3, 35)
# On macOS a plain fsync leaves the data in the drive's cache. On other systems these pragmas do nothing.
_FLUSH_THE_DRIVE = ("fullfsync=ON", "checkpoint_fullfsync=ON")


def make_engine(url: URL, timeouts: Timeouts = LONG_JOB, pragmas: Sequence[str] = (), **options: Any) -> AsyncEngine:
    """Creates an async engine. Any failure to reach the database raises `SQLAlchemyError` or `OSError`.

    `timeouts` are for PostgreSQL, `pragmas` for SQLite, and `options` for SQLAlchemy.
    """
    if not sqlite_file(url):
        # Imported here, since the PostgreSQL driver is an optional dependency.
        from bot.store.connection.postgres import postgres_engine

        return postgres_engine(url, timeouts, **options)
    engine = create_async_engine(url, hide_parameters=True, **options)
    _set_up_sqlite(engine.sync_engine, pragmas)
    return engine


def make_blocking_engine(url: URL, pragmas: Sequence[str], **options: Any) -> Engine:
    """Creates a synchronous SQLite engine, for use in a thread."""
    engine = create_engine(url.set(drivername="sqlite"), hide_parameters=True, **options)
    _set_up_sqlite(engine, pragmas)
    return engine


def _set_up_sqlite(engine: Engine, pragmas: Sequence[str]) -> None:
    @event.listens_for(engine, "do_connect")
    def refuse_an_old_library(*_: object) -> None:
        check_sqlite_version()

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in (*_FLUSH_THE_DRIVE, *pragmas):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()


def check_sqlite_version() -> None:
    """Raises `HostError` if Python's SQLite is too old for the bot's statements."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise HostError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs 3.35 or newer. "
            "Upgrade the system's SQLite, use a Python that brings its own (as uv's do), or run the bot in Docker."
        )
