import pytest

from rules import Weapon, attacks
from rules import commands as c
from rules.events import Wounded
from rules.model.grid import Grid, parse_square
from tests.rules.game import BLADE, HIT, KNIFE, MISS, Game, lane, sheet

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
    assert (style in {option.attempt.action_type.word for option in attacks(g.e, g["Ash"], g["Bo"])}) == allowed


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


def test_a_blow_from_the_bank_does_half_its_stun_to_someone_in_water():
    g = lane(".~", Weapon("Club", 3, 14), bo="B1")
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.bonuses, g.wounds("Bo")) == ((3, -1), (3, 2))


@pytest.mark.parametrize(
    ("wall", "to", "bo", "bonus"),
    [
        ("L1", "J3", "K3", 3), ("L1", "H9", "I10", 3), ("L1", "J6", "K6", 3), ("L1", "B10", "B11", 2),
        ("F3", "J3", "K3", 0), ("G6", "J9", "K10", 5), ("L1", "J3", "K4", 3), ("L1", "J3", "J4", 0),
    ],
)  # fmt: skip
def test_only_a_run_straight_at_the_target_is_a_charge(wall, to, bo, bonus):
    rows = Grid.blank(12, 12).painted("wall", parse_square(wall), parse_square(wall)).rows
    g = Game([sheet("Ash", stride=12)], ["Bo"], rows=rows, Ash="B3", Bo=bo)
    g.alone("Ash", "quick", "Bo", HIT, square=to)
    assert g.all_of(Wounded)[0].charge == bonus


def test_a_slanting_run_with_a_small_detour_is_no_charge():
    g = Game([sheet("Ash", stride=12)], ["Bo"], rows=["....#......"] * 3 + ["." * 11], Ash="A1", Bo="K3")
    g.alone("Ash", "quick", "Bo", HIT, square="J3")
    assert g.wounds("Bo") == (2, 0)
