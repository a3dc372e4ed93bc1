import pytest

from tests.rules.game import BLADE, HIT, MISS, Game, sheet


@pytest.mark.parametrize(
    ("combat", "dice", "hits"), [(3, (4, 4), False), (3, (4, 3), True), (-9, HIT, True), (30, MISS, False)]
)
def test_the_attacker_needs_more_and_a_six_against_a_one_always_wins(combat, dice, hits):
    g = Game([sheet("Ash", BLADE.but(combat=combat))], ["Bo"])
    g.alone("Ash", "quick", "Bo", dice)
    assert bool(g["Bo"].damage) == hits
