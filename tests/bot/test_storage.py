import asyncio
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import MetaData
from sqlalchemy.exc import DBAPIError, IntegrityError

from bot.campaign_settings import CampaignSettings
from bot.errors import HostError
from bot.hosting.sole_use import sole_use
from bot.store import campaigns, fights
from bot.store.backup import _copy_rows, back_up, prepare, restore
from bot.store.database import parse_url
from bot.store.migrate import SCRIPTS, plain_connection, revisions, upgrade
from bot.store.schema import metadata
from tests.bot.test_compatibility import FIXTURES
from tests.table import HIT


async def contents(url):
    async with plain_connection(parse_url(url)) as conn:
        found = MetaData()
        await conn.run_sync(found.reflect)
        tables = (table for table in found.sorted_tables if table.name not in ("meta", "alembic_version"))
        return {table.name: (await conn.execute(table.select().order_by(*table.primary_key))).all() for table in tables}


@pytest.fixture
async def filled(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await restore(parse_url(database_url), FIXTURES / "mid-window.db", replace=False)
    return parse_url(database_url)


def a_later_release(folder, change):
    scripts = shutil.copytree(SCRIPTS, folder / "migrations")
    head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = 'later', {revisions()[0]!r}\n"
    (scripts / "versions" / "later.py").write_text(f"{head}def upgrade():\n    {change}\n")
    return scripts


async def test_the_migrations_build_the_schema_that_the_code_expects(database_url):
    await prepare(parse_url(database_url))
    async with plain_connection(parse_url(database_url)) as conn:
        assert await conn.run_sync(lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)) == []


async def test_a_migration_is_preceded_by_a_backup_and_rebuilding_a_table_keeps_its_children(filled, tmp_path):
    before = await contents(filled)
    rebuild = "with op.batch_alter_table('campaigns') as table: table.alter_column('name', nullable=True)"
    await prepare(filled, a_later_release(tmp_path, rebuild))
    (backup,) = (tmp_path / "backups").glob("before-migration-*.db")
    assert await contents(filled) == before == await contents(f"sqlite:///{backup}")


async def test_a_database_of_1_0_0_keeps_its_settings_rows_and_spent_ids(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    url, old = parse_url(database_url), shutil.copy(FIXTURES / "mid-window.db", tmp_path / "old.db")
    with closing(sqlite3.connect(old)) as file, file:
        file.execute(
            "UPDATE campaigns SET window_seconds = 600, resolution = 'in-order', npc_reactions = 'pass', "
            "sheet_editing = 'gm'"
        )
        file.execute("UPDATE sqlite_sequence SET seq = 41 WHERE name = 'campaigns'")
        (server,) = file.execute("SELECT id FROM servers").fetchone()
    async with plain_connection(parse_url(f"sqlite:///{old}")) as source, plain_connection(url) as target:
        await upgrade(target, "0001")
        await _copy_rows(source, target)
        await target.commit()
    before = await contents(url)
    await prepare(url)
    after = await contents(url)
    assert len(after.pop("campaigns")) == len(before.pop("campaigns")) and after == before and after["steps"]
    async with plain_connection(url) as conn:
        settings = {campaign.settings for campaign in await campaigns.on_server(conn, server)}
        assert settings == {CampaignSettings(600, "in-order", "pass", "gm")}
        assert await campaigns.create(conn, server, "Next", None) == 42


async def test_a_migration_that_fails_changes_nothing(filled, tmp_path):
    before = await contents(filled)
    with pytest.raises(DBAPIError):
        await prepare(filled, a_later_release(tmp_path, "op.drop_table('audit'); op.drop_table('nothing')"))
    assert await contents(filled) == before


async def test_a_newer_database_is_refused_untouched(filled, tmp_path):
    await prepare(filled, a_later_release(tmp_path, "pass"))
    files = {path: path.read_bytes() for path in tmp_path.glob("*.db")}
    with pytest.raises(HostError, match="newer release"):
        await prepare(filled)
    assert files == {path: path.read_bytes() for path in tmp_path.glob("*.db")}


async def test_a_backup_taken_in_mid_play_restores_to_a_fight_that_goes_on(t, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    url = parse_url(t.url)
    await back_up(url, tmp_path / "copy.db")
    await t.do("GM", "gm damage", character="Bo", damage=9)
    await t.env.bot.close()
    with pytest.raises(HostError, match="--replace"):
        await restore(url, tmp_path / "copy.db", replace=False)
    kept = await restore(url, tmp_path / "copy.db", replace=True)
    await t.restart()
    t.load(HIT)
    await t.click("Bo", "Pass")
    assert await t.of("Bo", "damage") == 2 and kept.exists()
    assert "active character" in await t.do("Zed", "character create", name="Newcomer")


async def test_sqlite_moves_to_postgresql_and_back_with_every_row_and_counter(postgres_url, tmp_path):
    original = shutil.copy(FIXTURES / "mid-window.db", tmp_path / "original.db")
    with closing(sqlite3.connect(original)) as file, file:
        file.execute("UPDATE sqlite_sequence SET seq = 77 WHERE name = 'encounters'")
    await restore(parse_url(postgres_url), original, replace=False)
    await prepare(parse_url(f"sqlite:///{original}"))
    await back_up(parse_url(postgres_url), tmp_path / "back.db")
    assert (
        await contents(f"sqlite:///{original}")
        == await contents(postgres_url)
        == await contents(f"sqlite:///{tmp_path}/back.db")
    )
    with closing(sqlite3.connect(tmp_path / "back.db")) as file:
        assert file.execute("SELECT seq FROM sqlite_sequence WHERE name = 'encounters'").fetchall() == [(77,)]


@pytest.mark.parametrize(
    "data", [b"", b"not a database at all", (FIXTURES / "mid-window.db").read_bytes()[:30_000]], ids=len
)
async def test_a_damaged_backup_restores_nothing(filled, tmp_path, data):
    before = await contents(filled)
    (tmp_path / "bad.db").write_bytes(data)
    with pytest.raises(HostError):
        await restore(filled, tmp_path / "bad.db", replace=True)
    assert await contents(filled) == before


async def test_a_second_process_or_a_restore_is_refused_while_the_bot_runs(filled):
    async with sole_use(filled, [0]):
        for shards in ([0], None):
            with pytest.raises(HostError, match="Another process"):
                await sole_use(filled, shards).__aenter__()


async def test_a_second_writer_fails_alone_even_in_a_shared_commit(t):
    await t.fight()
    app = t.env.bot.app
    record = await app.batches.live_in(t.channel.id)
    step = fights.StepRow(record.seq + 1, 0, None, None, (), None)
    rivals = (fights.Advance(replace(record), record.fight.but(name=name), step) for name in ("First", "Second"))
    first, second = await asyncio.gather(*map(app.batches.advance, rivals), return_exceptions=True)
    assert first is None and isinstance(second, IntegrityError) and (await t.export())["name"] == "First"


async def test_old_snapshots_are_let_go(t):
    await t.fight()
    for _ in range(90):
        await t.do("GM", "gm skip")
    kept = [row.seq for row in (await contents(t.url))["steps"] if row.snapshot]
    assert 20 <= len(kept) <= 52 and kept == list(range(kept[0], kept[-1] + 1))
