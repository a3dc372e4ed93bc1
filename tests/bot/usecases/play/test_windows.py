from tests.table import BLADE, sheet


async def test_a_late_or_repeated_click_is_told_so_and_changes_nothing(t):
    await t.fight(["Ash", "Pip"], ["Bo", "Cy"])
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Strike")
    assert "already acted" in await t.click("Bo", "Strike")
    await t.click("Cy", "Other…")
    await t.restart()
    await t.wait(61)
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


async def test_only_if_attacked_closes_the_window_for_a_bystander_and_not_for_the_attacked(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Ash", "attack", target="Bo")
    assert "This window still waits for Bo" in await t.tap("Bo", "Only if attacked")
    await t.click("Cy", "Other…")
    await t.tap("Cy", "Only if attacked")
    await t.tap("Bo", "Pass")
    await t.do("Ash", "attack", target="Cy")
    assert "Bo" not in t.window.content
    await t.do("GM", "gm undo")
    assert "asked as a bystander again" in await t.do("GM", "gm undo")


async def test_strike_opens_the_menu_for_an_archer_who_would_have_to_walk_in_and_punch(t):
    bow = {"name": "Bow", "kind": "bow", "range": 50, "hands": 2}
    await t.fight([sheet("Ash", weapons=[BLADE | {"reach": 3}])], [sheet("Bo", weapons=[bow])])
    await t.do("GM", "map create")
    for name, square in (("Ash", "A1"), ("Bo", "E1")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("Ash", "attack", target="Bo")
    assert "Draw and shoot" in await t.tap("Bo", "Strike") and await t.of("Bo", "square", "used_actions") == ("E1", 0)


async def test_only_if_attacked_shows_in_the_status_and_choosing_a_mode_ends_it(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Ash", "attack", target="Bo")
    await t.tap("Cy", "Only if attacked")
    assert "Until your next turn" in await t.tap("Cy", "Only if attacked")
    assert "asked only if attacked" in await t.do("Cy", "status", character="Cy")
    await t.do("Cy", "reactions", mode="ask")
    assert "Cy may join in" in t.window.content
