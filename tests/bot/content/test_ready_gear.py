from bot.content import ready_gear
from bot.files import ready_sheets


async def test_everything_ready_made_can_be_used_through_like(t):
    for ready in ready_sheets.everyone():
        assert ready.sheet.name in await t.do("Ash", "character create", name=ready.sheet.name, like=ready.sheet.name)
    await t.do("Ash", "character create", name="Mule")
    for command, gear in (("weapon", ready_gear.WEAPONS), ("armor", ready_gear.ARMOR)):
        for name in gear:
            assert "Saved" in await t.do("Ash", f"{command} add", name=name, like=name)
            await t.do("Ash", f"{command} remove", name=name)
    assert len(ready_sheets.HEROES) >= 6 and len(ready_sheets.FOES) >= 10
