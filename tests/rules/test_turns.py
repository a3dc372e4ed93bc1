from itertools import product

import pytest

from rules import Refusal, Weapon, may_answer
from rules import commands as c
from rules.events import Called
from tests.rules.game import FOUR, MISS, Game, rest_of_round, sheet


def order(g):
    return [fighter.name for fighter in g.e]


@pytest.mark.parametrize(("begun", "moved", "position"), list(product(range(4), FOUR, range(1, 5))))
def test_everyone_has_one_turn_in_the_round_whoever_is_moved_wherever(begun, moved, position):
    g = Game(FOUR[:2], FOUR[2:])
    g.done(*FOUR[:begun])
    g.to(moved, c.Reorder, position)
    assert g.turn == FOUR[begun] and sorted(rest_of_round(g)) == sorted(FOUR[begun:])
    assert rest_of_round(g) == [fighter.name for fighter in g.e] and g.e.order[position - 1] == g.ids[moved]


def test_an_effect_lasts_until_the_same_turn_comes_round_though_the_order_has_changed():
    g = Game(FOUR[:2], FOUR[2:])
    g.done("Ash")
    g.to("Bo", c.SetEffect, "Dazed", rounds=1)
    g.done("Pip", "Bo", "Cy")
    g.to("Ash", c.Reorder, 4)
    g.to("Pip", c.Reorder, 2)
    g.done("Ash")
    assert g.turn == "Bo" and g["Bo"].effects
    g.done("Bo")
    assert g.turn == "Pip" and not g["Bo"].effects


def test_longest_reach_goes_first_and_ties_roll_then_go_by_joining():
    bow, stowed = Weapon("Bow", 3, 3, "bow", reach=9, range=50), Weapon("Pike", 3, 3, reach=9, slot="stowed")
    g = Game(["Ash", sheet("Bo", bow, stowed), "Cy"], [sheet("Di", Weapon("Spear", 3, 3, reach=2))], start=False)
    g.do(c.Start(), [2, 5, 2])
    assert order(g) == ["Di", "Bo", "Ash", "Cy"]


def test_copies_added_together_share_one_die():
    g = Game(["Ash"], [], start=False)
    for name in ("Wolf 1", "Wolf 2"):
        g.join(sheet(name), "Foes", batch=7)
    g.do(c.Start(), [3, 4])
    assert order(g) == ["Wolf 1", "Wolf 2", "Ash"]


def test_the_surprised_go_last_and_cannot_react_until_their_first_turn():
    g = Game([], [], start=False)
    g.join(sheet("Bo", Weapon("Pike", 3, 3, reach=3)), "Foes", surprised=True)
    g.join(sheet("Ash"), "Party")
    g.do(c.Start())
    g.act("Ash", "quick", "Bo", MISS)
    g.done("Ash", "Bo")
    g.act("Ash", "quick", "Bo")
    assert [fighter.name for fighter in may_answer(g.e)] == ["Bo"]


def test_a_turn_ends_by_itself_when_its_holder_is_spent():
    g = Game([sheet("Ash", speed=2)], ["Bo"])
    g.alone("Ash", "powerful", "Bo", MISS)
    assert (g.turn, g.pools("Ash")) == ("Bo", (2, 0, 0))


def test_a_round_in_which_nobody_acts_is_a_stand_off():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS)
    g.done("Ash", "Bo")
    assert Called("stand-off") not in g.events
    g.done("Ash", "Bo")
    assert Called("stand-off") in g.events


@pytest.mark.parametrize("holder_leaves", [False, True])
def test_an_effect_ends_when_its_turn_comes_round_for_the_nth_time(holder_leaves):
    g = Game(["Ash", "Pip"], ["Bo"])
    g.done("Ash")
    g.to("Bo", c.SetEffect, "Blinded", rounds=2)
    if holder_leaves:
        g.to("Pip", c.Leave)
    lasted = []
    while g["Bo"].effects:
        lasted.append((g.e.round, g.turn))
        g.done(g.turn)
    assert (lasted[-1], g.e.round) == ((3, "Ash"), 3)


def test_only_the_holder_acts_or_ends_the_turn():
    g = Game(["Ash"], ["Bo"])
    assert "Ash's turn" in g.refusal("Bo", "quick", "Ash")
    with pytest.raises(Refusal, match="Ash's turn"):
        g.done("Bo")
