import pytest

from rules import commands as c
from rules.events import Rolled
from rules.flow.exchange import awaiting_stakes
from tests.rules.game import HIT, MISS, Game, changes, refused, ring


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


def test_a_deed_with_no_target_and_no_difficulty_is_simply_done():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "improvise", description="Pulls the lever")
    assert g.told("deed-done", "Ash", text="Pulls the lever") and not g.rollers


@pytest.mark.parametrize(
    ("damage", "difficulty", "against", "opponent"),
    [(0, None, 7, 2), (99, None, 0, 2), (0, 5, 5, None), (0, 0, 0, None)],
)
def test_a_deed_is_rolled_against_its_difficulty_or_else_the_agility_of_a_target_that_is_awake(
    damage, difficulty, against, opponent
):
    g = ring(agility=7)
    g.to("Bo", c.SetDamage, damage)
    g.alone("Ash", "improvise", "Bo", MISS, description="Trips him", difficulty=difficulty, modifier=4)
    [rolled] = g.all_of(Rolled)
    assert (g.bonuses, rolled.fighter, rolled.deed, rolled.target) == ((4, against), 1, "improvise", opponent)


@pytest.mark.parametrize("description", [None, "  ", "x" * 201], ids=["none", "blank", "long"])
def test_a_deed_is_described_in_one_to_two_hundred_characters(description):
    g = Game(["Ash"], ["Bo"])
    for fine in ("x", "x" * 200):
        g.alone("Ash", "improvise", description=fine)
    with refused("not-described", most=200):
        g.act("Ash", "improvise", description=description)


def test_a_deed_is_never_free():
    with refused("free-deed"):
        Game(["Ash"], ["Bo"]).act("Ash", "improvise", description="Wins", cost="free")


def test_a_deed_with_no_target_stops_the_one_who_acted():
    g = Game(["Ogre"], ["Ash"])
    g.act("Ogre", "quick", "Ash")
    g.act("Ash", "improvise", description="Slams the door")
    g.to("Ash", c.SetStakes, "stop")
    assert g.told("stopped", "Ash", "Ogre") and list(g.lost) == ["Ogre"]


def test_two_deeds_that_spoil_one_attack_add_up():
    g = Game(["Ogre"], ["Ash", "Pip"])
    g.act("Ogre", "quick", "Ash")
    for name in ("Ash", "Pip"):
        g.act(name, "improvise", description="Shouts")
    g.to("Ash", c.SetStakes, "-2")
    g.to("Pip", c.SetStakes, "-1", dice=MISS)
    assert g.bonuses == (0, 3) and g.told("spoiled", "Ash", "Ogre", "-2") and g.told("spoiled", "Pip", "Ogre", "-1")


def test_stakes_do_nothing_if_the_action_that_they_now_fall_on_cannot_be_affected_so():
    g = Game(["Ogre", "Imp"], ["Ash", "Pip"], start=False)
    g.plan("Imp", "Ogre", "move")
    g.start()
    g.act("Ogre", "quick", "Ash")
    g.act("Ash", "improvise", description="Shouts")
    g.to("Ash", c.SetStakes, "stop")
    g.to("Ogre", c.Leave)
    assert g.told("deed-done", "Ash", text="Shouts") and "stopped" not in changes(g)
