import pytest

from rules import Refusal, Weapon
from rules import commands as c
from rules.events import Called
from rules.model.grid import Grid, parse_square
from rules.model.state import Dropped
from tests.rules.game import BOW, FIELD, GUN, HIT, JAVELIN, KNIFE, MISS, OPEN, Game, changes, held, lane, refused, sheet


def test_a_weapon_is_not_buried_by_a_new_wall():
    g = Game([sheet("Ash", Weapon("Dart", 3, 1, "thrown", range=9))], ["Bo"], rows=FIELD, Ash="A1", Bo="E1")
    g.alone("Ash", "quick", "Bo", MISS)
    assert changes(g)["dropped-weapon"].square == parse_square("E1")
    g.to("Bo", c.Place, parse_square("J5"))
    g.do(c.Paint("wall", parse_square("E1"), parse_square("J2")))
    assert g.e.dropped[0].square == parse_square("D1")


def test_a_latecomer_is_placed_with_its_side_though_the_first_of_that_side_has_left():
    g = Game(["Ash"], ["Bo", "Cy"], rows=["." * 12] * 5)
    home = g["Ash"].square
    g.to("Ash", c.Leave)
    g.join(sheet("Pip"), "Party")
    assert g["Pip"].square == home


def test_sides_place_themselves_apart_and_a_wall_is_not_built_on_anyone():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"], rows=OPEN)
    assert max(g[name].square[0] for name in ("Ash", "Pip")) + 2 < min(g[name].square[0] for name in ("Bo", "Cy"))
    with pytest.raises(Refusal, match="Ash stands on"):
        g.do(c.Paint("wall", g["Ash"].square, g["Ash"].square))
    with pytest.raises(Refusal, match="2 to 52"):
        g.do(c.SetMap(Grid.blank(53, 5)))


def paint(g, terrain, corner, opposite=None):
    g.do(c.Paint(terrain, parse_square(corner), parse_square(opposite or corner)))


def test_sides_gather_three_squares_from_the_middle_in_ranks_that_face_each_other():
    g = Game(["Ash", "Pip", "Zed"], ["Bo"], start=False)
    for name in ("Wolf 1", "Wolf 2", "Wolf 3"):
        g.join(sheet(name), "Wolves")
    g.do(c.SetMap(Grid.blank(11, 9)))
    assert [g.square(name) for name in g.ids] == ["C5", "C4", "C6", "I5", "F2", "E2", "G2"]
    assert g.events == (Called("map-made", "11 by 9"),)


def test_only_a_swimmer_that_cannot_walk_is_put_in_the_water():
    party = [sheet("Otter", swimming=3), sheet("Idol", stride=0), "Ash"]
    g = Game(party, [sheet("Eel", stride=0, swimming=3)], rows=["~~~......"] * 3)
    assert [g.e.grid.terrain(fighter.square) for fighter in g.e] == ["open", "open", "open", "water"]


def test_a_map_needs_a_square_for_everyone():
    with refused("map-full"):
        Game(["Ash"], ["Bo"], rows=[".#", "##"])


def test_the_map_does_not_change_during_an_exchange():
    g = Game(["Ash"], ["Bo"])
    g.act("Ash", "move")
    with refused("exchange-open"):
        g.do(c.SetMap(Grid.blank(5, 5)))


def test_without_its_map_nobody_and_nothing_has_a_square():
    g = Game([sheet("Ash", JAVELIN)], ["Bo", "Cy"], rows=FIELD, Ash="A1", Bo="E1", Cy="J5")
    g.alone("Ash", "quick", "Bo", MISS, square="B1")
    g.to("Cy", c.Leave)
    g.do(c.SetMap(None))
    assert {(f.square, f.placed, f.came_from) for f in (*g.e, *g.e.absent.values())} == {(None, False, ())}
    assert (g.e.dropped, g.events) == ((Dropped(JAVELIN, 1),), (Called("map-off"),))
    with refused("no-map"):
        g.do(c.SetMap(None))


def test_a_pair_in_a_hold_stands_side_by_side_on_a_new_map():
    g = held()
    g.do(c.SetMap(Grid.blank(11, 5)))
    assert g["Ash"].hold and g["Ash"].square == (2, 2) and g.e.grid.side_by_side(g["Ash"].square, g["Bo"].square)


@pytest.mark.parametrize(("rows", "holds"), [([".#.", "..."], True), ([".#", ".."], False)])
def test_a_pair_that_a_new_wall_parts_closes_up_again_if_there_is_room(rows, holds):
    g = Game(["Ash"], ["Bo"], rows=rows, Ash="A1", Bo="B2")
    g.alone("Ash", "hold", "Bo", HIT)
    paint(g, "wall", "A2")
    assert bool(g["Ash"].hold) == g.e.grid.side_by_side(g["Ash"].square, g["Bo"].square) == holds
    assert g.told("hold-broken", "Ash", "Bo") != holds


def test_before_the_start_painting_nudges_aside_whoever_was_not_put_there():
    g = Game(["Ash"], ["Bo"], start=False, rows=["." * 9] * 3, Ash="A1")
    paint(g, "wall", "H1", "I3")
    assert (g.square("Bo"), g.events) == ("G2", (Called("map-painted", "H1:I3 as wall"),))
    with refused("wall-on-a-fighter", fighter="Ash", square="A1"):
        paint(g, "wall", "A1")
    paint(g, "water", "A1")
    assert (g.square("Ash"), g.e.grid.rows[0]) == ("A1", "~......##")


def test_a_new_wall_moves_only_the_weapons_that_it_would_bury():
    g = Game(["Ash"], ["Bo"], rows=FIELD, Ash="A1", Bo="A2")
    g.e = g.e.but(dropped=(Dropped(KNIFE, 1, (9, 0)), Dropped(BOW, 2, (4, 4)), Dropped(GUN, 2)))
    paint(g, "wall", "J1", "J5")
    assert g.e.dropped == (Dropped(KNIFE, 1, (8, 0)), Dropped(BOW, 2, (4, 4)), Dropped(GUN, 2))


def test_before_the_start_placing_someone_nudges_aside_whoever_was_not_put_there():
    g = Game(["Ash"], ["Bo"], start=False, rows=["." * 9] * 3)
    g.to("Ash", c.Place, g["Bo"].square)
    assert (g.square("Ash"), g.square("Bo")) == ("H2", "H1") and g.told("placed", "Ash", text="H2")
    with refused("square-is-taken", "nearest-free-square", square="H2", occupant="Ash"):
        g.to("Bo", c.Place, g["Ash"].square)


def test_nobody_is_placed_in_a_wall():
    with refused("square-is-wall", "nearest-free-square", square="D2", nearest="D1"):
        lane(".").to("Ash", c.Place, parse_square("D2"))
    with refused("square-is-wall", "make-room"):
        Game(["Ash"], ["Bo"], rows=["..", "##"]).to("Ash", c.Place, parse_square("A2"))


@pytest.mark.parametrize(
    "command", [c.Paint("water", (0, 0), (10, 0)), c.Paint("water", (10, 0), (0, 0)), c.Place(1, (10, 0))]
)
def test_nothing_is_painted_or_placed_off_the_map(command):
    with refused("off-the-map", square="K1"):
        Game(["Ash"], ["Bo"], rows=FIELD).do(command)


def test_a_pair_with_no_room_side_by_side_on_a_new_map_comes_apart():
    g = held()
    g.do(c.SetMap(Grid((".#.#.", "#####"))))
    assert (g["Ash"].hold, g["Bo"].hold) == (None, None)


def areas(*corners):
    return tuple((parse_square(area.split(":")[0]), parse_square(area.split(":")[-1])) for area in corners)


def test_several_areas_are_painted_at_once_or_not_at_all():
    g = Game(["Ash"], ["Bo"], rows=OPEN, Ash="A1", Bo="L5")
    g.do(c.Paint("water", *areas("B1")[0], areas("C2:D3", "K1")))
    assert g.e.grid.rows[:3] == (".~........~.", "..~~........", "..~~........")
    assert g.events == (Called("map-painted", "B1, C2:D3, K1 as water"),)
    with refused("off-the-map"):
        g.do(c.Paint("wall", *areas("B1")[0], areas("Z9")))


@pytest.mark.parametrize(
    ("where", "squares"),
    [
        (["C1", "A2", "L5"], ["C1", "A2", "L5"]),
        (["A1:I1"], ["B1", "E1", "H1"]),
        (["A1"], ["A1", "B1", "A2"]),
        (["K5:L5"], ["K5", "L5", "K4"]),
    ],
)
def test_a_group_spreads_over_its_areas_and_spills_over_to_the_nearest_squares(where, squares):
    g = Game(["Ash"], ["Bo", "Cy", "Di"], rows=OPEN, Ash="F3", Bo="L5", Cy="A1")
    g.do(c.PlaceGroup((2, 3, 4), areas(*where)))
    assert [g.square(name) for name in ("Bo", "Cy", "Di")] == squares


def test_a_group_keeps_off_walls_and_other_fighters():
    g = Game(["Ash"], ["Bo", "Cy"], rows=["#....", "#...."], Ash="B1")
    g.do(c.PlaceGroup((2, 3), areas("A1:C1", "E2")))
    assert (g.square("Bo"), g.square("Cy")) == ("C1", "E2")
    with refused("area-is-full"):
        g.do(c.PlaceGroup((2, 3), areas("A1:A2", "B1")))


def test_a_side_comes_in_at_its_entrance_and_the_other_gathers_opposite():
    g = Game(["Ash"], ["Bo"], rows=OPEN, start=False)
    g.do(c.MarkEntrance("Party", areas("L1:L2")))
    for name in ("Pip", "Zed"):
        g.join(sheet(name), "Party")
    assert [g.square(name) for name in ("Ash", "Pip", "Zed", "Bo")] == ["L1", "L2", "K1", "C3"]
    g.do(c.SetMap(Grid.blank(4, 4)))
    assert not g.e.entrances


def test_a_newcomer_takes_its_square_from_one_who_was_not_placed_and_otherwise_the_nearest():
    g = Game(["Ash"], ["Bo"], rows=OPEN, start=False, Bo="A1")
    home = g["Ash"].square
    g.join(sheet("Cy"), "Foes", square=home)
    g.join(sheet("Di"), "Foes", square=parse_square("A1"))
    assert g["Cy"].square == home != g["Ash"].square and (g.square("Bo"), g.square("Di")) == ("A1", "B1")
