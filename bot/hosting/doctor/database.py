"""Read-only checks of the database."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import URL, NullPool, text
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import in_one_line
from bot.hosting.advisory_lock import WHOLE_DATABASE, locked_shards
from bot.hosting.doctor.findings import Finding, Findings, run_checks
from bot.hosting.sole_use import LockFile
from bot.store.connection import durability
from bot.store.connection.database import PRAGMAS
from bot.store.connection.engines import make_engine
from bot.store.connection.timeouts import DEFAULT_TIMEOUTS
from bot.store.connection.urls import ignored_parameters_warning, parse_url, sqlite_file
from bot.store.maintenance.backup import default_backup_path
from bot.store.maintenance.migrate import revision_of, revisions

_CAN_WRITE = text(
    "SELECT current_setting('transaction_read_only') = 'off', has_schema_privilege(current_schema(), 'CREATE')"
)


async def check_database(address: str) -> Findings:
    """Runs every check on the database at `address`, the value of DATABASE_URL."""
    url = parse_url(address)
    if file := sqlite_file(url):
        checks = {"folder": _check_folder(file), "lock": _check_lock_file(file), "database": _check_sqlite(url, file)}
    else:
        checks = {"folder": _check_folder(default_backup_path(url, "any")), "database": _check_postgres(url)}
    async for finding in run_checks(checks):
        yield finding


async def _check_sqlite(url: URL, file: Path) -> Findings:
    try:
        async with _reading(_without_side_effects(url, file)) as conn:
            yield await _check_durability(conn)
            async for finding in run_checks({"schema": _check_schema(conn)}):
                yield finding
            verdict = (await conn.exec_driver_sql("PRAGMA quick_check(1)")).scalar()
    except DatabaseError as error:
        # This error means that the file is locked or cannot be opened, not that it is damaged.
        if isinstance(error, OperationalError):
            raise
        verdict = in_one_line(error)
    if verdict == "ok":
        yield Finding("ok", "integrity", "No damage was found.")
    else:
        advice = "Stop the bot, and run `mano restore FILE --replace` with a backup."
        yield Finding("MEND", "integrity", f"{file} is damaged ({verdict}). {advice}")


def _without_side_effects(url: URL, file: Path) -> URL:
    """Returns a URL that opens the SQLite file read-only, and without creating -wal and -shm files beside it."""
    if not file.exists():
        return url.set(database=":memory:")
    has_wal = Path(f"{file.resolve()}-wal").exists()
    how = {"uri": "true", "mode": "ro"} | ({} if has_wal else {"immutable": "1"})
    return url.set(database=file.resolve().as_uri(), query=how)


async def _check_postgres(url: URL) -> Findings:
    if unused := ignored_parameters_warning(url):
        yield Finding("note", "database", unused)
    async with _reading(url) as conn:
        yield await _check_durability(conn)
        for subject, check in (("schema", _check_schema), ("rights", _check_rights), ("lock", _check_advisory_lock)):
            async for finding in run_checks({subject: check(conn)}):
                yield finding
            await conn.rollback()


@asynccontextmanager
async def _reading(url: URL) -> AsyncIterator[AsyncConnection]:
    engine = make_engine(url, DEFAULT_TIMEOUTS, PRAGMAS, poolclass=NullPool)
    try:
        async with engine.connect() as conn:
            yield conn
    finally:
        await engine.dispose()


async def _check_durability(conn: AsyncConnection) -> Finding:
    found = await durability.read(conn)
    return Finding("MEND" if found.settings_to_fix else "ok", "database", str(found))


async def _check_schema(conn: AsyncConnection) -> Findings:
    revision, newest = await revision_of(conn), revisions()[0]
    if revision == newest:
        yield Finding("ok", "schema", f"Revision {revision} is current.")
    elif revision is None:
        yield Finding("note", "schema", "There is no data yet. `mano run` sets the database up.")
    else:
        yield Finding("note", "schema", f"Revision {revision} will be backed up and migrated to {newest} at the start.")


async def _check_rights(conn: AsyncConnection) -> Findings:
    can_write, can_create = (await conn.execute(_CAN_WRITE)).one()
    if not can_write:
        yield Finding("MEND", "rights", "The database is read-only. Name the primary server in DATABASE_URL.")
    elif not can_create:
        yield Finding("MEND", "rights", "The user cannot create tables. Make it the database's owner.")
    else:
        yield Finding("ok", "rights", "The user can create tables.")


async def _check_folder(file: Path) -> Findings:
    yield _writable(file)


def _writable(file: Path) -> Finding:
    folder = next(each for each in file.resolve().parents if each.exists())
    if not folder.is_dir():
        return Finding("MEND", "folder", f"{folder} is not a folder. Check DATABASE_URL.")
    for path in (folder, file):
        if path.exists() and not os.access(path, os.W_OK):
            return Finding("MEND", "folder", f"This user cannot write to {path}. Change its owner or its mode.")
    return Finding("ok", "folder", f"{folder} is writable.")


async def _check_lock_file(file: Path) -> Findings:
    yield Finding("ok", "lock", "Held by a running bot or restore." if LockFile(file).is_taken() else "Free.")


async def _check_advisory_lock(conn: AsyncConnection) -> Findings:
    shards = await locked_shards(conn)
    held = "Held by a restore." if WHOLE_DATABASE in shards else f"Held for shards {', '.join(map(str, shards))}."
    yield Finding("ok", "lock", held if shards else "Free.")
