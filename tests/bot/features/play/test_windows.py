from tests.support.table import BLADE, items, labels, sheet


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
    assert "still gives cover" in await t.do("Pip", "pass", rest_of_turn=True)
    await t.click("Bo", "Strike")
    assert await t.phase() == "cover"
    await t.more("Pip", "Pass this turn")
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
    assert not any("Bo" in line for line in t.window.content.splitlines() if "may interfere" in line)
    await t.do("GM", "gm undo")
    assert "asked in every window again" in await t.do("GM", "gm undo")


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
    button = items(t.window)[-1]
    await t.tap("Cy", "Only if attacked")
    assert "Only if attacked" not in labels(t.window)
    assert "Until your next turn" in await t.press("Cy", button.custom_id)
    assert "asked only if attacked" in await t.do("Cy", "status", character="Cy")
    await t.do("Cy", "reactions", mode="ask")
    assert "Cy may interfere" in t.window.content


async def shot_at_from_afar(t, **options):
    gun = {"name": "Gun", "kind": "gun", "range": 50, "shots": 6}
    await t.fight([sheet("Ash", weapons=[gun], reach=3)], start=False, **options)
    await t.do("GM", "map create", width=26, height=3)
    await t.do("GM", "map place", character="Ash", square="A2")


async def test_strike_with_nothing_in_reach_opens_the_menu_and_keeps_the_chance_to_evade(t):
    await shot_at_from_afar(t)
    await t.do("GM", "map place", character="Bo", square="Z2")
    await t.do("GM", "encounter start")
    await t.do("Ash", "attack", target="Bo")
    menu = await t.tap("Bo", "Strike")
    assert menu.private and "No enemy can be attacked from here" in menu and await t.phase() == "interference"
    await t.choose("Bo", "Choose an action", "Evade")
    assert "Bo interferes and evades" in t.shown()


async def test_strike_for_several_strikes_with_those_that_can_and_asks_about_the_rest(t):
    await shot_at_from_afar(t, foes=(), wolves=2)
    await t.do("GM", "manoeuvre add", character="Ash", name="Volley", combat=3, power=1, reach=30, targets=2)
    await t.do("GM", "gm sync-sheet", character="Ash")
    for name, square in (("Wolf 1", "B2"), ("Wolf 2", "Z2")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("GM", "encounter start")
    await t.do("Ash", "use", manoeuvre="Volley")
    assert "Wolf 2" in await t.tap("GM", "Strike") and await t.phase() == "interference"
    assert [await t.of(f"Wolf {n}", "used_actions") for n in (1, 2)] == [1, 0]
