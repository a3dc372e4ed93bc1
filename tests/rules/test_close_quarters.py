"""Holds on a map, the free escape, pushes, deep water, and the stakes of an improvised answer."""

import pytest

from rules import Refusal, Weapon
from rules import commands as c
from rules.events import Changed
from rules.exchange import awaiting_stakes
from rules.grid import parse_square
from rules.stakes import possible_stakes
from tests.rules.game import HIT, MISS, Game, sheet

FIELD = ["." * 10] * 5
TEETH = Weapon("Teeth", 3, 2, reach=0, hands=0)


def changes(g):
    return {event.what: event for event in g.events if isinstance(event, Changed)}


@pytest.mark.parametrize(("bo", "squares"), [("E3", ("D3", "E3")), ("G3", ("C3", "D3"))])
def test_a_hold_brings_the_two_together(bo, squares):
    g = Game([sheet("Ash", reach=3)], ["Bo"], rows=FIELD, Ash="C3", Bo=bo)
    g.alone("Ash", "hold", "Bo", HIT)
    assert (g.square("Ash"), g.square("Bo")) == squares and g["Ash"].hold


def test_a_grappler_hauls_the_other_in_rather_than_step_into_water():
    g = Game(["Ash"], ["Bo"], rows=["..~~~"] * 3, Ash="B2", Bo="D2")
    g.alone("Ash", "hold", "Bo", HIT)
    assert g.square("Ash") == "B2" and g.square("Bo") in ("B1", "B3")


def test_the_shortest_weapon_reaches_a_partner_even_across_a_corner():
    g = Game([sheet("Ash", stride=0)], [sheet("Bo", TEETH)], rows=FIELD, Ash="C3", Bo="D4")
    g.alone("Ash", "hold", "Bo", HIT)
    g.done("Ash")
    g.alone("Bo", "quick", "Ash", HIT)
    assert g["Ash"].total_damage == 1


def test_a_clinch_moves_the_fighter_beside_the_other_and_placing_them_apart_ends_it():
    g = Game(["Ash"], ["Bo"], rows=FIELD, Ash="A3", Bo="J3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    assert (g.square("Ash"), g.square("Bo")) == ("I3", "J3")
    g.to("Ash", c.Place, parse_square("H3"))
    assert g["Ash"].hold is None is g["Bo"].hold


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


def after_a_failed_grapple(speed=3):
    g = Game([sheet("Ash", speed=speed), "Pip"], [sheet("Bo", health=60)])
    g.alone("Ash", "hold", "Bo", HIT)
    g.alone("Ash", "hold", "Bo", MISS)
    assert "may-let-go" in changes(g)
    return g


@pytest.mark.parametrize(
    "meanwhile", [lambda g: None, lambda g: g.done("Ash"), lambda g: g.act("Ash", "quick", "Bo")], ids=range(3)
)
def test_the_free_escape_is_there_until_play_has_gone_on(meanwhile):
    meanwhile(g := after_a_failed_grapple())
    g.act("Bo", "let-go")
    assert g["Bo"].hold is None


@pytest.mark.parametrize(
    "meanwhile", [lambda g: g.alone("Ash", "quick", "Bo", MISS), lambda g: g.done("Ash", "Pip")], ids=range(2)
)
def test_the_free_escape_is_gone_after_another_exchange_or_turn(meanwhile):
    meanwhile(g := after_a_failed_grapple())
    assert "Only the dominant one" in g.refusal("Bo", "let-go")


def test_the_free_escape_outlasts_a_turn_that_ends_by_itself():
    g = after_a_failed_grapple(speed=2)
    g.act("Bo", "let-go")
    assert (g.turn, g["Bo"].hold) == ("Pip", None)


@pytest.mark.parametrize(
    ("row", "cy", "against"), [("..#.", "D1", "a wall"), ("....", "C2", "Cy"), ("..", "A1", "the edge of the map")]
)
def test_a_push_that_moves_nobody_says_what_was_in_the_way(row, cy, against):
    g = Game(["Ash"], ["Bo", "Cy"], rows=[row] * 3, Ash="A2", Bo="B2", Cy=cy)
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert g.square("Bo") == "B2" and changes(g)["push-blocked"].text == against and "pushed" not in changes(g)


def test_a_throw_of_someone_already_down_says_so():
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Adjust, on_ground=True)
    g.alone("Ash", "throw", "Bo", HIT)
    assert "already-down" in changes(g)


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


def test_a_weapon_is_not_buried_by_a_new_wall():
    g = Game([sheet("Ash", Weapon("Dart", 3, 1, "thrown", range=9))], ["Bo"], rows=FIELD, Ash="A1", Bo="E1")
    g.alone("Ash", "quick", "Bo", MISS)
    assert changes(g)["dropped-weapon"].square == parse_square("E1")
    g.to("Bo", c.Place, parse_square("J5"))
    g.do(c.Paint("wall", parse_square("E1"), parse_square("J2")))
    assert g.e.dropped[0].square == parse_square("D1")


@pytest.mark.parametrize(
    ("word", "target", "in_order", "stakes"),
    [
        ("quick", "Bo", False, ("stop", "-2", "-1", "nothing")),
        ("lie-down", None, False, ("stop", "nothing")),
        ("move", None, False, ("nothing",)),
        ("evade", None, False, ("nothing",)),
        ("quick", "Bo", True, ("nothing",)),
    ],
)
def test_only_stakes_that_can_take_effect_are_asked_for(word, target, in_order, stakes):
    g = Game(["Ash"], ["Bo", "Cy"])
    g.e = g.e.but(in_order=in_order)
    g.act("Ash", word, target)
    g.act("Bo", "improvise", description="Sand in the eyes")
    assert possible_stakes(g.e, g.e.exchange.declared[1]) == stakes
    assert bool(awaiting_stakes(g.e)) == (len(stakes) > 1)
    for impossible in {"stop", "-2"} - set(stakes):
        with pytest.raises(Refusal):
            g.to("Bo", c.SetStakes, impossible)
