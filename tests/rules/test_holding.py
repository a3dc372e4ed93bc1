import pytest

from tests.rules.game import FIELD, HIT, MISS, Game, changes, sheet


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
