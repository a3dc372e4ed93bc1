import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import DBAPIError

from bot.campaign_settings import CampaignSettings
from bot.errors import HostError
from bot.store import campaigns
from bot.store.connection.urls import parse_url
from bot.store.maintenance.backup import _copy_rows, prepare
from bot.store.maintenance.migrate import SCRIPTS, plain_connection, revisions, upgrade
from bot.store.schema import metadata
from tests.support.databases import contents
from tests.support.released import FIXTURES

pytestmark = pytest.mark.database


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
    assert [after.pop(new) for new in after.keys() - before.keys()] == [[]] * 8
    assert after.pop("characters") == [(*row, None, "", "{}", "{}") for row in before.pop("characters")]
    assert after.pop("audit") == [(*row, None) for row in before.pop("audit")]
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


def test_the_revisions_that_are_read_without_alembic_are_alembics_in_its_order():
    assert revisions() == [script.revision for script in ScriptDirectory(str(SCRIPTS)).walk_revisions()]
