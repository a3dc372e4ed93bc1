from rules import Action
from rules import commands as c
from rules.policy.teamwork import worth_offering
from tests.rules.game import FIELD, Game, sheet


def offer(g, **more):
    return worth_offering(g.e, g["Ash"], **more)


def test_cover_is_offered_first_then_a_plan_and_then_nothing():
    g = Game(["Ash", "Pip"], ["Bo"])
    assert offer(g) == c.Cover(1, 2)
    g.do(offer(g))
    assert offer(g) == c.PlanAction(1, 2, Action("quick", weapon="Blade"))
    g.do(offer(g))
    assert offer(g) is None


def test_no_plan_is_offered_if_an_enemy_acts_before_the_ally():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Ash", c.Cover, 2)
    g.to("Pip", c.Reorder, 3)
    assert offer(g) is None


def test_nothing_is_offered_with_no_ally_standing_or_no_enemy_in_reach():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Damage, 12)
    assert offer(g) is None
    assert offer(Game(["Ash", "Pip"], ["Bo"], rows=FIELD, Ash="A1", Pip="A2", Bo="J5")) is None


def test_nothing_is_offered_against_an_enemy_who_will_outlast_the_round_unless_that_is_unknown():
    g = Game(["Ash", "Pip"], [sheet("Bo", health=13)])
    assert offer(g) is None and offer(g, unknown={3}) == c.Cover(1, 2)
