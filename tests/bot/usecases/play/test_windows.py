from tests.table import sheet


async def test_a_late_or_repeated_click_is_told_so_and_changes_nothing(t):
    await t.fight(["Ash", "Pip"], ["Bo", "Cy"])
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Strike")
    assert "already acted" in await t.click("Bo", "Strike")
    await t.click("Cy", "Other…")
    await t.wait(21)
    await t.do("Ash", "attack", target="Bo")
    late = await t.choose("Cy", "Attack Ash", "Quick")
    assert late.private and "Too late" in late and await t.of("Cy", "used_actions") == 0


async def test_passing_on_ones_own_turn_offers_to_end_it(t):
    await t.fight()
    offer = await t.refusal("Ash", "pass")
    await t.click("Ash", "End turn", offer.messages[0])
    assert await t.turn() == "Bo"


async def test_passing_for_the_turn_in_an_enemys_window_keeps_ones_cover_and_says_so(t):
    await t.fight([sheet("Ash", speed=6), "Pip"], [sheet("Bo", speed=6)])
    await t.do("Pip", "cover", ally="Ash")
    await t.do("Ash", "attack", target="Bo")
    assert "still gives cover" in await t.click("Pip", "Pass this turn")
    await t.click("Bo", "Strike")
    assert await t.phase() == "cover"
    await t.click("Pip", "Pass this turn")
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Strike")
    assert await t.phase() == "turn"
