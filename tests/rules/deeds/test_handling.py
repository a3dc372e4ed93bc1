from rules import Weapon
from tests.rules.game import BLADE, MISS, Game, sheet


def test_evading_lasts_to_the_end_of_the_next_own_turn():
    g = Game(["Ash"], [sheet("Bo", speed=9)])
    g.alone("Ash", "evade")
    g.alone("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 5)
    g.done("Bo")
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 5)
    g.done("Ash")
    g.alone("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 3)


def test_attacking_ends_an_evade():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "evade")
    g.act("Bo", "quick", "Ash")
    g.act("Ash", "quick", "Bo", MISS + MISS)
    assert g["Ash"].evading == "no"


def test_wielding_needs_a_free_hand_and_stowing_frees_one():
    g = Game([sheet("Ash", BLADE, Weapon("Maul", 3, 8, hands=2, slot="stowed"), speed=4)], ["Bo"])
    assert "stowed" in g.refusal("Ash", "quick", "Bo", weapon="Maul")
    assert "Stow Blade first" in g.refusal("Ash", "wield", weapon="Maul")
    g.alone("Ash", "stow")
    g.alone("Ash", "wield", weapon="Maul")
    assert (g["Ash"].sheet.main.name, g.pools("Ash")) == ("Maul", (2, 2, 0))
