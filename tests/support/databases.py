"""Reads every row of a database, so that tests can compare two."""

from sqlalchemy import MetaData

from bot.store.connection.urls import parse_url
from bot.store.maintenance.migrate import plain_connection


async def contents(url):
    async with plain_connection(parse_url(url)) as conn:
        found = MetaData()
        await conn.run_sync(found.reflect)
        tables = (table for table in found.sorted_tables if table.name not in ("meta", "alembic_version"))
        return {table.name: (await conn.execute(table.select().order_by(*table.primary_key))).all() for table in tables}
