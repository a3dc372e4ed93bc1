import pytest

from rules import commands as c
from rules.model.grid import parse_square
from rules.model.state import Hold
from tests.rules.game import FIELD, HIT, MISS, Game, changes, held, lane, sheet


def after_a_failed_grapple(speed=3):
    g = Game([sheet("Ash", speed=speed), "Pip"], [sheet("Bo", health=60)])
    g.alone("Ash", "hold", "Bo", HIT)
    g.alone("Ash", "hold", "Bo", MISS)
    assert "may-let-go" in changes(g)
    return g


@pytest.mark.parametrize(("bo", "squares"), [("E3", ("D3", "E3")), ("G3", ("C3", "D3"))])
def test_a_hold_brings_the_two_together(bo, squares):
    g = Game([sheet("Ash", reach=3)], ["Bo"], rows=FIELD, Ash="C3", Bo=bo)
    g.alone("Ash", "hold", "Bo", HIT)
    assert (g.square("Ash"), g.square("Bo")) == squares and g["Ash"].hold


def test_a_grappler_hauls_the_other_in_rather_than_step_into_water():
    g = Game(["Ash"], ["Bo"], rows=["..~~~"] * 3, Ash="B2", Bo="D2")
    g.alone("Ash", "hold", "Bo", HIT)
    assert g.square("Ash") == "B2" and g.square("Bo") in ("B1", "B3")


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


@pytest.mark.parametrize(("ash", "ends_on"), [("E1", "E2"), ("E5", "E4"), ("G3", "F3"), ("C1", "D2"), ("G5", "F4")])
def test_a_grappler_steps_in_from_whichever_side_it_is_on(ash, ends_on):
    g = Game([sheet("Ash", reach=2)], ["Bo"], rows=FIELD, Ash=ash, Bo="E3")
    g.alone("Ash", "hold", "Bo", HIT)
    assert g.told("brought-together", "Ash", "Bo", ends_on) and g["Ash"].came_from == (parse_square(ash),)


def test_from_three_squares_off_the_other_is_hauled_in():
    g = lane(".", bo="D1", reach=2)
    g.alone("Ash", "hold", "Bo", HIT)
    assert (g.square("Ash"), g.square("Bo")) == ("A1", "B1")


def test_a_swimmer_steps_into_water_to_take_hold():
    g = Game([sheet("Ash", swimming=1)], ["Bo"], rows=["..~~~"] * 3, Ash="B2", Bo="D2")
    g.alone("Ash", "hold", "Bo", HIT)
    assert (g.square("Ash"), g.square("Bo")) == ("C2", "D2")


def test_the_dominant_one_needs_no_offer_to_let_go():
    g = held()
    g.done("Ash")
    g.alone("Bo", "escape", "Ash", MISS)
    assert "may-let-go" not in changes(g)


def test_the_free_escape_outlasts_the_gm_skipping_the_turn_in_which_it_was_offered():
    g = after_a_failed_grapple()
    assert g.told("may-let-go", "Bo", "Ash")
    g.do(c.SkipTurn())
    assert g["Bo"].hold.way_out == "let-go"
    g.do(c.SkipTurn())
    assert g["Bo"].hold.way_out == "escape"


@pytest.mark.parametrize(
    ("meanwhile", "damage", "resumed"),
    [
        (c.Heal(1, 1), 1, True),
        (c.Heal(1, 1), 12, False),
        (c.Damage(1, 12), 1, False),
        (c.Leave(1), 1, False),
        (c.Adjust(1, clinch=3), 1, False),
        (c.Place(1, (0, 0)), 1, False),
    ],
)
def test_a_hold_is_resumed_only_if_both_are_awake_free_and_side_by_side(meanwhile, damage, resumed):
    g = Game(["Ash"], ["Bo", "Cy"], rows=FIELD, Ash="D3", Bo="E3", Cy="C3")
    g.alone("Ash", "hold", "Bo", HIT)
    g.to("Bo", c.Leave)
    g.do(meanwhile)
    g.to("Bo", c.Return, sheet("Bo"), "Foes", "Bo", damage)
    assert g["Bo"].hold == (Hold(1, "inferior") if resumed else None)
    assert g.told("hold-resumed", "Bo", "Ash") == resumed
    assert not resumed or g["Ash"].hold == Hold(2, "dominant")
