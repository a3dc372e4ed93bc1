"""Checks that the database writes each commit to disk before the commit returns."""

from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncConnection

_FULL = 2


@dataclass(frozen=True)
class Durability:
    """A database's name and version, and the settings that must change for its commits to be synced to disk."""

    database: str
    settings_to_fix: tuple[str, ...]

    def __str__(self) -> str:
        if not self.settings_to_fix:
            return f"{self.database}, commits are synced."
        to_fix = " and ".join(self.settings_to_fix)
        return f"{self.database}, commits are NOT synced, so a crash can lose steps. Set {to_fix}."


async def read(conn: AsyncConnection) -> Durability:
    """Reads the sync settings from this connection, since they can differ between connections."""

    async def ask(statement: str) -> str:
        return str((await conn.exec_driver_sql(statement)).scalar_one())

    if conn.dialect.name == "sqlite":
        is_synced = int(await ask("PRAGMA synchronous")) >= _FULL
        return Durability(f"SQLite {await ask('SELECT sqlite_version()')}", () if is_synced else ("synchronous=FULL",))
    off = [f"{name}=on" for name in ("fsync", "synchronous_commit") if await ask(f"SHOW {name}") == "off"]
    return Durability(f"PostgreSQL {(await ask('SHOW server_version')).split()[0]}", tuple(off))
