import pytest

from rules import Refusal, Weapon
from rules import commands as c
from rules.grid import Grid, parse_square
from tests.rules.game import FIELD, MISS, OPEN, Game, changes, sheet


def test_a_weapon_is_not_buried_by_a_new_wall():
    g = Game([sheet("Ash", Weapon("Dart", 3, 1, "thrown", range=9))], ["Bo"], rows=FIELD, Ash="A1", Bo="E1")
    g.alone("Ash", "quick", "Bo", MISS)
    assert changes(g)["dropped-weapon"].square == parse_square("E1")
    g.to("Bo", c.Place, parse_square("J5"))
    g.do(c.Paint("wall", parse_square("E1"), parse_square("J2")))
    assert g.e.dropped[0].square == parse_square("D1")


def test_a_latecomer_is_placed_with_its_side_though_the_first_of_that_side_has_left():
    g = Game(["Ash"], ["Bo", "Cy"], rows=["." * 12] * 5)
    home = g["Ash"].square
    g.to("Ash", c.Leave)
    g.join(sheet("Pip"), "Party")
    assert g["Pip"].square == home


def test_sides_place_themselves_apart_and_a_wall_is_not_built_on_anyone():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"], rows=OPEN)
    assert max(g[name].square[0] for name in ("Ash", "Pip")) + 2 < min(g[name].square[0] for name in ("Bo", "Cy"))
    with pytest.raises(Refusal, match="Ash stands on"):
        g.do(c.Paint("wall", g["Ash"].square, g["Ash"].square))
    with pytest.raises(Refusal, match="2 to 52"):
        g.do(c.SetMap(Grid.blank(53, 5)))
