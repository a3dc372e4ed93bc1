import pytest

from tests.support.table import HIT

pytestmark = pytest.mark.database


async def test_settings_reach_new_fights_and_can_keep_players_from_editing(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "campaign settings", window="45s", npc_reactions="pass", sheet_editing="gm")
    assert "Windows last 45 s" in await t.do("GM", "encounter new")
    assert "only a GM writes" in await t.do("Ash", "character create", name="Giant", health=999)
    await t.do("Ash", "encounter join", character="Pikeman")
    assert "only a GM writes" in await t.do("Ash", "weapon add", name="Cannon")
    await t.do("GM", "encounter add", character="Bandit")
    await t.do("GM", "encounter start")
    t.load(HIT)
    assert "Bandit ❤️4/6" in await t.do("Ash", "attack", target="Bandit")
