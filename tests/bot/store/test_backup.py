import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.errors import HostError
from bot.store.backup import back_up, prepare, restore
from bot.store.urls import parse_url
from tests.databases import contents
from tests.released import FIXTURES
from tests.table import HIT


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
