from fractions import Fraction

import pytest

from rules import Armor, Weapon, attacks
from rules import commands as c
from rules.events import Declared
from rules.odds import chance_to_hit, odds
from rules.wounds import armor_struck, split
from tests.rules.game import BLADE, HIT, KNIFE, MISS, Game, sheet

PIKE = Weapon("Pike", 3, 5, sharpness="sharp", reach=3)


@pytest.mark.parametrize(
    ("combat", "dice", "hits"), [(3, (4, 4), False), (3, (4, 3), True), (-9, HIT, True), (30, MISS, False)]
)
def test_the_attacker_needs_more_and_a_six_against_a_one_always_wins(combat, dice, hits):
    g = Game([sheet("Ash", BLADE.but(combat=combat))], ["Bo"])
    g.alone("Ash", "quick", "Bo", dice)
    assert bool(g["Bo"].damage) == hits


def test_the_defender_adds_its_best_melee_weapon_at_hand_and_nothing_once_incapacitated():
    stowed, gun = BLADE.but(combat=9, slot="stowed"), Weapon("Gun", 8, 3, "gun", range=9, shots=1)
    g = Game(["Ash"], [sheet("Bo", stowed, gun, KNIFE.but(combat=5)), "Cy"])
    g.alone("Ash", "quick", "Bo", MISS, modifier=-2)
    assert g.bonuses == (1, 5)
    g.to("Bo", c.Damage, 12)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (3, 0)


@pytest.mark.parametrize(
    ("style", "cost", "bonus", "damage"),
    [
        ("quick", 1, 3, 3),
        ("powerful", 2, 3, 5),
        ("strategic", 2, 4, 3),
        ("cautious", 2, 3, 3),
        ("outreaching", 2, 3, 5),
    ],
)
def test_each_style_has_its_cost_bonus_and_power(style, cost, bonus, damage):
    g = Game([sheet("Ash", PIKE)], ["Bo"])
    g.alone("Ash", style, "Bo", HIT)
    assert (g["Ash"].used, g.bonuses[0], g.wounds("Bo")) == (cost, bonus, (damage, 0))


@pytest.mark.parametrize("style", ["powerful", "strategic", "cautious", "outreaching"])
def test_only_a_quick_attack_can_be_made_from_the_ground(style):
    g = Game([sheet("Ash", PIKE)], ["Bo"])
    g.alone("Ash", "lie-down")
    assert "on the ground" in g.refusal("Ash", style, "Bo")


@pytest.mark.parametrize(("style", "allowed"), [("strategic", False), ("outreaching", False), ("cautious", True)])
def test_some_styles_cannot_be_used_in_a_hold(style, allowed):
    g = Game([sheet("Ash", PIKE)], ["Bo"])
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    assert (style in {option.attempt.deed.word for option in attacks(g.e, g["Ash"], g["Bo"])}) == allowed


@pytest.mark.parametrize("style", ["cautious", "outreaching"])
def test_a_defence_bonus_begins_on_declaring_and_ends_as_the_next_own_turn_begins(style):
    g = Game([sheet("Ash", PIKE)], ["Bo"])
    g.act("Ash", style, "Bo")
    g.act("Bo", "quick", "Ash", MISS + MISS)
    assert g.bonuses == (3, 4)
    g.done("Ash", "Bo")
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 3)


def test_outreaching_works_only_against_shorter_reach():
    g = Game([sheet("Ash", PIKE)], ["Bo", sheet("Cy", PIKE)])
    assert "does not outreach" in g.refusal("Ash", "outreaching", "Cy")
    g.act("Ash", "outreaching", "Bo")
    g.act("Cy", "quick", "Ash")
    g.close(MISS + MISS)
    assert g.bonuses == (3, 3)


def test_evading_lasts_to_the_end_of_the_next_own_turn():
    g = Game(["Ash"], [sheet("Bo", speed=9)])
    g.alone("Ash", "evade")
    g.alone("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 5)
    g.done("Bo")
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 5)
    g.done("Ash")
    g.alone("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 3)


def test_attacking_ends_an_evade():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "evade")
    g.act("Bo", "quick", "Ash")
    g.act("Ash", "quick", "Bo", MISS + MISS)
    assert g["Ash"].evading == "no"


@pytest.mark.parametrize(("die", "struck"), [(1, "Plate"), (2, "Coat"), (3, "Coat"), (4, None)])
def test_the_defenders_bare_die_picks_the_armor_from_the_strongest_down(die, struck):
    piece = armor_struck(sheet("Bo", armor=(Armor("Coat", 2, 1), Armor("Plate", 1, 3))), die)
    assert (piece and piece.name) == struck


def test_armor_never_takes_power_below_nothing():
    g = Game(["Ash"], [sheet("Bo", armor=(Armor("Plate", 6, 9),))])
    g.alone("Ash", "quick", "Bo", HIT)
    assert g.wounds("Bo") == (0, 0)


@pytest.mark.parametrize(("sharpness", "wounds"), [("sharp", (5, 0)), ("blunt", (2, 3)), ("padded", (0, 5))])
def test_sharpness_splits_damage_from_stun(sharpness, wounds):
    assert split(5, sharpness) == wounds


def test_a_charge_adds_a_point_for_each_whole_metre_beyond_five_within_one_move():
    g = Game([sheet("Ash", stride=8)], ["Bo"])
    assert "moves 8 m" in g.refusal("Ash", "quick", "Bo", charge=9)
    g.alone("Ash", "quick", "Bo", HIT, charge=7.9)
    assert g.wounds("Bo") == (4, 0)


def test_on_the_ground_melee_is_at_minus_two_both_ways_until_one_stands():
    g = Game([sheet("Ash", speed=4)], ["Bo"])
    g.alone("Ash", "lie-down")
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash", MISS + MISS)
    assert g.bonuses == (3, 1)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (1, 3)
    g.alone("Ash", "stand")
    assert not g["Ash"].on_ground


def test_each_declaration_states_the_move_and_there_is_none_before_the_second_weapon():
    g = Game([sheet("Ash", BLADE, KNIFE, stride=3, flying=5)], ["Bo"])
    stated = []
    for weapon in ("Blade", "Knife"):
        g.act("Ash", "quick", "Bo", weapon=weapon)
        stated += [tuple(event.allowance) for event in g.events if isinstance(event, Declared)]
        g.close(MISS)
    assert stated == [(3, 0, 5, 1), (0, 0, 0, 0)]


def test_wielding_needs_a_free_hand_and_stowing_frees_one():
    g = Game([sheet("Ash", BLADE, Weapon("Maul", 3, 8, hands=2, slot="stowed"), speed=4)], ["Bo"])
    assert "stowed" in g.refusal("Ash", "quick", "Bo", weapon="Maul")
    assert "Stow Blade first" in g.refusal("Ash", "wield", weapon="Maul")
    g.alone("Ash", "stow")
    g.alone("Ash", "wield", weapon="Maul")
    assert (g["Ash"].sheet.main.name, g.pools("Ash")) == ("Maul", (2, 2, 0))


def test_effects_count_in_the_sums():
    g = Game(["Ash"], ["Bo"])
    g.to("Ash", c.SetEffect, "Blessed", 2, 9)
    g.to("Bo", c.SetEffect, "Slowed", 9, -1)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (5, 2)


def test_odds_are_exact():
    g = Game(["Ash"], [sheet("Bo", health=4, armor=(Armor("Cap", 1, 1),))])
    options = {option.attempt.deed.key: option for option in reversed(list(attacks(g.e, g["Ash"], g["Bo"])))}
    # 15 of 36 rolls hit, and 5 of those find the cap.
    assert odds(options["powerful"]) == (Fraction(15, 36), Fraction(55, 36), 0, Fraction(10, 36))
    assert all(chance_to_hit(option) == odds(option).hit for option in options.values())
