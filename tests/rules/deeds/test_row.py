from rules import Weapon
from tests.rules.game import FIELD, HIT, Game, sheet

TEETH = Weapon("Teeth", 3, 2, reach=0, hands=0)


def test_the_shortest_weapon_reaches_a_partner_even_across_a_corner():
    g = Game([sheet("Ash", stride=0)], [sheet("Bo", TEETH)], rows=FIELD, Ash="C3", Bo="D4")
    g.alone("Ash", "hold", "Bo", HIT)
    g.done("Ash")
    g.alone("Bo", "quick", "Ash", HIT)
    assert g["Ash"].total_damage == 1
