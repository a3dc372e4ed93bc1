from rules import Action
from rules import commands as c
from tests.rules.game import Game, refused


def test_a_fighter_that_is_not_in_the_fight_is_refused():
    with refused("no-such-fighter"):
        Game(["Ash"], ["Bo"]).do(c.Declare(1, Action("quick", 9)))
