"""Tests use SQLite, or with TEST_POSTGRES_URL set, a fresh database on that server for each.

CI repeats on PostgreSQL only the tests that are marked `database`. Between them they must run every SQL statement in
`bot/store`, so mark the test of a new one.
"""

import asyncio
import logging
import os
import secrets
import shutil
from contextlib import contextmanager

import pytest
from sqlalchemy import make_url

from bot.hosting.running import tune_interpreter
from bot.settings import HostSettings
from bot.store.connection.urls import parse_url, sqlite_file
from bot.store.maintenance.backup import prepare, restore
from tests.support import speed_ups
from tests.support.released import FIXTURES
from tests.support.table import open_table

POSTGRES = os.environ.get("TEST_POSTGRES_URL")

# Whoever runs the tests may host a bot too, and the tests' real processes would inherit its settings.
for setting in HostSettings.model_fields:
    os.environ.pop(setting.upper(), None)


def _run(coroutine):
    """On a loop of its own, which leaves the tests' loop alone."""
    loop = asyncio.new_event_loop()
    loop.run_until_complete(coroutine)
    loop.close()


def _administer(statement):
    import asyncpg

    async def run():
        conn = await asyncpg.connect(POSTGRES)
        await conn.execute(statement)
        await conn.close()

    _run(run())


def pytest_configure():
    speed_ups.keep_temporary_files_in_memory()
    speed_ups.collect_garbage_less_often()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since some tests mostly wait for another process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS", cores + 1))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that runs only on PostgreSQL is marked `database`, or CI would never run it."""
    for item in items:
        if "postgres_url" in getattr(item, "fixturenames", ()):
            item.add_marker("database")


def pytest_collection_finish():
    tune_interpreter()
    # `tune_interpreter` has just put the bot's own thresholds back.
    speed_ups.collect_garbage_less_often()
    speed_ups.share_compiled_sql()
    speed_ups.copy_payloads_quickly()
    speed_ups.read_the_clock_quickly()
    speed_ups.track_callbacks_quickly()


@contextmanager
def _postgres_database(template="template1"):
    name = f"mano_test_{secrets.token_hex(6)}"
    _administer(f"CREATE DATABASE {name} TEMPLATE {template}")
    yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    _administer(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def migrated_template():
    """The name of an empty PostgreSQL database, for each table to copy instead of migrating its own."""
    with _postgres_database() as url:
        _run(prepare(parse_url(url)))
        yield make_url(url).database


@pytest.fixture
def postgres_url(request):
    if not POSTGRES:
        pytest.skip("TEST_POSTGRES_URL is not set")
    template = request.getfixturevalue("migrated_template") if "t" in request.fixturenames else "template1"
    with _postgres_database(template) as url:
        yield url


@pytest.fixture
def database_url(request, tmp_path):
    return request.getfixturevalue("postgres_url") if POSTGRES else f"sqlite:///{tmp_path}/mano.db"


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """An empty SQLite database, for each table to copy instead of migrating its own."""
    file = tmp_path_factory.mktemp("migrated") / "mano.db"
    _run(prepare(parse_url(f"sqlite:///{file}")))
    return file


@pytest.fixture
async def t(database_url, migrated_file, caplog):
    """A table. A crash in a button or a timer is only logged, so anything logged as an error fails the test."""
    if file := sqlite_file(parse_url(database_url)):
        shutil.copy(migrated_file, file)
    async with open_table(database_url) as table:
        yield table
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert table.expects_errors or not errors, logging.Formatter().format(errors[0])


@pytest.fixture
async def filled(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await restore(parse_url(database_url), FIXTURES / "mid-window.db", replace=False)
    return parse_url(database_url)
