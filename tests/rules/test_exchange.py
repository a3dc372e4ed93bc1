import pytest

from rules import Refusal, may_answer
from rules import commands as c
from rules.exchange import awaiting_stakes
from tests.rules.game import HIT, MISS, Game, sheet


def waiting(g):
    return [fighter.name for fighter in may_answer(g.e)]


def covered_exchange(*, in_order=False):
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    g.e = g.e.but(in_order=in_order)
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "quick", "Ash")
    g.act("Bo", "quick", "Ash")
    return g


def test_actions_land_cover_first_and_within_a_step_in_turn_order_whoever_answered_first():
    g = covered_exchange()
    g.act("Pip", "quick", "Cy", MISS * 4)
    assert g.rollers == ["Pip", "Bo", "Cy", "Ash"]


def test_a_campaign_may_have_them_land_in_order():
    g = covered_exchange(in_order=True)
    g.act("Pip", "quick", "Cy", MISS * 4)
    assert g.rollers == ["Ash", "Bo", "Cy", "Pip"]


def test_the_opposition_is_every_other_side_and_any_ally_who_is_attacked():
    g = Game(["Ash", "Pip", "Zed"], ["Bo"])
    g.act("Ash", "quick", "Pip")
    assert waiting(g) == ["Pip", "Bo"]
    assert "opposition" in g.refusal("Zed", "quick", "Bo")


def test_interference_aims_at_those_acting_once_each():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    g.act("Ash", "quick", "Bo")
    assert "aims at those acting" in g.refusal("Bo", "quick", "Pip")
    g.act("Bo", "move")
    assert "already" in g.refusal("Bo", "quick", "Ash")


def test_there_is_no_cover_step_unless_someone_interfered():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.act("Ash", "quick", "Bo")
    g.to("Bo", c.Pass, dice=MISS)
    assert g.e.phase == "turn"


def test_cover_aims_at_an_interferer_and_counts_from_the_next_exchange():
    g = Game(["Ash", "Pip", "Zed"], ["Bo", "Cy"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.act("Ash", "quick", "Bo")
    g.to("Zed", c.Cover, g.ids["Ash"])
    g.act("Bo", "quick", "Ash")
    g.close()
    assert waiting(g) == ["Pip"]
    assert "those who interfered" in g.refusal("Pip", "quick", "Cy")


def test_only_an_ally_can_be_covered():
    g = Game(["Ash"], ["Bo"])
    for ward in g.ids.values():
        with pytest.raises(Refusal, match="own side"):
            g.to("Ash", c.Cover, ward)


def test_a_fighter_felled_first_loses_its_action_with_no_dice_and_it_stays_paid():
    g = Game([sheet("Ash", health=2)], ["Bo"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash", HIT)
    assert (g.lost, g.wounds("Bo")) == ({"Ash": "Ash is incapacitated"}, (0, 0))


def test_an_attack_on_someone_who_went_down_in_this_exchange_is_lost():
    g = Game([sheet("Ash", health=2), "Pip"], ["Bo", "Cy"])
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash")
    g.act("Cy", "quick", "Ash", HIT)
    assert (g.lost, g.pools("Cy")) == ({"Cy": "Ash is already down"}, (2, 1, 0))


def test_a_wound_that_only_raises_the_penalty_stops_nothing():
    g = Game(["Ash"], ["Bo"])
    g.act("Ash", "powerful", "Bo")
    g.act("Bo", "powerful", "Ash", HIT + HIT)
    assert (g.pools("Ash"), g.wounds("Bo")) == ((1, 1, 1), (4, 0))


def formation(*plan, repeat=None):
    g = Game(["Ash", "Pip"], [sheet("Bo", health=99)], start=False)
    for word, target in plan:
        g.plan("Pip", "Ash", word, target, repeat)
    g.start()
    return g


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
