"""Backups, which are SQLite files whatever the database, and the one that precedes a migration."""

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
    """A new, dated name under `backups/`, beside an SQLite database or else in the working directory."""
    file = sqlite_file(url)
    return (file.parent if file else Path()) / "backups" / f"{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


async def prepare(url: URL, scripts: Path = SCRIPTS) -> None:
    """Makes the database ready for this release, backing it up first if that takes a migration."""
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
    """Copies the database to a new file, which appears whole or not at all. It is safe while the bot runs."""
    file = sqlite_file(url)
    _check_ends(file, path)
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder) / "backup.db"
        if file:
            await asyncio.to_thread(_copy_sqlite, file, draft)
            async with plain_connection(_url_of(draft)) as copy:
                if "alembic_version" not in await _table_names(copy):
                    raise HostError(_EMPTY)
        else:
            async with plain_connection(url) as source, plain_connection(_url_of(draft)) as target:
                await source.execution_options(isolation_level="REPEATABLE READ")
                revision = await revision_of(source, scripts)
                if revision is None:
                    raise HostError(_EMPTY)
                await upgrade(target, revision, scripts)
                await _copy_rows(source, target)
                await target.commit()
        _put_in_place(draft, path)


async def restore(url: URL, path: Path, *, replace: bool) -> Path | None:
    """Fills the database from a backup, whole or not at all. Returns where the data that it replaced is kept."""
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
            kept = await _keep_what_is_there(url, replace)
            async with plain_connection(url) as target:
                newer = await restored.boards(target)
                await _copy_rows(source, target)
                await restored.mark_restored(target, newer)
                await target.commit()
    return set_aside or kept


def _set_aside_if_damaged(url: URL, replace: bool) -> Path | None:
    """Moves an SQLite file that cannot be read whole, with its log of writes, to where a backup of it would go."""
    file = sqlite_file(url)
    if file is None or not file.is_file():
        return None
    path = default_backup_path(url, "damaged")
    path.parent.mkdir(parents=True, exist_ok=True)
    # A link stays, so that the new database is made where the old one was.
    file = file.resolve()
    # A copy is examined, since merely opening a damaged database may make SQLite delete its log.
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        for suffix, part in _parts_of(file):
            shutil.copy(part, Path(folder) / f"copy{suffix}")
        if (flaw := _flaw_in(Path(folder) / "copy")) is None:
            return None
    if not replace:
        raise HostError(f"{file} is damaged ({flaw}). Add --replace to set it aside and restore in its place.")
    for suffix, part in _parts_of(file):
        shutil.move(part, f"{path}{suffix}")
    return path


def _parts_of(file: Path) -> list[tuple[str, Path]]:
    """The database's files by suffix. Its own is last, so that no log is ever left without it."""
    parts = ((suffix, Path(f"{file}{suffix}")) for suffix in ("-wal", "-shm", "-journal", ""))
    return [(suffix, part) for suffix, part in parts if part.exists()]


def _flaw_in(file: Path) -> str | None:
    try:
        with closing(sqlite3.connect(file)) as conn:
            verdict = conn.execute("PRAGMA integrity_check").fetchone()[0]
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    return None if verdict == "ok" else _in_brief(verdict)


def _in_brief(verdict: str) -> str:
    return " ".join(verdict.split())[:200]


async def _keep_what_is_there(url: URL, replace: bool) -> Path | None:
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


def _check_ends(source: Path | None, path: Path) -> None:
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
        flaw = _flaw_in(target)
    except sqlite3.DatabaseError as error:
        flaw = _in_brief(str(error))
    if flaw:
        raise HostError(f"{source} could not be copied as a sound database: {flaw}.")


def _put_in_place(draft: Path, path: Path) -> None:
    draft.chmod(0o600)
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    draft.rename(path)


async def _copy_rows(source: AsyncConnection, target: AsyncConnection) -> None:
    """Replaces every row of the target with the source's.

    The tables are read from the target, not from `schema`, since both may be at an older revision.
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
            await _carry_counter(source, target, table.name, await target.scalar(select(func.max(table.c.id))) or 0)


async def _carry_counter(source: AsyncConnection, target: AsyncConnection, table: str, highest: int) -> None:
    """Makes the target's next id for the table follow the last that either database gave out.

    Old buttons and fights name deleted rows by id, so the ids of those must stay spent.
    """
    spent = max(await _last_id(source, table), await _last_id(target, table))
    if target.dialect.name != "sqlite":
        if spent or highest:
            await target.execute(select(func.setval(func.pg_get_serial_sequence(table, "id"), max(spent, highest))))
    elif spent:
        await target.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        await target.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(spent, highest)))


async def _last_id(conn: AsyncConnection, table: str) -> int:
    if conn.dialect.name == "sqlite":
        return (await conn.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,))).scalar() or 0
    return await conn.scalar(select(func.pg_sequence_last_value(func.pg_get_serial_sequence(table, "id")))) or 0
