"""Backs up and restores the database. A backup is always an SQLite file, even of a PostgreSQL database."""

import asyncio
import logging
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, MetaData, func, inspect, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import HostError
from bot.store.connection.urls import parse_url, sqlite_file
from bot.store.maintenance import restored
from bot.store.maintenance.migrate import SCRIPTS, plain_connection, revision_of, revisions, upgrade

log = logging.getLogger(__name__)
_BATCH, _BATCH_OF_LARGE_ROWS = 500, 10
_LARGE_ROWS = ("pictures", "scenes")
_EMPTY = "The database is empty, so there is nothing to back up. Check DATABASE_URL."


def default_backup_path(url: URL, reason: str) -> Path:
    """Returns a timestamped path in `backups/`, next to the SQLite file or else in the working directory."""
    file = sqlite_file(url)
    return (file.parent if file else Path()) / "backups" / f"{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


async def prepare(url: URL, scripts: Path = SCRIPTS) -> None:
    """Creates or migrates the database for this release. An existing database is backed up before it is migrated."""
    if file := sqlite_file(url):
        file.parent.mkdir(parents=True, exist_ok=True)
    async with plain_connection(url) as conn:
        revision = await revision_of(conn, scripts)
        if revision == revisions(scripts)[0]:
            return
        await conn.rollback()
        if revision is not None:
            path = default_backup_path(url, "before-migration")
            await back_up(url, path, scripts)
            log.info("Backed up to %s before migrating.", path)
        await upgrade(conn, scripts=scripts)
        await conn.commit()


async def back_up(url: URL, path: Path, scripts: Path = SCRIPTS) -> None:
    """Copies the database to a new file, which appears only once complete. Safe to call while the bot runs."""
    file = sqlite_file(url)
    _check_paths(file, path)
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        partial = Path(folder) / "backup.db"
        if file:
            await asyncio.to_thread(_copy_sqlite, file, partial)
            async with plain_connection(_url_of(partial)) as copy:
                if "alembic_version" not in await _table_names(copy):
                    raise HostError(_EMPTY)
        else:
            async with plain_connection(url) as source, plain_connection(_url_of(partial)) as target:
                await source.execution_options(isolation_level="REPEATABLE READ")
                revision = await revision_of(source, scripts)
                if revision is None:
                    raise HostError(_EMPTY)
                await upgrade(target, revision, scripts)
                await _copy_rows(source, target)
                await target.commit()
        partial.chmod(0o600)
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.rename(path)


async def restore(url: URL, path: Path, *, replace: bool) -> Path | None:
    """Loads a backup in one transaction. Returns the path where the replaced data was saved, if there was any."""
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "restore.db"
        await asyncio.to_thread(_copy_sqlite, path, copy)
        async with plain_connection(_url_of(copy)) as source:
            if await revision_of(source) is None:
                raise HostError(f"{path} is not a backup of this bot. Name a file that `mano backup` wrote.")
            await source.rollback()
            await upgrade(source)
            await source.commit()
            set_aside = await asyncio.to_thread(_set_aside_if_damaged, url, replace)
            await prepare(url)
            async with plain_connection(url) as target:
                if lost := await _table_names(source) - await _table_names(target):
                    raise HostError(f"The database has lost its table {min(lost)}. Restore into a new, empty one.")
            kept = await _back_up_existing_data(url, replace)
            async with plain_connection(url) as target:
                newer = await restored.message_ids(target)
                await _copy_rows(source, target)
                await restored.mark_restored(target, newer)
                await target.commit()
    return set_aside or kept


def _set_aside_if_damaged(url: URL, replace: bool) -> Path | None:
    """Moves a corrupt SQLite file and its write-ahead log into `backups/`, and returns the new path."""
    file = sqlite_file(url)
    if file is None or not file.is_file():
        return None
    path = default_backup_path(url, "damaged")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Move a symlink's target and keep the link, so that the new database is created where the old one was.
    file = file.resolve()
    # Check a copy, since merely opening a damaged database can make SQLite delete its write-ahead log.
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        for suffix, part in _files_of(file):
            shutil.copy(part, Path(folder) / f"copy{suffix}")
        if (flaw := _integrity_error(Path(folder) / "copy")) is None:
            return None
    if not replace:
        raise HostError(f"{file} is damaged ({flaw}). Add --replace to set it aside and restore in its place.")
    for suffix, part in _files_of(file):
        shutil.move(part, f"{path}{suffix}")
    return path


def _files_of(file: Path) -> list[tuple[str, Path]]:
    """Returns (suffix, path) for an SQLite database's files. The main file is last, so it is moved after its log."""
    parts = ((suffix, Path(f"{file}{suffix}")) for suffix in ("-wal", "-shm", "-journal", ""))
    return [(suffix, part) for suffix, part in parts if part.exists()]


def _integrity_error(file: Path) -> str | None:
    try:
        with closing(sqlite3.connect(file)) as conn:
            verdict = conn.execute("PRAGMA integrity_check").fetchone()[0]
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    return None if verdict == "ok" else _shorten(verdict)


def _shorten(verdict: str) -> str:
    return " ".join(verdict.split())[:200]


async def _back_up_existing_data(url: URL, replace: bool) -> Path | None:
    async with plain_connection(url) as conn:
        if not (await conn.exec_driver_sql("SELECT count(*) FROM servers")).scalar():
            return None
    if not replace:
        raise HostError("The database already holds data. Add --replace to back that up and then replace it.")
    path = default_backup_path(url, "before-restore")
    await back_up(url, path)
    return path


async def _table_names(conn: AsyncConnection) -> set[str]:
    return set(await conn.run_sync(lambda sync: inspect(sync).get_table_names()))


def _url_of(file: Path) -> URL:
    return parse_url(URL.create("sqlite", database=str(file)))


def _check_paths(source: Path | None, path: Path) -> None:
    if source and not source.is_file():
        raise HostError(f"There is no database at {source}. Check DATABASE_URL.")
    if path.exists():
        raise HostError(f"{path} already exists. Name a new file.")
    path.parent.mkdir(parents=True, exist_ok=True)


def _copy_sqlite(source: Path, target: Path) -> None:
    if not source.is_file():
        raise HostError(f"There is no file at {source}.")
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode=DELETE")
        flaw = _integrity_error(target)
    except sqlite3.DatabaseError as error:
        flaw = _shorten(str(error))
    if flaw:
        raise HostError(f"{source} could not be copied as a sound database: {flaw}.")


async def _copy_rows(source: AsyncConnection, target: AsyncConnection) -> None:
    """Replaces all the target's rows with the source's.

    The tables are reflected from the target, since both databases may be at an older revision than `schema`.
    """
    found = MetaData()
    await target.run_sync(found.reflect)
    tables = [table for table in found.sorted_tables if table.name != "alembic_version"]
    for table in reversed(tables):
        await target.execute(table.delete())
    for table in tables:
        size = _BATCH_OF_LARGE_ROWS if table.name in _LARGE_ROWS else _BATCH
        async with source.stream(select(table).execution_options(yield_per=size)) as rows:
            async for batch in rows.mappings().partitions(size):
                await target.execute(table.insert(), [dict(row) for row in batch])
        if "id" in table.c:
            await _copy_id_counter(source, target, table.name, await target.scalar(select(func.max(table.c.id))) or 0)


async def _copy_id_counter(source: AsyncConnection, target: AsyncConnection, table: str, highest: int) -> None:
    """Sets the target table's next id past the highest id that either database has used.

    Old buttons and fights still refer to deleted rows by id, so those ids must not be reused.
    """
    last_used = max(await _last_id(source, table), await _last_id(target, table))
    if target.dialect.name != "sqlite":
        if last_used or highest:
            await target.execute(select(func.setval(func.pg_get_serial_sequence(table, "id"), max(last_used, highest))))
    elif last_used:
        await target.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        await target.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(last_used, highest)))


async def _last_id(conn: AsyncConnection, table: str) -> int:
    if conn.dialect.name == "sqlite":
        return (await conn.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,))).scalar() or 0
    return await conn.scalar(select(func.pg_sequence_last_value(func.pg_get_serial_sequence(table, "id")))) or 0
