import pytest

from tests.support.table import sheet


@pytest.mark.database
async def test_an_edited_sheet_reaches_the_fight_only_by_sync_and_keeps_wounds(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=4)
    await t.do("Bo", "character edit", health=30)
    assert await t.of("Bo", "health", "damage_penalty") == (12, 1)
    await t.do("GM", "gm sync-sheet", character="Bo")
    assert await t.of("Bo", "health", "damage", "damage_penalty") == (30, 4, 0)
    audit = await t.do("GM", "gm audit", user=t["Bo"])
    assert "Edited Bo: health 12 → 30" in audit and "deals" not in audit


async def test_a_lobby_follows_its_sheets_at_once(t):
    await t.fight(wolves=2, start=False)
    assert "sync-sheet" not in await t.do("Bo", "character edit", name="Boris", health=20)
    await t.do("Bo", "weapon add", name="Pike", slot="stowed")
    await t.do("Bo", "weapon remove", name="Blade")
    await t.do("Bo", "weapon edit", name="Pike", slot="main")
    await t.upload("GM", sheet("Wolf", speed=4), npc=True)
    await t.click("GM", "Confirm")
    assert "Boris ❤️20/20 ●●●" in t.shown() and "Wolf 2 ❤️12/12 ●●●●" in t.shown()
    await t.do("GM", "gm undo")
    assert await t.of("Boris", "health") == 20
    await t.do("GM", "encounter start")
    assert await t.turn() == "Boris"
    assert "until a GM uses /gm sync-sheet" in await t.do("Bo", "character edit", name="Boz")
    assert "Boris is now called Boz" in await t.do("GM", "gm sync-sheet", character="Boris")
