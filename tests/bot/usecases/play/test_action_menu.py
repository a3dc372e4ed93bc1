from tests.table import BLADE, HIT, Answer, sheet, words

KNIFE = BLADE | {"name": "Knife | left", "power": 2, "slot": "second"}


async def test_the_menu_offers_only_what_is_legal_with_its_cost_and_chance(t):
    await t.fight([sheet("Ash", weapons=[BLADE, KNIFE])])
    await t.do("Bo", "reactions", mode="pass")
    menu = await t.click("Ash", "Attack")
    assert menu.private and "<Strategic attack · Blade: 2 actions · 58% to hit" in menu
    menu = await t.choose("Ash", "Attack Bo", "Powerful attack · Blade")
    assert "Powerful" not in menu and "<Quick attack · Knife | left: second weapon's counter · 42% to hit" in menu
    t.load(HIT)
    await t.choose("Ash", "Attack Bo", "Quick attack · Knife")
    assert (await t.of("Bo", "damage"), await t.of("Ash", "second_weapon")) == (1, "used")


async def test_other_actions_grapples_and_improvising_need_no_command(t):
    await t.fight([sheet("Ash", speed=6)])
    await t.do("Bo", "reactions", mode="pass")
    await t.click("Ash", "Act")
    await t.choose("Ash", "Choose an action", "Stow")
    await t.click("Ash", "All actions")
    await t.click("Ash", "Grapples: hold on")
    t.load(HIT)
    await t.choose("Ash", "Attack Bo", "Grapple: throw")
    assert await t.of("Bo", "on_ground", "hold") == (True, None)
    form = await t.choose("Ash", "Do something else", "Improvise")
    await t.restart()
    filled = {"description": "Swing from the lamp", "cost": ["powerful"], "difficulty": "5", "modifier": "+2"}
    Answer(await t["Ash"].submit_modal(form.result, filled))
    assert "“Swing from the lamp”" in t.shown() and "🎲3 + 2 modifier = 5 against 🎲3 + 5 difficulty" in t.shown()


async def test_a_gm_plays_a_whole_group_with_the_clicks_of_one(t):
    await t.fight([sheet("Ash", health=99)], (), wolves=3)
    await t.do("Ash", "reactions", mode="pass")
    await t.do("Ash", "done")
    await t.click("GM", "Attack")
    await t.click("GM", "All 3 together")
    t.load(*[HIT] * 6)
    await t.choose("GM", "Attack Ash", "Quick attack · Blade")
    assert (await t.turn(), await t.of("Ash", "damage")) == ("Ash", 12)


async def test_long_lists_come_in_pages(t):
    await t.fight(foes=(), wolves=40)
    await t.click("Ash", "Attack")
    await t.choose("Ash", "Target", "More…")
    await t.choose("Ash", "Target", "Target: Wolf 40")
    await t.choose("Ash", "Attack Wolf 40", "Quick")
    assert "Wolf 40 may interfere" in words(t.window)


async def test_a_button_pressed_out_of_turn_says_why(t):
    await t.fight()
    assert "It is Ash's turn" in await t.click("Bo", "Attack")
    assert "no fighter" in await t.click("Zed", "Act")
    assert "/gm skip" in await t.refusal("GM", "done")
