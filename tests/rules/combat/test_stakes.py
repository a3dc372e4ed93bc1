import pytest

from rules import Refusal
from rules import commands as c
from rules.combat.stakes import possible_stakes
from rules.flow.exchange import awaiting_stakes
from tests.rules.game import HIT, MISS, Game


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


def test_a_covering_deed_with_no_target_falls_on_the_first_who_interfered():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash")
    g.act("Pip", "improvise", description="Throws a cloak")
    g.to("Pip", c.SetStakes, "stop", dice=MISS)
    assert (list(g.lost), g.rollers) == (["Bo"], ["Ash"])


def test_a_deed_in_the_first_step_has_no_stakes_even_against_one_who_then_answers():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.act("Ash", "improvise", "Bo", description="Jeers")
    g.act("Bo", "quick", "Ash")
    assert possible_stakes(g.e, g.e.declaration_of(1)) == ("nothing",)


def test_a_deed_with_a_target_falls_on_that_target_and_not_on_the_holder():
    g = Game(["Ash", "Pip"], ["Bo"], start=False)
    g.plan("Pip", "Ash", "quick", "Bo")
    g.start()
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "improvise", "Pip", description="Kicks a stool at her")
    g.to("Bo", c.SetStakes, "stop", dice=HIT + MISS)
    assert list(g.lost) == ["Pip"]


def test_a_deed_has_no_stakes_against_a_holder_that_is_not_acting():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"], start=False)
    g.plan("Pip", "Ash", "quick", "Bo")
    g.start()
    g.done("Ash")
    g.act("Bo", "improvise", "Ash", description="Jeers")
    assert g.e.declaration_of(3).stakes == "nothing"
