from rules import commands as c
from rules import may_answer
from tests.rules.game import MISS, Game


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
