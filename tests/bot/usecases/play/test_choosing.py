from tests.table import HIT, MISS, words


async def test_cover_formation_and_reactions_are_set_from_the_tracker(t):
    await t.fight(["Pip", "Ash"])
    await t.click("Pip", "Cover")
    await t.choose("Pip", "Cover", "Ash")
    await t.click("Pip", "Formation")
    await t.click("Pip", "Once only")
    assert "every turn" in await t.choose("Pip", "Add an action", "Powerful attack · Blade")
    await t.click("Bo", "Reactions")
    await t.choose("Bo", "Reactions", "strike-back")
    await t.choose("Bo", "Keep", "Keep 3")
    assert "covering Ash · will act with Ash" in words(t.tracker) and "powerful" not in t.shown()
    await t.click("Pip", "End turn", t.tracker)
    t.load(MISS, HIT)
    await t.do("Ash", "attack", target="Bo")
    assert await t.of("Bo", "damage", "used_actions") == (4, 0)
    await t.click("Pip", "Cancel the plan")
    assert "no plan" in await t.do("Pip", "formation show")
