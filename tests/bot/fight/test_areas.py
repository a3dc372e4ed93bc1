import pytest

from bot.fight.areas import read_areas
from rules import Refusal
from rules.model.grid import area_names


@pytest.mark.parametrize(
    "typed",
    [
        "C3, D7, F1:F9",
        "c3,d7,f1-f9,",
        "C3 D7 F1 to F9",
        " C 3; D7 and F1 – F9",
        "C3, D7, F1..F9 · 2.0 m, open",
    ],
)
def test_squares_and_areas_are_read_however_they_are_parted(typed):
    assert area_names(read_areas(typed)) == "C3, D7, F1:F9"


@pytest.mark.parametrize(("typed", "named"), [("C3, door", "door"), ("", ""), ("A1:B2:C3", "B2:C3"), (":C3", "")])
def test_what_is_no_square_is_named(typed, named):
    with pytest.raises(Refusal, match=f"“{named}” is not a square"):
        read_areas(typed)
