import pytest

from rules import commands as c
from rules.flow.declaring import prepare
from tests.rules.game import BLADE, HIT, KNIFE, MISS, Game, refused, sheet


@pytest.mark.parametrize(("damage", "stun", "penalty"), [(3, 0, 0), (2, 2, 1), (0, 11, 2), (99, 0, 3)])
def test_the_penalty_counts_damage_and_stun_and_never_exceeds_the_counters(damage, stun, penalty):
    g = Game(["Ash"], ["Bo", "Cy"])
    g.to("Cy", c.Damage, damage, stun)
    assert g.pools("Cy") == (3 - penalty, 0, penalty)


def test_the_penalty_takes_used_counters_first_and_gives_them_back_used():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS)
    g.to("Ash", c.Damage, 8)
    assert g.pools("Ash") == (1, 0, 2)
    g.to("Ash", c.Heal, 8)
    assert g.pools("Ash") == (1, 2, 0)


def test_stun_wears_off_just_before_the_refill_at_the_end_of_the_turn():
    g = Game(["Ash"], ["Bo"])
    g.to("Ash", c.Damage, 0, 4)
    g.done("Ash")
    assert (g.wounds("Ash"), g.pools("Ash")) == ((0, 3), (3, 0, 0))


def test_what_is_spent_on_another_turn_is_missing_on_ones_own():
    g = Game(["Ash"], ["Bo"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "powerful", "Ash", MISS + MISS)
    g.done("Ash")
    assert (g.turn, g.pools("Bo")) == ("Bo", (1, 2, 0))


def test_a_third_of_a_speed_refills_on_every_third_turn():
    g = Game([sheet("Ash", speed=1, slow=3)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS)
    seen = []
    for _ in range(2):
        seen.append(g["Ash"].unused)
        g.done("Bo")
    assert [*seen, g["Ash"].unused] == [0, 0, 1]


def test_a_powerful_action_costs_two_and_a_full_turn_action_everything():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "powerful", "Bo", MISS)
    assert "costs 2" in g.refusal("Ash", "powerful", "Bo")
    assert "full-turn" in g.refusal("Ash", "evade")
    g.done("Ash")
    g.to("Bo", c.Damage, 4)
    g.act("Bo", "evade")
    assert g.pools("Bo") == (0, 2, 1)


def test_the_second_weapon_spends_its_own_counter_first_and_then_ordinary_actions():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS, weapon="Knife")
    assert (g.pools("Ash"), g["Ash"].second_weapon) == ((3, 0, 0), "used")
    g.alone("Ash", "quick", "Bo", MISS, weapon="Knife")
    assert g.pools("Ash") == (2, 1, 0)


def test_the_second_weapons_counter_pays_no_part_of_a_powerful_action():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    g.alone("Ash", "powerful", "Bo", MISS, weapon="Knife")
    assert (g.pools("Ash"), g["Ash"].second_weapon) == ((1, 2, 0), "unused")
    assert "costs 2" in g.refusal("Ash", "powerful", "Bo", weapon="Knife")


def test_with_only_its_counter_left_the_second_weapon_is_the_default_and_the_turn_then_ends():
    g = Game([sheet("Ash", BLADE, KNIFE, speed=1)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.wounds("Bo"), g.turn) == ((1, 0), "Bo")


@pytest.mark.parametrize(("damage", "allowed"), [(5, True), (6, False)])
def test_speed_one_acts_powerfully_only_while_under_half_damaged(damage, allowed):
    g = Game([sheet("Ash", speed=1)], ["Bo"])
    g.to("Ash", c.Damage, damage)
    if allowed:
        g.alone("Ash", "powerful", "Bo", HIT)
        assert g.wounds("Bo") == (4, 0)
    else:
        assert "under half" in g.refusal("Ash", "powerful", "Bo")


def test_speed_one_cannot_have_a_powerful_action_and_the_second_weapon_in_either_order_or_at_once():
    g = Game(["Bo"], [sheet("Ash", BLADE, KNIFE, speed=1)])
    g.act("Bo", "quick", "Ash")
    assert "one round" in g.refusal("Ash", "powerful", "Bo", weapon="Knife")
    g.act("Ash", "powerful", "Bo", MISS + MISS)
    g.act("Bo", "quick", "Ash", MISS)
    g.done("Bo")
    g.act("Bo", "quick", "Ash")
    g.act("Ash", "quick", "Bo", MISS + MISS, weapon="Knife")
    g.act("Bo", "quick", "Ash")
    assert "one round" in g.refusal("Ash", "powerful", "Bo")


def test_a_refill_gives_speed_less_penalty_and_the_second_weapons_counter():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    g.to("Ash", c.Damage, 4)
    g.alone("Ash", "quick", "Bo", MISS, weapon="Knife")
    g.alone("Ash", "powerful", "Bo", MISS)
    assert (g.turn, g.pools("Ash"), g["Ash"].second_weapon) == ("Bo", (2, 0, 1), "unused")


def test_at_speed_one_a_refill_lifts_the_bar_that_the_second_weapon_set():
    g = Game([sheet("Ash", BLADE, KNIFE, speed=1)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS, weapon="Knife")
    with refused("powerful-and-second", "quick-action", fighter="Ash"):
        g.act("Ash", "powerful", "Bo")
    g.done("Ash", "Bo")
    g.alone("Ash", "powerful", "Bo", HIT)
    assert g.wounds("Bo") == (4, 0)


@pytest.mark.parametrize(("unused", "way_out"), [(0, "wait-for-refill"), (1, "other-weapon")])
def test_at_speed_one_a_powerful_action_bars_the_second_weapon(unused, way_out):
    g = Game(["Bo"], [sheet("Ash", BLADE, KNIFE, speed=1)])
    g.act("Bo", "quick", "Ash")
    g.act("Ash", "powerful", "Bo", MISS + MISS)
    g.to("Ash", c.Adjust, unused=unused)
    with refused("powerful-and-second", way_out, fighter="Ash"):
        prepare(g.e, g["Ash"], g.action("quick", "Bo", weapon="Knife"))


def test_with_no_action_left_the_advice_is_the_second_weapon_while_its_counter_lasts():
    g = Game(["Ash"], [sheet("Bo", BLADE, KNIFE), "Cy"])
    g.to("Bo", c.Adjust, unused=0)
    g.act("Ash", "quick", "Bo")
    with refused("no-action", "second-weapon", fighter="Bo", spare="Knife"):
        g.act("Bo", "quick", "Ash", weapon="Blade")
    g.to("Bo", c.Adjust, second_weapon="used")
    with refused("no-action", "wait-for-refill", fighter="Bo"):
        g.act("Bo", "quick", "Ash")


@pytest.mark.parametrize(("speed", "word"), [(1, "powerful"), (3, "evade")])
def test_with_no_unused_action_nothing_else_can_be_paid_for_either(speed, word):
    g = Game([sheet("Ash", speed=speed)], ["Bo"])
    with refused("no-action", "wait-for-refill"):
        prepare(g.e, g["Ash"].but(unused=0), g.action(word, "Bo" if word == "powerful" else None))


def test_at_speed_one_using_the_second_weapon_twice_is_not_the_bar_but_the_end_of_the_actions():
    g = Game(["Bo"], [sheet("Ash", BLADE, KNIFE, speed=1)])
    for _ in range(2):
        g.act("Bo", "move")
        g.act("Ash", "quick", "Bo", MISS, weapon="Knife")
    with refused("no-action", "wait-for-refill"):
        prepare(g.e, g["Ash"], g.action("quick", "Bo", weapon="Knife"))


@pytest.mark.parametrize(
    ("first", "then"), [(("powerful", "Blade"), ("quick", "Knife")), (("quick", "Knife"), ("powerful", "Blade"))]
)
def test_the_bar_at_speed_one_outlasts_another_action_in_between(first, then):
    g = Game(["Bo"], [sheet("Ash", BLADE, KNIFE, speed=1)])
    for word, weapon in (first, ("quick", "Blade")):
        g.act("Bo", "move")
        g.act("Ash", word, "Bo", MISS, weapon=weapon)
        g.to("Ash", c.Adjust, unused=1)
    g.act("Bo", "move")
    assert "one round" in g.refusal("Ash", then[0], "Bo", weapon=then[1])


def test_the_second_weapons_counter_does_not_pay_to_stow_it():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    g.alone("Ash", "stow", weapon="Knife")
    assert g.pools("Ash") == (2, 1, 0)
