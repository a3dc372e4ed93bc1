import pytest

from rules import Refusal, Sheet, Weapon
from rules.sheet import check_sheet
from tests.rules.game import KNIFE, sheet


@pytest.mark.parametrize(
    ("health", "speed", "slow", "expected"), [(7, 4, 1, 2), (9, 3, 1, 3), (5, 1, 1, 5), (5, 1, 3, 15)]
)
def test_health_over_speed_rounds_up(health, speed, slow, expected):
    assert Sheet("Ash", health, speed, slow).health_per_speed == expected


def test_two_hands_hold_two_hands_worth():
    with pytest.raises(Refusal, match="two hands"):
        check_sheet(sheet("Ash", Weapon("Maul", 3, 8, hands=2), KNIFE))
