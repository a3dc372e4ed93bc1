import re

from tests.support.table import BLADE, HIT, Answer, labels, selects, sheet, words

KNIFE = BLADE | {"name": "Knife | left", "power": 2, "slot": "second"}


async def test_the_menu_offers_only_what_is_legal_with_its_cost_and_chance(t):
    await t.fight([sheet("Ash", weapons=[BLADE, KNIFE])])
    await t.do("Bo", "reactions", mode="pass")
    menu = await t.tap("Ash", "More…")
    assert menu.private and "<Strategic attack · Blade: 2 actions · 58% to hit" in menu
    await t.choose("Ash", "Attack Bo", "Powerful attack · Blade")
    menu = await t.tap("Ash", "More…")
    assert "Powerful" not in menu and "<Quick attack · Knife | left: free, second weapon · 42% to hit" in menu
    t.load(HIT)
    await t.choose("Ash", "Attack Bo", "Quick attack · Knife")
    assert (await t.of("Bo", "damage"), await t.of("Ash", "second_weapon")) == (1, "used")


async def test_other_actions_grapples_and_improvising_need_no_command(t):
    await t.fight([sheet("Ash", speed=6)])
    await t.do("Bo", "reactions", mode="pass")
    await t.tap("Ash", "More…")
    await t.choose("Ash", "Do something else", "Stow")
    await t.tap("Ash", "More…")
    await t.choose("Ash", "Attack Bo", "Let go after a grapple")
    t.load(HIT)
    await t.choose("Ash", "Attack Bo", "Grapple: throw")
    assert await t.of("Bo", "on_ground", "hold") == (True, None)
    await t.tap("Ash", "More…")
    form = await t.choose("Ash", "Do something else", "Improvise")
    await t.restart()
    filled = {"description": "Swing from the lamp", "cost": ["powerful"], "difficulty": "5", "modifier": "+2"}
    Answer(await t["Ash"].submit_modal(form.result, filled))
    assert "“Swing from the lamp”" in t.shown()
    assert "🎲3 + 2 modifier = 5 against 🎲3 + 5 difficulty" in await t.click("Ash", "Details")


async def test_a_gm_plays_a_whole_group_with_the_clicks_of_one(t):
    await t.fight([sheet("Ash", health=99)], (), wolves=3)
    await t.do("Ash", "reactions", mode="pass")
    await t.do("Ash", "done")
    await t.tap("GM", "More…")
    await t.click("GM", "All 3 together")
    t.load(*[HIT] * 6)
    await t.choose("GM", "Attack Ash", "Quick attack · Blade")
    assert (await t.turn(), await t.of("Ash", "damage")) == ("Ash", 12)


async def test_long_lists_come_in_pages(t):
    await t.fight(foes=(), wolves=40)
    await t.tap("Ash", "More…")
    await t.choose("Ash", "Target", "More…")
    await t.choose("Ash", "Target", "Target: Wolf 40")
    await t.choose("Ash", "Attack Wolf 40", "Quick")
    assert "Wolf 40 may interfere" in words(t.window)


async def test_a_button_pressed_out_of_turn_says_why(t):
    await t.fight()
    assert "It is Ash's turn" in await t.tap("Bo", "More…")
    assert "/gm skip" in await t.refusal("GM", "done")


async def on_a_map(t, ash, foes=("Bo",), size=12, **squares):
    await t.fight([ash], foes)
    await t.do("GM", "map create", width=size, height=size)
    for name, square in squares.items():
        await t.do("GM", "map place", character=name, square=square)
    for foe in foes:
        await t.do(foe, "reactions", mode="pass")


async def test_an_archer_steps_back_for_free_and_shoots(t):
    bow = {"name": "Bow", "kind": "bow", "range": 50, "hands": 2}
    await on_a_map(t, sheet("Ash", weapons=[bow], stride=3), Ash="E5", Bo="F5")
    menu = await t.tap("Ash", "More…")
    assert selects(menu.messages[0])[-1].options[0].label == "Back out of reach"
    assert "Quick attack · Unarmed" not in await t.choose("Ash", "First move", "Back out of reach")
    await t.choose("Ash", "Attack Bo", "Draw and shoot")
    assert await t.of("Ash", "square", "used_actions") == ("B5", 2)


async def test_the_free_move_comes_before_any_action_and_can_be_taken_back(t):
    await on_a_map(t, sheet("Ash"), Ash="E5", Bo="L5")
    await t.tap("Ash", "More…")
    await t.choose("Ash", "First move", "D4")
    assert "D4" not in (await t.choose("Ash", "First move", "No move")).messages[0].content
    await t.choose("Ash", "First move", "Toward Bo")
    form = await t.choose("Ash", "Choose an action", "Improvise")
    await t["Ash"].submit_modal(form.result, {"description": "Taunt", "cost": ["quick"]})
    assert await t.of("Ash", "square", "used_actions") == ("G5", 1)


async def test_a_fliers_squares_are_two_picks_away_with_a_way_back_and_its_charge_is_in_the_damage(t):
    await on_a_map(t, sheet("Ash", flying=9), size=24, Ash="L12", Bo="V12")
    assert re.search("5 .*damage.* with the charge · from T12", (await t.tap("Ash", "More…")).text)
    first = await t.click("Ash", "Move…")
    assert first.text.count("<Squares ") > 8 and "<Toward Bo: 1 action" in first
    assert "<C12: " in await t.choose("Ash", "Only move", "Squares C12")
    assert (await t.choose("Ash", "Only move", "Back")).text == first.text


async def test_the_menu_opens_on_no_body_and_no_heave_and_offers_to_move(t):
    await on_a_map(t, sheet("Ash", power=9), ("Bo", "Cy"), Ash="A1", Bo="B1", Cy="I1")
    await t.do("GM", "gm damage", character="Bo", damage=12)
    menu = await t.tap("Ash", "More…")
    assert "No enemy can be attacked from here" in menu and labels(menu.messages[0])[0] == "Move…"
    assert "to hit" not in menu and "only by heaving" in menu
    attacks = await t.choose("Ash", "Target", "Target: Bo")
    assert "Grapple: push" in attacks and "Grapple: throw" not in attacks and "Grapple: trip" not in attacks


async def test_the_fullest_menu_fits_and_keeps_the_other_actions_and_a_way_to_move(t):
    await t.fight(["Ash", "Pip"], (), wolves=2, start=False)
    await t.do("Pip", "formation plan", leader="Ash", action="evade")
    await t.do("GM", "reactions", mode="ask", character="Wolf (all)")
    await t.do("GM", "map create", width=4, height=3)
    await t.do("GM", "encounter start")
    await t.do("Ash", "attack", target="Wolf 1")
    menu = await t.click("GM", "Other…")
    assert len(selects(menu.messages[0])) == 4 and "<Evade" in menu and "[Move…]" in menu


async def test_an_archer_with_one_action_is_offered_a_free_step_and_the_draw_and_no_walk_in(t):
    bow = {"name": "Bow", "kind": "bow", "range": 100, "hands": 2}
    await on_a_map(t, sheet("Ash", weapons=[bow], stride=3), Ash="E5", Bo="I5")
    await t.tap("Ash", "⚔")
    menu = await t.tap("Ash", "More…")
    assert "only by walking in" in menu and "to hit" not in menu
    await t.choose("Ash", "First move", "Back out of reach")
    await t.choose("Ash", "Choose an action", "Draw a bow")
    assert "Ash moves to B5 and draws Bow" in t.shown()


async def test_with_no_map_a_charge_and_a_range_need_no_command(t):
    gun = {"name": "Gun", "kind": "gun", "combat": 3, "range": 20, "shots": 2, "slot": "second"}
    await t.fight([sheet("Ash", flying=8, weapons=[BLADE, gun])])
    await t.do("Bo", "reactions", mode="pass")
    await t.tap("Ash", "More…")
    assert "5 damage with the charge" in await t.choose("Ash", "Distance", "9 m")
    t.load(HIT)
    await t.choose("Ash", "Attack Bo", "Quick attack · Blade")
    await t.tap("Ash", "More…")
    assert "attack · Blade" not in await t.choose("Ash", "Distance", "12 m")
    await t.choose("Ash", "Attack Bo", "Gunshot")
    assert await t.of("Bo", "damage") == 5 and "− 6 range" in await t.tap("Ash", "Details")


async def test_calling_off_a_formation_ends_the_turn_and_the_allies_keep_their_actions(t):
    await t.fight(["Ash", "Pip"], start=False)
    await t.do("Pip", "formation plan", leader="Ash", action="quick", target="Bo")
    await t.do("GM", "encounter start")
    await t.tap("Ash", "More…")
    await t.choose("Ash", "Do something else", "End turn, and call off")
    assert (await t.turn(), await t.of("Pip", "unused_actions")) == ("Pip", 3) and "calls off" in t.shown()
    assert "call off" not in await t.tap("Pip", "More…")
