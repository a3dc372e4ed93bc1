import pytest

from rules import Refusal
from rules import commands as c
from rules.exchange import awaiting_stakes
from rules.stakes import possible_stakes
from tests.rules.game import Game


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
