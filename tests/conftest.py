"""Tests use SQLite, or with TEST_POSTGRES_URL set, a fresh database on that server for each."""

import asyncio
import logging
import os
import secrets

import pytest
from sqlalchemy import make_url

from bot.store.backup import restore
from bot.store.database import parse_url
from tests.released import FIXTURES
from tests.table import open_table

POSTGRES = os.environ.get("TEST_POSTGRES_URL")


def _administer(statement):
    import asyncpg

    async def run():
        conn = await asyncpg.connect(POSTGRES)
        await conn.execute(statement)
        await conn.close()

    loop = asyncio.new_event_loop()
    loop.run_until_complete(run())
    loop.close()


@pytest.fixture
def postgres_url():
    if not POSTGRES:
        pytest.skip("TEST_POSTGRES_URL is not set")
    name = f"mano_test_{secrets.token_hex(6)}"
    _administer(f"CREATE DATABASE {name}")
    yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    _administer(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database_url(request, tmp_path):
    return request.getfixturevalue("postgres_url") if POSTGRES else f"sqlite:///{tmp_path}/mano.db"


@pytest.fixture
async def t(database_url, caplog):
    """A table. A crash in a button or a timer is only logged, so anything logged as an error fails the test."""
    async with open_table(database_url) as table:
        yield table
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert table.expects_errors or not errors, logging.Formatter().format(errors[0])


@pytest.fixture
async def filled(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await restore(parse_url(database_url), FIXTURES / "mid-window.db", replace=False)
    return parse_url(database_url)
