from fractions import Fraction

from rules import Armor, attacks
from rules.odds import chance_to_hit, odds
from tests.rules.game import Game, sheet


def test_odds_are_exact():
    g = Game(["Ash"], [sheet("Bo", health=4, armor=(Armor("Cap", 1, 1),))])
    options = {option.attempt.deed.key: option for option in reversed(list(attacks(g.e, g["Ash"], g["Bo"])))}
    # 15 of 36 rolls hit, and 5 of those find the cap.
    assert odds(options["powerful"]) == (Fraction(15, 36), Fraction(55, 36), 0, Fraction(10, 36))
    assert all(chance_to_hit(option) == odds(option).hit for option in options.values())
