from tests.support.table import HIT, MISS, words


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
    assert "covering Ash · will act with Ash" in words(t.tracker) and "powerful attack" not in t.shown()
    await t.click("Pip", "End turn")
    t.load(MISS, HIT)
    await t.do("Ash", "attack", target="Bo")
    assert await t.of("Bo", "damage", "used_actions") == (4, 0)
    await t.click("Pip", "Cancel the plan")
    assert "no plan" in await t.do("Pip", "formation show")


async def test_the_repeat_button_changes_the_plan_and_adding_to_a_plan_leaves_that_alone(t):
    await t.fight(["Pip", "Ash"])
    await t.click("Pip", "Formation")
    await t.choose("Pip", "Add an action", "Quick attack · Blade")
    assert "every turn" in await t.click("Pip", "Once only")
    assert "[Repeats every round]" in await t.click("Pip", "Formation")
    assert "next turn:" in await t.click("Pip", "Repeats every round")
    await t.do("Pip", "formation plan", leader="Ash", action="evade", repeat=True)
    plan = await t.choose("Pip", "Add an action", "Quick attack · Blade")
    assert "every turn" in plan and "3. quick attack" in plan


async def test_a_group_that_covers_its_own_first_member_is_told_so(t):
    await t.fight(foes=(), wolves=3)
    await t.click("GM", "Cover")
    assert "Wolf (all) covers Wolf 1" in await t.choose("GM", "Cover", "Wolf 1")
