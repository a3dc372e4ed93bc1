import pytest

from rules.grid import parse_square, square_name
from tests.rules.game import OPEN, Game


@pytest.mark.parametrize("name", ["A1", "C4", "Z26", "AA1", "AZ52"])
def test_squares_are_named_by_column_and_row(name):
    assert square_name(parse_square(name.lower())) == name


@pytest.mark.parametrize(("square", "reached"), [("C1", True), ("B2", True), ("C2", False), ("D1", False)])
def test_a_diagonal_counts_root_two(square, reached):
    g = Game(["Ash"], ["Bo"], rows=OPEN, Ash="A1", Bo="L5")
    if reached:
        g.alone("Ash", "move", square=square)
        assert g.square("Ash") == square
    else:
        assert "nearest square that works" in g.refusal("Ash", "move", square=square)
