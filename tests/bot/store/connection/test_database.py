import asyncio
import logging
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from sqlalchemy import make_url, text
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import HostError
from bot.store.connection import durability, urls
from bot.store.connection.database import Database
from bot.store.connection.timeouts import Timeouts
from bot.store.connection.urls import parse_url
from bot.store.maintenance.migrate import plain_connection
from tests.support.proxy import proxy_before

pytestmark = pytest.mark.database

OUTAGE = (SQLAlchemyError, OSError)
QUICK = Timeouts(connect=1, ping=0.3, statement=0.5)
END_THE_OTHERS = (
    "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity "
    "WHERE datname = current_database() AND pid <> pg_backend_pid()"
)


@asynccontextmanager
async def opened(url, timeouts=QUICK):
    db = Database(url, timeouts)
    try:
        async with asyncio.timeout(30) as limit:
            yield db
        assert not limit.expired()
    finally:
        await db.close()


async def ask(connection, statement="SELECT 1"):
    async with connection as conn:
        return await conn.scalar(text(statement))


async def fill_the_pool(db):
    async with AsyncExitStack() as stack:
        for _ in range(10):
            await stack.enter_async_context(db.read())


@pytest.fixture
async def proxy(postgres_url, caplog):
    async with proxy_before(postgres_url) as proxy:
        yield proxy
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("failure", ["go_silent", "cut"])
async def test_pooled_connections_that_died_while_idle_fail_nobody(proxy, failure):
    async with opened(proxy.url) as db:
        await fill_the_pool(db)
        getattr(proxy, failure)()
        assert [await ask(use()) for use in (db.read, db.write) * 6] == [1] * 12


@pytest.mark.parametrize("failure", ["go_silent", "cut", "terminate"])
@pytest.mark.parametrize("moment", ["statement", "commit", "rollback", "stream"])
async def test_a_connection_lost_in_use_fails_once_with_an_error_that_the_bot_catches(
    proxy, postgres_url, failure, moment
):
    async with opened(proxy.url) as db:
        await fill_the_pool(db)
        with pytest.raises(OUTAGE, match=r"\w"):
            async with db.write() as conn:
                rows = await conn.stream(text("SELECT generate_series(1, 5000)"))
                if failure == "terminate":
                    await ask(plain_connection(parse_url(postgres_url)), END_THE_OTHERS)
                    await asyncio.sleep(0.2)
                else:
                    getattr(proxy, failure)()
                if moment == "statement":
                    await conn.scalar(text("SELECT 2"))
                elif moment == "stream":
                    await rows.all()
                elif moment == "rollback":
                    await conn.rollback()
        assert [await ask(db.write()) for _ in range(11)] == [1] * 11


@pytest.mark.parametrize("newcomers", ["silence", "hang up", "starting up"])
async def test_a_server_that_is_away_gives_errors_that_the_bot_catches_until_it_is_back(proxy, newcomers):
    async with opened(proxy.url) as db:
        await fill_the_pool(db)
        proxy.newcomers = newcomers
        proxy.cut()
        plain = plain_connection(parse_url(f"{proxy.url}?connect_timeout=0.3"))
        for connection in (db.write(), db.snapshot(), plain):
            with pytest.raises(OUTAGE, match=r"\w"):
                await ask(connection)
        proxy.newcomers = "pass"
        assert [await ask(db.read()) for _ in range(11)] == [1] * 11


async def test_a_session_that_the_bot_has_lost_gives_up_its_row_locks(proxy):
    async with opened(proxy.url, QUICK._replace(idle_in_transaction=0.5)) as db, opened(proxy.url, Timeouts()) as other:
        async with db.write() as conn:
            await conn.execute(text("CREATE TABLE counter AS SELECT 0 AS n"))
        with pytest.raises(OUTAGE):
            async with db.write() as conn:
                await conn.execute(text("UPDATE counter SET n = 100"))
                proxy.go_silent()
        assert await ask(other.write(), "UPDATE counter SET n = n + 1 RETURNING n") == 1
        assert await ask(other.write(), "SHOW idle_in_transaction_session_timeout") == "1min"


async def test_a_slow_statement_is_stopped_in_the_pool_but_not_in_a_migration(postgres_url):
    url, slow = f"{postgres_url}?command_timeout=0.2", "SELECT 1 FROM pg_sleep(0.6)"
    async with opened(url, Timeouts()) as db:
        with pytest.raises(SQLAlchemyError, match="statement timeout"):
            await ask(db.read(), slow)
    assert await ask(plain_connection(parse_url(url)), slow) == 1


async def test_an_address_from_a_hosting_service_works(postgres_url):
    url = (
        f"{postgres_url}?sslmode=prefer&channel_binding=require&application_name=my%20bot&connect_timeout=10"
        "&options=-c%20work_mem%3D7MB&target_session_attrs=read-write&keepalives=1&gssencmode=disable"
    )
    async with opened(url) as db:
        assert await ask(db.read(), "SHOW application_name") == "my bot"
        assert await ask(plain_connection(db.url), "SHOW work_mem") == "7MB"
        assert ": channel_binding, keepalives." in urls.ignored_parameters_warning(db.url)


async def test_an_address_in_sqlalchemys_own_form_works(postgres_url):
    url = make_url(postgres_url)
    query = {"host": f"{url.host}:{url.port or 5432}", "ssl": "prefer", "prepared_statement_cache_size": "0"}
    async with opened(url._replace(host=None, port=None).update_query_dict(query)) as db:
        assert await ask(db.read(), "SELECT current_database()") == url.database
        assert urls.ignored_parameters_warning(db.url) is None


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("pgbouncer=true", "'pgbouncer'"),
        ("gssencmode=require", "'gssencmode'"),
        ("connect_timeout=soon", "number of seconds"),
        ("prepared_statement_cache_size=big", "not usable"),
        ("sslmode=always", "sslmode"),
        ("target_session_attrs=best", "target_session_attrs"),
        ("sslmode=verify-full&sslrootcert=missing.pem", "certificate file"),
    ],
)
async def test_an_unusable_parameter_is_named(postgres_url, query, told):
    with pytest.raises((HostError, *OUTAGE), match=told):
        await ask(plain_connection(parse_url(f"{postgres_url}?{query}")))


def test_a_port_that_would_wrap_round_is_refused():
    with pytest.raises(HostError, match="port"):
        parse_url("postgresql://mano@localhost:99999/mano")


async def test_snapshots_keep_their_state_and_starve_nobody(database_url):
    async with opened(database_url, Timeouts(idle_in_transaction=5)) as db, AsyncExitStack() as stack:
        async with db.write() as conn:
            await conn.execute(text("CREATE TABLE counter AS SELECT 0 AS n"))
        snapshots = [await stack.enter_async_context(db.snapshot()) for _ in range(4)]
        assert [await each.scalar(text("SELECT n FROM counter")) for each in snapshots] == [0] * 4
        await ask(db.write(), "UPDATE counter SET n = 1 RETURNING n")
        readers = [await stack.enter_async_context(db.read()) for _ in range(4 if db.file else 10)]
        assert {await each.scalar(text("SELECT n FROM counter")) for each in readers} == {1}
        assert await snapshots[0].scalar(text("SELECT n FROM counter")) == 0


async def test_every_sqlite_connection_flushes_the_drive(tmp_path):
    async with opened(f"sqlite:///{tmp_path}/mano.db") as db:
        for pragma in ("fullfsync", "checkpoint_fullfsync"):
            assert [await ask(each, f"PRAGMA {pragma}") for each in (db.write(), plain_connection(db.url))] == [1, 1]


async def test_an_old_sqlite_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(HostError, match=r"needs 3\.35 or newer"):
        await ask(plain_connection(parse_url(f"sqlite:///{tmp_path}/mano.db")))
    assert not list(tmp_path.iterdir())


async def test_a_connection_that_does_not_sync_is_found_out(database_url):
    async with opened(database_url) as db, db.write() as conn:
        assert str(await durability.read(conn)).endswith(", commits are synced.")
        await conn.execute(text("PRAGMA synchronous=NORMAL" if db.file else "SET synchronous_commit = off"))
        assert "commits are NOT synced" in (said := str(await durability.read(conn)))
        assert ("synchronous=FULL" if db.file else "synchronous_commit=on") in said


async def test_a_large_write_ahead_log_is_emptied_too(tmp_path):
    db = Database(f"sqlite:///{tmp_path}/large.db")
    async with db.write() as conn:
        await conn.exec_driver_sql("CREATE TABLE filler AS SELECT zeroblob(10000000) AS bytes")
    assert await db.wipe_deleted() and (tmp_path / "large.db-wal").stat().st_size == 0
    await db.close()
