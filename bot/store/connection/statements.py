"""Runs a list of SQL statements in a single switch from the event loop to SQLite's thread.

The async driver switches three or four times per statement, and after each must wait for the busy event loop.
"""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, Executable, Row
from sqlalchemy.ext.asyncio import AsyncConnection

Rows = Sequence[Row[*tuple[Any, ...]]]


class Statement(NamedTuple):
    """An SQL statement and its parameters. If `values` is a list, the statement runs once per item."""

    sql: Executable
    values: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None


async def execute(conn: AsyncConnection, statements: Iterable[Statement]) -> None:
    """Runs the statements in order on an open connection."""
    for statement in statements:
        await conn.execute(*statement)


class SqliteThread:
    """One SQLite connection with its own dedicated thread."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._thread = engine, ThreadPoolExecutor(1, "sqlite")
        self._conn: Connection | None = None

    async def run(self, statements: Sequence[Statement]) -> Rows:
        """Runs the statements in one transaction, and returns the rows of the last statement."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, statements)

    def _run(self, statements: Sequence[Statement]) -> Rows:
        conn = self._conn = self._conn or self._engine.connect()
        with conn.begin():
            *_, last = [conn.execute(*statement) for statement in statements]
            return last.all() if last.returns_rows else ()

    async def close(self) -> None:
        """Closes the connection after any running statements have finished."""
        await asyncio.get_running_loop().run_in_executor(self._thread, self._close)

    def _close(self) -> None:
        if self._conn:
            self._conn.close()
        self._conn = None
        self._engine.dispose()
