import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.errors import HostError
from bot.store.connection.urls import parse_url
from bot.store.maintenance.backup import back_up, prepare, restore
from bot.store.maintenance.migrate import plain_connection
from tests.support.databases import contents
from tests.support.released import FIXTURES
from tests.support.table import HIT, words

pytestmark = pytest.mark.database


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
    assert "💡" in words(t.window)
    t.load(HIT)
    await t.click("Bo", "Pass")
    assert await t.of("Bo", "damage") == 2 and kept.exists()
    assert "💡" not in await t.do("Ash", "attack", target="Bo"), "the backup forgot what Bo has had explained"
    assert "active character" in await t.do("Zed", "character create", name="Newcomer")


async def test_sqlite_moves_to_postgresql_and_back_with_every_row_and_counter(postgres_url, tmp_path):
    original = shutil.copy(FIXTURES / "mid-window.db", tmp_path / "original.db")
    with closing(sqlite3.connect(original)) as file, file:
        file.execute("UPDATE sqlite_sequence SET seq = 77 WHERE name = 'encounters'")
    await restore(parse_url(postgres_url), original, replace=False)
    await prepare(parse_url(f"sqlite:///{original}"))
    await back_up(parse_url(postgres_url), tmp_path / "back.db")
    await restore(parse_url(f"sqlite:///{tmp_path}/stayed.db"), original, replace=False)
    assert (
        await contents(f"sqlite:///{tmp_path}/stayed.db")
        == await contents(postgres_url)
        == await contents(f"sqlite:///{tmp_path}/back.db")
    )
    before, after = await contents(f"sqlite:///{original}"), await contents(postgres_url)
    # A restore notes in each live fight that it has to be shown again.
    assert {table for table in before if before[table] != after[table]} == {"encounters"}
    assert [row.state for row in before["encounters"]] == [row.state for row in after["encounters"]]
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


@pytest.mark.parametrize("damaged_at", [0, 8192])
async def test_a_damaged_database_is_set_aside_for_a_restore_but_only_on_request(tmp_path, damaged_at):
    url = parse_url(f"sqlite:///{tmp_path}/mano.db")
    await restore(url, FIXTURES / "mid-window.db", replace=False)
    before = await contents(url)
    with (tmp_path / "mano.db").open("r+b") as file:
        file.seek(damaged_at)
        file.write(b"\xff" * 8192)
    damaged = (tmp_path / "mano.db").read_bytes()
    with pytest.raises(HostError, match=r"is damaged.*--replace"):
        await restore(url, FIXTURES / "mid-window.db", replace=False)
    assert (tmp_path / "mano.db").read_bytes() == damaged
    kept = await restore(url, FIXTURES / "mid-window.db", replace=True)
    assert kept.read_bytes() == damaged and await contents(url) == before


async def test_an_empty_database_is_not_backed_up(database_url, tmp_path):
    (tmp_path / "mano.db").touch()
    with pytest.raises(HostError, match="is empty"):
        await back_up(parse_url(database_url), tmp_path / "copy.db")
    assert not (tmp_path / "copy.db").exists()


@pytest.mark.parametrize("in_a_window", [False, True])
async def test_after_a_restore_only_the_restored_moment_has_controls(t, tmp_path, monkeypatch, in_a_window):
    monkeypatch.chdir(tmp_path)
    await t.fight()
    await back_up(parse_url(t.url), tmp_path / "copy.db")
    await t.do("Ash", "done")
    await t.do("Bo", "attack", target="Ash")
    if not in_a_window:
        await t.click("Ash", "Pass")
    await t.env.bot.close()
    await restore(parse_url(t.url), tmp_path / "copy.db", replace=True)
    for _ in range(2):
        await t.restart()
        assert t.shown().count("The host has restored a backup") == 1 and "Ash's turn" in words(t.tracker)
        assert t.public_with("End turn") == [t.last] and not t.public_with("Strike")
    await t.click("Ash", "End turn")
    assert "Bo's turn" in words(t.tracker)


async def test_a_window_that_an_old_backup_brings_back_has_its_whole_time_again(t, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await t.fight(window="12h")
    await t.do("Ash", "attack", target="Bo")
    await back_up(parse_url(t.url), tmp_path / "copy.db")
    await t.click("Bo", "Pass")
    await t.env.bot.close()
    await restore(parse_url(t.url), tmp_path / "copy.db", replace=True)
    await t.restart(86400)
    await t.wait(11 * 3600)
    assert await t.phase() == "interference"
    await t.wait(2 * 3600)
    assert await t.phase() == "turn"


async def test_a_spar_that_is_long_over_hears_nothing_of_a_restore(t, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await t.do("Ash", "spar")
    await t.do("Ash", "encounter leave")
    await t.env.bot.close()
    await back_up(parse_url(t.url), tmp_path / "copy.db")
    await restore(parse_url(t.url), tmp_path / "copy.db", replace=True)
    await t.restart()
    assert "restored" not in t.shown() and "[Rematch]" in words(t.last)


async def test_a_damaged_database_behind_a_link_is_replaced_where_it_lies(tmp_path):
    real, link = tmp_path / "volume.db", tmp_path / "mano.db"
    real.write_bytes(b"damaged" * 1000)
    link.symlink_to(real)
    kept = await restore(parse_url(f"sqlite:///{link}"), FIXTURES / "mid-window.db", replace=True)
    assert link.is_symlink() and kept.read_bytes() == b"damaged" * 1000
    assert (await contents(f"sqlite:///{real}"))["steps"]


async def test_a_database_that_has_lost_a_table_is_not_called_restored(filled):
    async with plain_connection(filled) as conn:
        await conn.exec_driver_sql("DROP TABLE steps")
        await conn.commit()
    with pytest.raises(HostError, match="lost its table steps"):
        await restore(filled, FIXTURES / "mid-window.db", replace=True)
