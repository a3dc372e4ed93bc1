import pytest

from rules.tactics import strike
from tests.rules.game import BOW, GUN, Game, sheet


@pytest.mark.parametrize(("weapon", "distance", "deed"), [(GUN, 20, "fire"), (BOW, None, "quick"), (BOW, 20, None)])
def test_a_one_click_strike_shoots_if_it_can_punches_if_it_must_and_passes_if_it_is_too_far(weapon, distance, deed):
    g = Game([sheet("Bo", GUN)], [sheet("Ash", weapon)])
    g.act("Bo", "quick", "Ash", distance=distance)
    chosen = strike(g.e, g["Ash"])
    assert (chosen and chosen.attempt.deed.key) == deed
