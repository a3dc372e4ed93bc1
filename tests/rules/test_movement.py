import pytest

from rules import Weapon
from rules import commands as c
from rules.movement import allowance
from tests.rules.game import FIELD, HIT, MISS, Game, held, lane, sheet


@pytest.mark.parametrize("word", ["hold", "quick", "escape"])
def test_the_stronger_one_moves_the_pair_before_any_action(word):
    g = Game([sheet("Ash", power=6, stride=3)], ["Bo"], rows=FIELD, Ash="E3", Bo="F3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    g.alone("Ash", word, "Bo", HIT, square="B3")
    assert (g.square("Ash"), g.square("Bo"), g.rollers) == ("B3", "C3", ["Ash"])


def test_a_partner_dragged_past_an_ally_still_ends_beside_the_one_who_drags():
    g = Game([sheet("Ash", power=6, stride=3), "Pip"], ["Bo"], rows=FIELD, Ash="E3", Pip="C3", Bo="F3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    g.alone("Ash", "move", square="B3")
    assert g.e.grid.side_by_side(g["Ash"].square, g["Bo"].square) and g["Bo"].hold


def test_a_non_swimmer_struggles_out_of_deep_water_a_square_at_a_time_and_cannot_go_back_in():
    g = Game([sheet("Ash", speed=6)], ["Bo"], rows=["~~~......"] * 3, Ash="A2", Bo="I2")
    assert "no path" in g.refusal("Ash", "move", square="C2")
    for square in ("B2", "C2", "E2"):
        g.alone("Ash", "move", toward="Bo")
        assert g.square("Ash") == square
    assert "cannot swim" in g.refusal("Ash", "move", square="C2")


def test_a_stranded_fish_flops_and_a_statue_does_not():
    g = Game([sheet("Eel", stride=0, swimming=3)], [sheet("Idol", stride=0)], rows=FIELD, Eel="C3", Idol="H3")
    g.alone("Eel", "move", square="B3")
    g.done("Eel")
    assert g.square("Eel") == "B3" and "No square can be reached" in g.refusal("Idol", "move", square="G3")


@pytest.mark.parametrize(("power", "strides"), [(3, (2, 0)), (4, (1, 0)), (5, (0, 2))])
def test_the_pair_moves_with_the_stronger_or_at_half_pace_with_the_dominant_of_equals(power, strides):
    g = held(power=power)
    assert (allowance(g.e, g["Ash"]).stride, allowance(g.e, g["Bo"]).stride) == strides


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


def test_the_map_measures_a_charge():
    g = lane(".", bo="K1", stride=9)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.square("Ash"), g.wounds("Bo")) == ("I1", (5, 0))
