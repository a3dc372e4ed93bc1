import pytest

from rules import Armor, Refusal, Sheet, Weapon
from rules.model.sheet import check_sheet
from tests.rules.game import BLADE, JAVELIN, KNIFE, PISTOL, junk, refused, sheet


@pytest.mark.parametrize(
    ("health", "speed", "slow", "expected"), [(7, 4, 1, 2), (9, 3, 1, 3), (5, 1, 1, 5), (5, 1, 3, 15)]
)
def test_health_over_speed_rounds_up(health, speed, slow, expected):
    assert Sheet("Ash", health, speed, slow).health_per_speed == expected


def test_two_hands_hold_two_hands_worth():
    with pytest.raises(Refusal, match="two hands"):
        check_sheet(sheet("Ash", Weapon("Maul", 3, 8, hands=2), KNIFE))


def test_a_name_has_one_to_forty_characters():
    assert check_sheet(sheet("x" * 40)).name == "x" * 40
    with refused("name-too-long", most=40, length=41):
        check_sheet(sheet("x" * 41))
    with refused("name-empty"):
        check_sheet(sheet("Ash", BLADE.but(name=" ")))


@pytest.mark.parametrize(
    ("numbers", "owner", "field", "low", "high"),
    [
        ({"health": 0}, "Ash", "health", 1, 999),
        ({"speed": 13}, "Ash", "speed", 1, 12),
        ({"weapons": (BLADE.but(hands=3),)}, "Blade", "hands", 0, 2),
        ({"armor": (Armor("Coat", 7, 1),)}, "Coat", "cover", 1, 6),
    ],
)
def test_a_number_out_of_range_is_refused_with_its_owner_and_its_range(numbers, owner, field, low, high):
    with refused("number-out-of-range", owner=owner, field=field, low=low, high=high):
        check_sheet(sheet("Ash", **numbers))


@pytest.mark.parametrize(
    ("numbers", "code"),
    [
        ({"speed": 2, "slow": 2}, "no-such-speed"),
        ({"weapons": tuple(junk(13))}, "too-much-gear"),
        ({"armor": (Armor("Coat", 1, 1),) * 13}, "too-much-gear"),
        ({"weapons": (BLADE, KNIFE.but(name="BLADE"))}, "weapon-name-twice"),
        ({"weapons": (JAVELIN.but(range=0),)}, "missile-without-range"),
        ({"weapons": (BLADE, JAVELIN)}, "slot-twice"),
        ({"weapons": (KNIFE, PISTOL)}, "slot-twice"),
    ],
)
def test_a_sheet_that_the_game_has_no_place_for_is_refused(numbers, code):
    with refused(code):
        check_sheet(sheet("Ash", **numbers))


def test_a_fist_in_the_second_slot_stands_in_for_unarmed():
    fist = Weapon("Unarmed", 3, 4, hands=0, slot="second")
    assert sheet("Ash", BLADE, fist).at_hand == (BLADE, fist)
