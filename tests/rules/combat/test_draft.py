import pytest

from tests.rules.game import BLADE, BOW, HIT, Game, sheet


@pytest.mark.parametrize(("weapons", "drawn"), [((BOW,), None), ((BLADE, BOW.but(hands=1, slot="second")), "Bow")])
def test_a_bow_is_no_longer_drawn_once_it_is_the_weapon_that_was_taken(weapons, drawn):
    g = Game([sheet("Ash", *weapons)], ["Bo"])
    g.alone("Ash", "draw-bow")
    g.done("Ash")
    g.alone("Bo", "disarm", "Ash", HIT)
    assert g["Ash"].drawn == drawn
