import pytest

from rules import commands as c
from tests.rules.game import HIT, Game, sheet

WALL = "#######"


@pytest.mark.parametrize(
    ("rows", "numbers", "cause"),
    [
        ([".......", WALL], {}, "E1 is 4 m away, and Ash moves only 2 m"),
        (["..#....", "......."], {"stride": 4}, "E1 is 4.9 m away, round a wall at C1, and Ash moves only 4 m"),
        (["..~....", "......."], {"stride": 4}, "E1 is 4.9 m away, round the water at C1, and Ash moves only 4 m"),
        (["..^....", WALL], {"stride": 6}, "E1 is 4 m away, and Ash climbs only 1 m"),
        (["..~....", WALL], {"stride": 6, "swimming": 3}, "E1 is 4 m away, and Ash swims only 3 m"),
        (["..~....", WALL], {"flying": 3}, "E1 is 4 m away, and Ash flies only 3 m"),
        (["..~....", WALL], {"stride": 6}, "E1 is across water, and Ash cannot swim"),
        (["..^....", WALL], {"reach": 0}, "E1 is beyond a cliff, and Ash cannot climb"),
        (["....^..", WALL], {"reach": 0}, "E1 is a cliff, and Ash cannot climb"),
        (["~~~~...", WALL], {"stride": 0, "swimming": 6}, "E1 is dry land, and Ash cannot walk"),
        (["~~..~..", WALL], {"stride": 0, "swimming": 6}, "E1 is across dry land, and Ash cannot walk"),
        (["..#....", WALL], {"flying": 9}, "Walls close every way to E1"),
    ],
)
def test_a_square_out_of_reach_is_refused_with_the_cause_and_a_square_that_works(rows, numbers, cause):
    g = Game([sheet("Ash", **numbers)], ["Bo"], rows=rows, Ash="A1", Bo="G1")
    told, nearest = g.refusal("Ash", "move", square="E1").split(". The nearest square that works is ")
    assert told == cause
    g.alone("Ash", "move", square=nearest.removesuffix("."))


def test_lying_down_is_named_with_the_halved_allowance():
    g = Game([sheet("Ash", stride=4)], ["Bo"], rows=[".......", WALL], Ash="A1", Bo="G1")
    g.to("Ash", c.Adjust, on_ground=True)
    assert "E1 is 4 m away, and Ash moves only 2 m while on the ground." in g.refusal("Ash", "move", square="E1")


@pytest.mark.parametrize(("below", "cause"), [(WALL, "Enemies block every way"), (".......", "4.9 m away, round Bo,")])
def test_an_enemy_in_the_way_is_the_cause(below, cause):
    g = Game([sheet("Ash", stride=4)], ["Bo"], rows=[".......", below], Ash="A1", Bo="C1")
    assert cause in g.refusal("Ash", "move", square="E1")


@pytest.mark.parametrize(
    ("hidden", "cause"), [((), "and Ash moves only 2 m while in a hold."), ((2,), "4 m away, too far to drag Bo.")]
)
def test_the_allowance_in_a_hold_is_given_unless_it_would_tell_a_hidden_partners_power(hidden, cause):
    g = Game([sheet("Ash", stride=4)], ["Bo"], rows=[".......", WALL], Ash="B1", Bo="A1")
    g.alone("Ash", "hold", "Bo", HIT)
    g.e = g.e.but(hidden=hidden)
    assert cause in g.refusal("Ash", "move", square="F1")
