import pytest

from rules import commands as c
from rules import may_answer
from rules.events import Closed, Passed, Stage, Tally
from rules.flow.exchange import awaiting_stakes
from tests.rules.game import BLADE, HIT, KNIFE, MISS, Game, refused, sheet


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


def test_an_exchange_tells_its_stages_and_closes_with_the_counters_of_those_involved():
    g = Game([sheet("Ash", BLADE, KNIFE), "Pip", "Zed"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.to("Ash", c.Damage, 0, 3)
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash")
    assert g.events[-1] == Stage("cover")
    g.to("Pip", c.Pass, dice=HIT + MISS)
    assert g.events[:2] == (Passed(2), Stage("resolving"))
    assert g.events[-1] == Closed((Tally(1, 2, 0, 1, "unused", 2, 3, 12), Tally(4, 2, 1, 0, "none", 0, 0, 12)))


def test_exchanges_are_numbered_from_one():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "move")
    g.act("Ash", "move")
    assert (g.e.exchange.number, g.e.exchanges) == (2, 2)


def test_with_no_window_open_there_is_nothing_to_pass_or_resolve():
    g = Game(["Ash"], ["Bo"])
    assert awaiting_stakes(g.e) == []
    with refused("no-window", verb="pass"):
        g.to("Bo", c.Pass)
    with refused("no-window", verb="resolve"):
        g.close()


@pytest.mark.parametrize(
    ("target", "attacked", "opposition"), [("Pip", (), ["Bo"]), ("Bo", (3,), ["Bo"]), (None, (), ["Bo"])]
)
def test_improvising_on_an_ally_is_help_and_on_an_enemy_an_attack(target, attacked, opposition):
    g = Game(["Ash", "Pip"], ["Bo"])
    g.act("Ash", "improvise", target, description="Grabs a sleeve")
    assert (g.e.exchange.attacked, waiting(g)) == (attacked, opposition)


@pytest.mark.parametrize(("planned", "covering"), [(True, ["Zed"]), (False, [])])
def test_cover_of_someone_other_than_the_holder_counts_only_if_it_is_in_formation(planned, covering):
    g = Game(["Ash", "Pip", "Zed"], ["Bo"], start=False)
    g.to("Zed", c.Cover, g.ids["Pip"])
    if planned:
        g.plan("Pip", "Ash", "move")
    g.start()
    g.act("Ash", "move")
    g.act("Bo", "move")
    assert waiting(g) == covering


def test_an_attacked_ally_that_declined_to_interfere_may_still_cover():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.act("Ash", "quick", "Pip")
    g.to("Pip", c.Pass)
    g.act("Bo", "move")
    assert (g.e.phase, waiting(g)) == ("cover", ["Pip"])


def test_stakes_that_were_not_set_in_time_are_not_asked_for_again_in_the_cover_step():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "improvise", description="Shouts")
    g.close()
    assert (g.e.phase, g.e.declaration_of(3).stakes) == ("cover", "nothing")


def test_there_is_no_cover_step_if_whoever_covers_has_no_action_left():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.to("Pip", c.Adjust, unused=0)
    g.act("Ash", "move")
    g.act("Bo", "move")
    assert g.all_of(Stage) == [Stage("resolving")]
