from tests.support.table import BLADE, HIT, MISS, sheet


async def test_times_repeats_an_attack_until_the_target_falls(t):
    await t.fight([sheet("Ash", speed=6)], [sheet("Bo", health=4), "Cy"])
    await t.do("Cy", "pass", rest_of_turn=True)
    t.load(HIT, MISS, HIT)
    await t.do("Ash", "attack", target="Bo", times=5)
    await t.more("Bo", "Pass this turn")
    assert (await t.of("Bo", "incapacitated"), await t.of("Ash", "used_actions")) == (True, 3)


async def test_a_group_answers_a_window_covers_and_ends_its_turns_together(t):
    await t.fight(foes=(), wolves=3)
    await t.do("GM", "cover", ally="Wolf 1", character="wolf (all)")
    await t.do("Ash", "attack", target="Wolf 1")
    await t.do("GM", "attack", target="Ash", character="Wolf (all)")
    assert [await t.of(f"Wolf {n}", "used_actions", "covering") for n in (1, 3)] == [(1, None), (1, "Wolf 1")]
    await t.do("Ash", "done")
    await t.do("GM", "done", character="Wolf (all)")
    assert await t.turn() == "Ash"


async def test_with_several_fighters_the_one_under_attack_acts_and_otherwise_the_bot_asks(t):
    await t.fight(foes=("Bo",), wolves=2)
    await t.do("Ash", "attack", target="Wolf 2")
    await t.do("GM", "attack", target="Ash")
    await t.do("Bo", "pass")
    await t.do("Ash", "attack", target="Bo")
    assert "Which of your fighters" in await t.do("GM", "attack", target="Ash", style="powerful")
    await t.restart()
    await t.choose("GM", "Choose a fighter", "Wolf 1")
    assert [await t.of(f"Wolf {n}", "used_actions") for n in (1, 2)] == [2, 1]


async def test_a_group_attacks_with_all_who_have_yet_to_have_their_turn_wherever_they_have_been_moved(t):
    await t.fight(wolves=2)
    await t.do("Ash", "reactions", mode="pass")
    for _ in range(2):
        await t.do("GM", "gm skip")
    await t.do("GM", "gm order", character="Wolf 2", position=1)
    await t.do("GM", "attack", character="Wolf (all)", target="Ash")
    assert [t.shown().count(f"Wolf {n} attacks Ash") for n in (1, 2)] == [2, 2] and (await t.export())["round"] == 2


async def test_a_weapon_that_was_thrown_is_not_the_beginning_of_another_and_can_be_walked_to(t):
    spear = {"name": "Spear", "kind": "thrown", "range": 20, "combat": 3}
    await t.fight([sheet("Ash", speed=6, weapons=[spear, BLADE | {"name": "Spearhead", "slot": "second"}])])
    await t.do("GM", "map create")
    await t.do("Bo", "reactions", mode="pass")
    square = await t.of("Bo", "square")
    t.load(MISS)
    assert f"Spear lies on the ground at {square}" in await t.do("Ash", "attack", target="Bo")
    assert "does not have Spear at hand" in await t.refusal("Ash", "attack", target="Bo", weapon="Spear")
    assert f"Spear lies at {square}" in await t.do("Ash", "map show")
    assert await t.suggest("Ash", "act", "weapon", action="pick-up") == [f"Spear · at {square}"]
    assert f"Move toward square {square} first" in await t.refusal("Ash", "act", action="pick-up")
    for to in (f"toward {square}", "toward Spear"):
        assert "moves to" in await t.do("Ash", "move", to=to)
    assert "picks up Spear" in await t.do("Ash", "act", action="pick-up")
