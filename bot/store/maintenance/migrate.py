"""Migrates a database to this release's schema.

Alembic takes up to 8 MB of memory, so it is imported only when a migration has to run.
"""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, inspect, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import HostError
from bot.store.connection.engines import make_engine
from bot.store.connection.urls import sqlite_file

SCRIPTS = Path(__file__).parents[1] / "migrations"
_MIGRATION_LOCK = "SELECT pg_advisory_xact_lock(1835101807)"
_REVISION = re.compile(r"""^revision\b[^=]*= *["'](\w+)""", re.MULTILINE)


def revisions(scripts: Path = SCRIPTS) -> list[str]:
    """Returns the schema's revision ids, newest first. A newer id must sort after an older id."""
    texts = (file.read_text(encoding="utf-8") for file in (scripts / "versions").glob("*.py"))
    return sorted((revision for script in texts for revision in _REVISION.findall(script)), reverse=True)


@asynccontextmanager
async def plain_connection(url: URL) -> AsyncIterator[AsyncConnection]:
    """Connects for a long job, without changing the database. Statement timeouts and SQLite's foreign keys are off."""
    engine = make_engine(url, poolclass=NullPool)
    try:
        async with engine.connect() as conn:
            yield conn
    finally:
        await engine.dispose()


async def revision_of(conn: AsyncConnection, scripts: Path = SCRIPTS) -> str | None:
    """Returns the database's revision, or None if it is empty. Raises `HostError` if this release cannot read it."""
    tables, revision = await conn.run_sync(lambda sync: inspect(sync).get_table_names()), None
    if "alembic_version" in tables:
        revision = await conn.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is None and "campaigns" in tables:
        raise HostError("That database belongs to another program. Give the bot one of its own.")
    if revision is not None and revision not in revisions(scripts):
        raise HostError(
            f"The database is from a newer release (schema {revision}) and was left untouched. "
            "Upgrade the bot, or restore an older backup."
        )
    return revision


def _run_alembic(connection: Connection, revision: str, scripts: Path) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(config, revision)


async def upgrade(conn: AsyncConnection, revision: str = "head", scripts: Path = SCRIPTS) -> None:
    """Runs the migrations in one transaction, so that a failure changes nothing. The caller must commit."""
    is_sqlite = sqlite_file(conn.engine.url) is not None
    # SQLite's foreign keys must be off, or rebuilding a table would cascade and delete its child rows.
    await conn.exec_driver_sql("BEGIN IMMEDIATE" if is_sqlite else _MIGRATION_LOCK)
    await conn.run_sync(_run_alembic, revision, scripts)
    if is_sqlite and (await conn.exec_driver_sql("PRAGMA foreign_key_check")).first():
        raise HostError("Migrating would leave rows without their parents, so the database was left as it was.")
