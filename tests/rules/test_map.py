import pytest

from rules import Refusal, Weapon
from rules import commands as c
from rules.grid import Grid, parse_square, square_name
from tests.rules.game import BLADE, HIT, KNIFE, MISS, Game, sheet

OPEN = ["." * 12] * 5


def lane(row, *weapons, bo="L1", **numbers):
    """One row to walk along, with a wall below it."""
    return Game([sheet("Ash", *weapons, **numbers)], ["Bo"], rows=[row.ljust(12, "."), "#" * 12], Ash="A1", Bo=bo)


@pytest.mark.parametrize("name", ["A1", "C4", "Z26", "AA1", "AZ52"])
def test_squares_are_named_by_column_and_row(name):
    assert square_name(parse_square(name.lower())) == name


@pytest.mark.parametrize(("square", "reached"), [("C1", True), ("B2", True), ("C2", False), ("D1", False)])
def test_a_diagonal_counts_root_two(square, reached):
    g = Game(["Ash"], ["Bo"], rows=OPEN, Ash="A1", Bo="L5")
    if reached:
        g.alone("Ash", "move", square=square)
        assert g.square("Ash") == square
    else:
        assert "nearest square that works" in g.refusal("Ash", "move", square=square)


@pytest.mark.parametrize(
    ("row", "numbers", "furthest"),
    [
        (".", {"stride": 0.1}, "B1"),
        (".", {"stride": 4}, "E1"),
        ("..~", {"stride": 4}, "B1"),
        ("..~", {"stride": 4, "swimming": 3}, "D1"),
        (".^^", {"stride": 4, "reach": 2}, "C1"),
        (".~^", {"flying": 6}, "G1"),
        ("..#", {"flying": 6}, "B1"),
    ],
)
def test_a_move_goes_as_far_as_the_slowest_way_that_it_needs(row, numbers, furthest):
    g = lane(row, **numbers)
    g.alone("Ash", "move", toward="Bo")
    assert g.square("Ash") == furthest


def test_enemies_who_are_awake_block_the_way_except_for_fliers():
    assert "no path" in lane(".", bo="B1").refusal("Ash", "move", square="C1")
    flier, stepper = lane(".", bo="B1", flying=3), lane(".", bo="B1")
    stepper.to("Bo", c.Damage, 12)
    for g in (flier, stepper):
        g.alone("Ash", "move", square="C1")
        assert g.square("Ash") == "C1"


@pytest.mark.parametrize(
    ("square", "cause"), [("A2", "is a wall"), ("M1", "off the map"), ("C1", "taken by Bo"), ("B1", "cannot swim")]
)
def test_a_bad_square_is_refused_with_its_cause(square, cause):
    assert cause in lane(".~", bo="C1").refusal("Ash", "move", square=square)


def test_an_attack_walks_just_as_far_as_it_must_or_is_refused_with_the_gap():
    g = lane(".", bo="D1")
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.square("Ash") == "B1"
    assert "2 m short" in lane(".", bo="G1").refusal("Ash", "quick", "Bo")


def test_a_wall_stops_a_weapon_and_a_missile():
    assert "wall between" in lane(".#", bo="C1").refusal("Ash", "quick", "Bo")
    assert "wall between" in lane(".#", Weapon("Gun", 3, 3, "gun", range=50, shots=1)).refusal("Ash", "quick", "Bo")


def test_the_map_measures_a_missiles_range():
    g = lane(".", Weapon("Gun", 3, 3, "gun", range=50, shots=1))
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (1, 3)


def test_there_is_no_stride_before_the_second_weapon():
    assert "no move before" in lane(".", BLADE, KNIFE, bo="C1").refusal("Ash", "quick", "Bo", weapon="Knife")


@pytest.mark.parametrize(("flees_to", "dice", "ends_on"), [("E1", HIT, "C1"), ("F1", (), "B1")])
def test_an_attacker_follows_with_the_rest_of_its_move_or_falls_short(flees_to, dice, ends_on):
    g = lane(".", bo="D1")
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "move", dice=dice, square=flees_to)
    assert (g.square("Ash"), bool(g["Bo"].damage)) == (ends_on, bool(dice))


def test_the_map_measures_a_charge():
    g = lane(".", bo="K1", stride=9)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.square("Ash"), g.wounds("Bo")) == ("I1", (5, 0))


@pytest.mark.parametrize(("skill", "bonus"), [(0, -1), (3, 2), (6, 3)])
def test_water_hampers_less_with_skill_and_halves_a_strikes_stun(skill, bonus):
    g = lane("~", Weapon("Club", 3, 14), bo="B1", swim_skill=skill)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.bonuses[0], g.wounds("Bo")) == (bonus, (3, 2))


def test_water_does_not_soften_a_choke():
    g = lane("~~", bo="B1")
    g.alone("Ash", "choke", "Bo", HIT)
    assert g.wounds("Bo") == (0, 4)


def test_a_push_moves_the_target_a_square_and_the_stronger_drags_its_partner():
    g = lane(".", bo="B1", power=9)
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert (g.square("Ash"), g.square("Bo")) == ("B1", "C1")
    g.alone("Ash", "move", square="A1")
    assert g.square("Bo") == "B1"


def test_a_formation_follows_its_leader():
    g = Game(["Ash", "Pip"], ["Bo"], start=False, rows=OPEN, Ash="B1", Pip="A1", Bo="L5")
    g.plan("Pip", "Ash", "move", toward="Ash")
    g.start()
    g.alone("Ash", "move", square="D1")
    assert g.square("Pip") == "C1"


def test_sides_place_themselves_apart_and_a_wall_is_not_built_on_anyone():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"], rows=OPEN)
    assert max(g[name].square[0] for name in ("Ash", "Pip")) + 2 < min(g[name].square[0] for name in ("Bo", "Cy"))
    with pytest.raises(Refusal, match="Ash stands on"):
        g.do(c.Paint("wall", g["Ash"].square, g["Ash"].square))
    with pytest.raises(Refusal, match="2 to 52"):
        g.do(c.SetMap(Grid.blank(53, 5)))
