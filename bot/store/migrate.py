"""Bringing a database up to this release's schema."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, NullPool, inspect
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import HostError
from bot.store.engines import make_engine
from bot.store.urls import sqlite_file

SCRIPTS = Path(__file__).parent / "migrations"
_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(1835101807)"


def alembic_config(scripts: Path = SCRIPTS, connection: Connection | None = None) -> Config:
    """Alembic's configuration, which needs no file."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def revisions(scripts: Path = SCRIPTS) -> list[str]:
    """The schema's revisions, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(alembic_config(scripts)).walk_revisions()]


@asynccontextmanager
async def plain_connection(url: URL) -> AsyncIterator[AsyncConnection]:
    """For long work. Opening it changes nothing, no statement times out, and SQLite's foreign keys are off."""
    engine = make_engine(url, poolclass=NullPool)
    try:
        async with engine.connect() as conn:
            yield conn
    finally:
        await engine.dispose()


async def revision_of(conn: AsyncConnection, scripts: Path = SCRIPTS) -> str | None:
    """The database's revision, or None if it is empty. One that this release cannot read is refused."""
    revision = await conn.run_sync(lambda sync: MigrationContext.configure(sync).get_current_revision())
    if revision is None and "campaigns" in await conn.run_sync(lambda sync: inspect(sync).get_table_names()):
        raise HostError("That database belongs to another program. Give the bot one of its own.")
    if revision is not None and revision not in revisions(scripts):
        raise HostError(
            f"The database is from a newer release (schema {revision}) and was left untouched. "
            "Upgrade the bot, or restore an older backup."
        )
    return revision


async def upgrade(conn: AsyncConnection, revision: str = "head", scripts: Path = SCRIPTS) -> None:
    """Migrates, in a transaction that it leaves to the caller to commit, so that a failure changes nothing."""
    is_sqlite = sqlite_file(conn.engine.url) is not None
    # Foreign keys must be off: with them on, rebuilding a table would cascade and empty its children.
    await conn.exec_driver_sql("BEGIN IMMEDIATE" if is_sqlite else _ONE_AT_A_TIME)
    await conn.run_sync(lambda sync: command.upgrade(alembic_config(scripts, sync), revision))
    if is_sqlite and (await conn.exec_driver_sql("PRAGMA foreign_key_check")).first():
        raise HostError("Migrating would leave rows without their parents, so the database was left as it was.")
