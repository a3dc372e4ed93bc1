from rules import commands as c
from rules.grid import parse_square
from tests.rules.game import FIELD, Game


def test_a_clinch_moves_the_fighter_beside_the_other_and_placing_them_apart_ends_it():
    g = Game(["Ash"], ["Bo"], rows=FIELD, Ash="A3", Bo="J3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    assert (g.square("Ash"), g.square("Bo")) == ("I3", "J3")
    g.to("Ash", c.Place, parse_square("H3"))
    assert g["Ash"].hold is None is g["Bo"].hold
