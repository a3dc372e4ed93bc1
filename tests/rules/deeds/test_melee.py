import pytest

from rules import Weapon, attacks
from rules import commands as c
from tests.rules.game import BLADE, HIT, KNIFE, MISS, Game, sheet

PIKE = Weapon("Pike", 3, 5, sharpness="sharp", reach=3)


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


def test_a_charge_adds_a_point_for_each_whole_metre_beyond_five_within_one_move():
    g = Game([sheet("Ash", stride=8)], ["Bo"])
    assert "moves 8 m" in g.refusal("Ash", "quick", "Bo", charge=9)
    g.alone("Ash", "quick", "Bo", HIT, charge=7.9)
    assert g.wounds("Bo") == (4, 0)


def test_outreaching_leaves_no_defence_against_even_the_shortest_weapon_once_it_has_ended():
    g = Game([sheet("Ash", PIKE)], [sheet("Bo", KNIFE)])
    g.alone("Ash", "outreaching", "Bo", MISS)
    g.done("Ash", "Bo")
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 3)
