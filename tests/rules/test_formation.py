import pytest

from rules import Refusal
from rules import commands as c
from tests.rules.game import HIT, MISS, OPEN, Game, sheet


def formation(*plan, repeat=None):
    g = Game(["Ash", "Pip"], [sheet("Bo", health=99)], start=False)
    for word, target in plan:
        g.plan("Pip", "Ash", word, target, repeat)
    g.start()
    return g


def test_only_an_ally_can_be_covered():
    g = Game(["Ash"], ["Bo"])
    for ward in g.ids.values():
        with pytest.raises(Refusal, match="own side"):
            g.to("Ash", c.Cover, ward)


def test_a_formation_acts_with_its_leader_at_the_leaders_target_and_pays_for_itself():
    g = formation(("powerful", None))
    g.alone("Ash", "quick", "Bo", MISS + HIT)
    assert (g.rollers, g.wounds("Bo"), g.pools("Pip")) == (["Ash", "Pip"], (4, 0), (1, 2, 0))


def test_a_member_of_the_formation_can_be_interfered_with():
    g = formation(("quick", None))
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Pip", HIT + MISS + MISS)
    assert g.wounds("Pip") == (2, 0)


def test_a_planned_action_that_cannot_be_paid_is_skipped_for_the_next():
    g = formation(("powerful", "Bo"), ("powerful", "Bo"), ("quick", "Bo"))
    g.alone("Ash", "move", dice=MISS)
    g.alone("Ash", "move", dice=HIT)
    assert (g.wounds("Bo"), g.pools("Pip")) == ((2, 0), (0, 3, 0))


def test_plans_play_out_when_the_leader_is_done_unless_it_halts_them():
    g = formation(("quick", "Bo"), ("quick", "Bo"), ("quick", "Bo"))
    g.done("Ash")
    g.close(HIT)
    g.to("Ash", c.EndTurn, halt=True)
    g.close(HIT)
    assert (g.turn, g.wounds("Bo"), g.pools("Pip")) == ("Pip", (4, 0), (1, 2, 0))


def test_a_plan_made_during_the_turn_waits_and_one_that_repeats_comes_back():
    g = formation()
    g.plan("Pip", "Ash", "quick", "Bo", repeat=True)
    g.done("Ash", "Pip", "Bo")
    g.alone("Ash", "move", dice=HIT)
    g.done("Ash", "Pip", "Bo")
    g.alone("Ash", "move", dice=HIT)
    assert g.wounds("Bo") == (4, 0)


def test_a_plan_can_be_cancelled_during_the_turn_and_holds_twelve_actions():
    g = formation(*[("quick", "Bo")] * 12)
    g.to("Pip", c.CancelPlans)
    g.alone("Ash", "move")
    with pytest.raises(Refusal, match="at most 12"):
        formation(*[("quick", "Bo")] * 13)


def test_a_formation_follows_its_leader():
    g = Game(["Ash", "Pip"], ["Bo"], start=False, rows=OPEN, Ash="B1", Pip="A1", Bo="L5")
    g.plan("Pip", "Ash", "move", toward="Ash")
    g.start()
    g.alone("Ash", "move", square="D1")
    assert g.square("Pip") == "C1"
