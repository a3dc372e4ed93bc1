import pytest

from rules import commands as c
from rules.exchange import awaiting_stakes
from tests.rules.game import HIT, MISS, Game


@pytest.mark.parametrize(("stakes", "bonus"), [("stop", None), ("-2", 1), ("-1", 2), (None, 3)])
def test_sand_in_the_eyes_does_what_the_gm_staked_on_it(stakes, bonus):
    g = Game(["Ogre"], ["Ash"])
    g.act("Ogre", "powerful", "Ash")
    g.act("Ash", "improvise", "Ogre", description="Sand in its eyes")
    assert awaiting_stakes(g.e)
    dice = HIT + MISS * (stakes != "stop")
    g.to("Ash", c.SetStakes, stakes, dice=dice) if stakes else g.close(dice)
    if stakes == "stop":
        assert g.lost == {"Ogre": "it was stopped"}
    else:
        g.events = [event for event in g.events if getattr(event, "fighter", None) == g.ids["Ogre"]]
        assert g.bonuses == (bonus, 3)


def test_a_failed_improvisation_stops_nothing():
    g = Game(["Ogre"], ["Ash"])
    g.act("Ogre", "quick", "Ash")
    g.act("Ash", "improvise", description="Trip it with a rope", difficulty=5, modifier=2, cost="powerful")
    g.to("Ash", c.SetStakes, "stop", dice=(5, 2, *HIT))
    assert (g.bonuses, g.wounds("Ash"), g.pools("Ash")) == ((2, 5), (2, 0), (1, 2, 0))
