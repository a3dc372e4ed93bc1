import math

import pytest

from rules.model.grid import Allowance, Grid, parse_square, routes, square_name, walking_distances
from tests.rules.game import OPEN, Game, refused

FREE = frozenset()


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


def drawn(picture):
    return Grid(tuple(picture.split()))


@pytest.mark.parametrize(
    ("picture", "one", "other", "seen"),
    [
        (".# #.", "A1", "B2", False),
        ("#. .#", "B1", "A2", False),
        (".# ..", "A1", "B2", True),
        (".. #.", "A1", "B2", True),
        (".... ..#. .#.. ....", "A1", "D4", False),
        (".... .#.. ..#. ....", "D1", "A4", False),
        ("..#. ....", "A1", "D2", True),
        ("..#. .#..", "A1", "D2", False),
    ],
)  # fmt: skip
def test_sight_grazes_one_corner_but_does_not_pass_between_two_diagonal_walls(picture, one, other, seen):
    grid, one, other = drawn(picture), parse_square(one), parse_square(other)
    assert (grid.in_sight(one, other), grid.in_sight(other, one)) == (seen, seen)


@pytest.mark.parametrize(
    ("far", "between"),
    [
        ("E1", "B1 C1 D1"), ("A5", "A2 A3 A4"), ("E5", "B2 C3 D4"), ("C2", "B1 B2"), ("B3", "A2 B2"),
        ("D2", "B1 C2"), ("E3", "B1 B2 C2 D2 D3"), ("E4", "B1 B2 C2 C3 D3 D4"),
    ],
)  # fmt: skip
def test_a_wall_blocks_sight_only_where_the_line_between_the_centres_crosses_it(far, between):
    blank, ends = Grid.blank(5, 5), ((0, 0), parse_square(far))
    for one, other in (ends, ends[::-1]):
        walls = [at for at in blank.squares() if at not in ends]
        blocking = {square_name(at) for at in walls if not blank.painted("wall", at, at).in_sight(one, other)}
        assert blocking == set(between.split())


@pytest.mark.parametrize(("picture", "passes"), [(".# #.", False), (".# ..", True), (".. #.", True), (".. ..", True)])
def test_a_step_rounds_one_corner_but_does_not_squeeze_between_two_walls(picture, passes):
    grid = drawn(picture)
    for metres in (Allowance(1.5, 0, 0, 0), Allowance(0, 0, 1.5, 0)):
        assert ((1, 1) in routes(grid, (0, 0), metres, FREE)) == passes
    assert walking_distances(grid, (0, 0), ".").get((1, 1)) == (math.sqrt(2) if passes else None)
    assert grid.side_by_side((0, 0), (1, 1)) == passes


def test_any_allowance_is_enough_for_one_square_but_not_what_is_left_of_one():
    for metres in (Allowance(0.1, 0, 0, 0), Allowance(0, 0, 0.1, 0)):
        assert set(routes(drawn("... ###"), (0, 0), metres, FREE)) == {(0, 0), (1, 0)}
        assert set(routes(drawn("... ###"), (0, 0), metres, FREE, one_square=False)) == {(0, 0)}


def test_what_is_left_of_an_allowance_is_never_below_nothing():
    assert Allowance(3, 1, 0, 2).less(1.5) == (1.5, 0, 0, 0.5)


def test_a_long_way_over_land_goes_further_than_a_short_swim():
    grid = drawn(".~... ..### #####")
    found = routes(grid, (0, 0), Allowance(5, 2, 0, 0), FREE)
    assert found[2, 0].length == 2
    assert [square_name(at) for at in found[4, 0].path] == ["A1", "B2", "C1", "D1", "E1"]


def test_walking_distances_go_round_what_cannot_be_crossed():
    root = math.sqrt(2)
    assert walking_distances(drawn(".~. ..."), (2, 0), ".") == pytest.approx(
        {(2, 0): 0, (2, 1): 1, (1, 1): root, (0, 1): root + 1, (0, 0): 2 * root}
    )


def test_painting_fills_the_rectangle_between_any_two_corners():
    assert Grid.blank(4, 4).painted("water", (2, 2), (1, 1)) == drawn(".... .~~. .~~. ....")


@pytest.mark.parametrize(("width", "height"), [(1, 2), (2, 1), (53, 52), (52, 53)])
def test_a_map_is_two_to_fifty_two_squares_each_way(width, height):
    Grid.blank(2, 2).check()
    Grid.blank(52, 52).check()
    with refused("map-size", most=52):
        Grid.blank(width, height).check()


@pytest.mark.parametrize("picture", ["... ..", ".. .x"])
def test_a_maps_rows_are_equally_long_and_hold_only_known_terrain(picture):
    with refused("map-rows"):
        drawn(picture).check()


@pytest.mark.parametrize(("square", "nearest"), [("F1", "E1"), ("A4", "A3"), ("B9", "B3"), ("Z9", "E3"), ("C0", "C1")])
def test_a_square_off_the_map_is_answered_with_the_nearest_on_it(square, nearest):
    with refused("off-the-map", square=square, last="E3", nearest=nearest):
        Grid.blank(5, 3).check_on_map(parse_square(square))


@pytest.mark.parametrize("text", ["", "C", "4", "ABC4", "C4 north"])
def test_text_that_is_not_shaped_like_a_square_names_none(text):
    assert parse_square(text) is None


def test_a_flier_takes_the_shorter_of_flying_and_walking():
    grid = drawn(".~. ...")
    assert routes(grid, (0, 0), Allowance(3, 0, 2, 0), FREE)[2, 0].length == 2


def test_walls_beside_a_slanting_line_do_not_block_it_unless_it_runs_through_their_corner():
    assert drawn("..#. #...").in_sight((0, 0), (3, 1)) and drawn("... #..").in_sight((0, 0), (2, 1))
