from tests.support.table import HIT, MISS, words


async def test_cover_formation_and_reactions_are_set_from_the_menu(t):
    await t.fight(["Pip", "Ash"])
    await t.more("Pip", "Cover")
    await t.choose("Pip", "Cover", "Ash")
    await t.more("Pip", "Formation")
    await t.click("Pip", "Repeat every round")
    assert "every turn" in await t.choose("Pip", "Add an action", "Powerful attack · Blade")
    await t.more("Bo", "Reactions")
    await t.choose("Bo", "Reactions", "Strike back for me")
    await t.choose("Bo", "Actions to save", "Save 3")
    done = await t.click("Bo", "Done")
    assert "saves 3 actions" in done and not done.messages[0].components
    assert all(x in words(t.tracker) for x in ("covers Ash", "will join Ash")) and "powerful attack" not in t.shown()
    await t.click("Pip", "End turn")
    t.load(MISS, HIT)
    await t.do("Ash", "attack", target="Bo")
    assert await t.of("Bo", "damage", "used_actions") == (4, 0)
    await t.click("Pip", "Remove the plan")
    assert "no plan" in await t.do("Pip", "formation show")


async def test_the_repeat_button_changes_the_plan_and_adding_to_a_plan_leaves_that_alone(t):
    await t.fight(["Pip", "Ash"])
    await t.more("Pip", "Formation")
    await t.choose("Pip", "Add an action", "Quick attack · Blade")
    assert "every turn" in await t.click("Pip", "Repeat every round")
    assert "[Use it only once]" in await t.more("Pip", "Formation")
    assert "next turn:" in await t.click("Pip", "Use it only once")
    await t.do("Pip", "formation plan", leader="Ash", action="evade", repeat=True)
    plan = await t.choose("Pip", "Add an action", "Quick attack · Blade")
    assert "every turn" in plan and "3. quick attack" in plan
    done = await t.click("Pip", "Done")
    assert "3. quick attack" in done and not done.messages[0].components


async def test_a_group_that_covers_its_own_first_member_is_told_so(t):
    await t.fight(foes=(), wolves=3)
    await t.more("GM", "Cover")
    assert "Wolf (all) covers Wolf 1" in await t.choose("GM", "Cover", "Wolf 1")
