from tests.table import sheet


async def test_wounds_are_dealt_and_healed_between_fights(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash", regeneration=1))
    await t.do("GM", "gm damage", character="Ash", damage=11)
    await t.do("GM", "gm heal", character="Ash", damage=1)
    t.load((5, 2), (2, 2))
    assert "Ash: damage 10 → 4" in await t.do("GM", "campaign rest", weeks=2, days_rested=3, difficulty=5)
    assert "damage 4 → 2" in await t.do("GM", "campaign rest", weeks=1)
