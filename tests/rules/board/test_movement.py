import pytest

from rules import Weapon
from rules import commands as c
from rules.board.movement import allowance
from rules.model.grid import parse_square, square_name
from tests.rules.game import FIELD, HIT, MISS, Game, held, lane, refused, sheet


@pytest.mark.parametrize("word", ["hold", "quick", "escape"])
def test_the_stronger_one_moves_the_pair_before_any_action(word):
    g = Game([sheet("Ash", power=6, stride=3)], ["Bo"], rows=FIELD, Ash="E3", Bo="F3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    g.alone("Ash", word, "Bo", HIT, square="B3")
    assert (g.square("Ash"), g.square("Bo"), g.rollers) == ("B3", "C3", ["Ash"])


def test_a_partner_dragged_past_an_ally_still_ends_beside_the_one_who_drags():
    g = Game([sheet("Ash", power=6, stride=3), "Pip"], ["Bo"], rows=FIELD, Ash="E3", Pip="C3", Bo="F3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    g.alone("Ash", "move", square="B3")
    assert g.e.grid.side_by_side(g["Ash"].square, g["Bo"].square) and g["Bo"].hold


def test_a_non_swimmer_struggles_out_of_deep_water_a_square_at_a_time_and_cannot_go_back_in():
    g = Game([sheet("Ash", speed=6)], ["Bo"], rows=["~~~......"] * 3, Ash="A2", Bo="I2")
    assert "C2 is 2 m away, and Ash struggles only 1 m" in g.refusal("Ash", "move", square="C2")
    for square in ("B2", "C2", "E2"):
        g.alone("Ash", "move", toward="Bo")
        assert g.square("Ash") == square
    assert "cannot swim" in g.refusal("Ash", "move", square="C2")


def test_a_stranded_fish_flops_and_a_statue_does_not():
    g = Game([sheet("Eel", stride=0, swimming=3)], [sheet("Idol", stride=0)], rows=FIELD, Eel="C3", Idol="H3")
    g.alone("Eel", "move", square="B3")
    g.done("Eel")
    assert g.square("Eel") == "B3" and "No square can be reached" in g.refusal("Idol", "move", square="G3")


@pytest.mark.parametrize(("power", "strides"), [(3, (2, 0)), (4, (1, 0)), (5, (0, 2))])
def test_the_pair_moves_with_the_stronger_or_at_half_pace_with_the_dominant_of_equals(power, strides):
    g = held(power=power)
    assert (allowance(g.e, g["Ash"]).stride, allowance(g.e, g["Bo"]).stride) == strides


@pytest.mark.parametrize(
    ("row", "numbers", "furthest"),
    [
        (".", {"stride": 0.1}, "B1"),
        (".", {"stride": 4}, "E1"),
        ("..~", {"stride": 4}, "B1"),
        ("..~", {"stride": 4, "swimming": 3}, "D1"),
        (".^^", {"stride": 4, "reach": 2}, "C1"),
        (".~^", {"flying": 6}, "G1"),
        ("..#", {"flying": 6}, "B1"),
    ],
)
def test_a_move_goes_as_far_as_the_slowest_way_that_it_needs(row, numbers, furthest):
    g = lane(row, **numbers)
    g.alone("Ash", "move", toward="Bo")
    assert g.square("Ash") == furthest


def test_enemies_who_are_awake_block_the_way_except_for_fliers():
    assert "Enemies block every way" in lane(".", bo="B1").refusal("Ash", "move", square="C1")
    flier, stepper = lane(".", bo="B1", flying=3), lane(".", bo="B1")
    stepper.to("Bo", c.Damage, 12)
    for g in (flier, stepper):
        g.alone("Ash", "move", square="C1")
        assert g.square("Ash") == "C1"


@pytest.mark.parametrize(
    ("square", "cause"), [("A2", "is a wall"), ("M1", "off the map"), ("C1", "taken by Bo"), ("B1", "cannot swim")]
)
def test_a_bad_square_is_refused_with_its_cause(square, cause):
    assert cause in lane(".~", bo="C1").refusal("Ash", "move", square=square)


def test_an_attack_walks_just_as_far_as_it_must_or_is_refused_with_the_gap():
    g = lane(".", bo="D1")
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.square("Ash") == "B1"
    assert "2 m short" in lane(".", bo="G1").refusal("Ash", "quick", "Bo")


def test_a_wall_stops_a_weapon_and_a_missile():
    assert "wall between" in lane(".#", bo="C1").refusal("Ash", "quick", "Bo")
    assert "wall between" in lane(".#", Weapon("Gun", 3, 3, "gun", range=50, shots=1)).refusal("Ash", "quick", "Bo")


def test_the_map_measures_a_charge():
    g = lane(".", bo="K1", stride=9)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.square("Ash"), g.wounds("Bo")) == ("I1", (5, 0))


def test_on_the_ground_one_moves_half_as_far():
    g = Game([sheet("Ash", stride=4, swimming=2, flying=6)], ["Bo"])
    g.alone("Ash", "lie-down")
    assert allowance(g.e, g["Ash"]) == (2, 1, 3, 0.5)


def test_someone_who_cannot_climb_struggles_along_a_cliff_a_square_at_a_time():
    g = lane("^^^", reach=0)
    g.alone("Ash", "move", toward="Bo")
    assert g.square("Ash") == "B1"


@pytest.mark.parametrize(("rows", "move"), [(None, {}), (FIELD, {"toward": "Bo"})])
def test_with_no_way_of_moving_one_cannot_move(rows, move):
    g = Game([sheet("Idol", stride=0, reach=0)], ["Bo"], rows=rows)
    with refused("cannot-move", fighter="Idol"):
        g.act("Idol", "move", **move)


def test_the_weaker_one_in_a_hold_must_end_it_to_go_anywhere():
    g = Game(["Ash"], [sheet("Bo", power=9), "Cy"], rows=FIELD, Ash="A1", Bo="B1", Cy="A5")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    with refused("cannot-move-the-pair", "escape", fighter="Ash"):
        g.act("Ash", "quick", "Bo", square="A2")
    with refused("out-of-reach", "escape", fighter="Ash", target="Cy", nearest="A1", gap=2):
        g.act("Ash", "quick", "Cy")


def test_moving_away_goes_as_far_from_the_threat_as_the_move_allows():
    g = Game(["Ash"], ["Bo"], rows=FIELD, Ash="D3", Bo="C3")
    g.alone("Ash", "move", away_from="Bo")
    assert (g.square("Ash"), [square_name(at) for at in g["Ash"].came_from]) == ("F3", ["D3", "E3"])


def test_a_heading_is_followed_as_far_as_the_move_allows():
    g = lane(".")
    g.alone("Ash", "move", heading="H1")
    assert g.square("Ash") == "C1"


def test_on_a_map_a_move_is_not_given_in_words():
    with refused("words-on-a-map"):
        lane(".").act("Ash", "move", where="behind the pillar")


def test_an_attack_from_a_chosen_square_must_reach_from_there():
    g = lane(".", bo="E1")
    with refused("out-of-reach-from", target="Bo", square="B1", nearest="C1"):
        g.act("Ash", "quick", "Bo", square="B1")
    g.to("Bo", c.Place, parse_square("F1"))
    with refused("out-of-reach", "move-toward", target="Bo", nearest="C1", gap=1):
        g.act("Ash", "quick", "Bo", square="B1")


def test_a_move_that_leads_nowhere_is_refused():
    g = Game(["Ash"], ["Bo"], rows=["...", "#.#"], Ash="A1", Bo="B2")
    with refused("would-stay", "already-beside", fighter="Ash"):
        g.act("Ash", "move", toward="Bo")
    with refused("would-stay", "nearest-square", nearest="B1"):
        g.act("Ash", "move", square="A1")


def test_a_square_too_far_is_answered_with_the_nearest_to_it_that_works():
    with refused("square-too-far", "nearest-square", fighter="Ash", square="H1", nearest="C1"):
        lane(".").act("Ash", "move", square="H1")


@pytest.mark.parametrize(
    ("barrier", "numbers", "ends_on"),
    [
        ("#", {}, "A2"), ("~", {}, "A2"), ("^", {"reach": 0}, "A2"),
        ("~", {"swimming": 1}, "B1"), ("^", {}, "B1"),
        ("~", {"flying": 1}, "B1"), ("^", {"reach": 0, "flying": 1}, "B1"),
    ],
)  # fmt: skip
def test_moving_toward_someone_goes_round_what_one_cannot_cross(barrier, numbers, ends_on):
    g = Game([sheet("Ash", stride=1, **numbers)], ["Bo"], rows=[f".{barrier}.."] * 3 + ["...."], Ash="A1", Bo="D1")
    g.alone("Ash", "move", toward="Bo")
    assert g.square("Ash") == ends_on


def test_an_attack_takes_the_shortest_way_that_brings_it_within_reach():
    g = Game([sheet("Ash", stride=6)], ["Bo"], rows=FIELD, Ash="H3", Bo="C3")
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.square("Ash") == "E3"


def test_a_dragged_partner_ends_on_the_last_square_of_the_way():
    g = Game([sheet("Ash", power=6, stride=4)], ["Bo"], rows=FIELD, Ash="E3", Bo="E1")
    g.to("Bo", c.Adjust, clinch=g.ids["Ash"])
    g.act("Ash", "move", square="A3")
    assert g.told("dragged", "Bo", "Ash", "B3") and (g.square("Bo"), g["Bo"].came_from) == ("B3", (parse_square("E2"),))


def test_moving_away_picks_the_direction_that_leads_furthest():
    g = Game(["Ash"], ["Bo"], rows=FIELD, Ash="E3", Bo="E2")
    g.alone("Ash", "move", away_from="Bo")
    assert g.square("Ash") == "E5"


def test_a_partner_dragged_round_a_corner_past_allies_needs_a_square_behind_the_one_who_drags():
    g = Game(
        [sheet("Ash", power=6, stride=6), "Pip", "Zed"],
        ["Bo"],
        rows=["...", "##.", "..."],
        Ash="B1",
        Bo="A1",
        Pip="C2",
        Zed="B3",
    )
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    with refused("no-room-to-drag", "nearest-square"):
        g.act("Ash", "move", square="C3")
    g.alone("Ash", "move", heading="C3")
    assert g["Bo"].hold and (g.square("Ash"), g.square("Bo")) == ("C1", "B1")


def test_a_move_does_not_end_on_an_ally_nor_head_off_the_map():
    g = Game(["Ash", "Pip"], ["Bo"], rows=FIELD, Ash="A1", Pip="B1", Bo="J5")
    with refused("square-is-taken", "nearest-square", occupant="Pip"):
        g.act("Ash", "move", square="B1")
    with refused("off-the-map", nearest="J1"):
        g.act("Ash", "move", heading="Z1")


def test_a_heading_next_door_is_stepped_onto():
    g = lane(".")
    g.alone("Ash", "move", heading="B1")
    assert g.square("Ash") == "B1"


def test_water_that_a_flier_cannot_reach_is_too_far_and_not_too_wet():
    with refused("square-too-far", "nearest-square"):
        lane(".~~~~", flying=2).act("Ash", "move", square="E1")


def test_the_stronger_one_in_a_hold_is_advised_to_move_toward_a_target_out_of_reach():
    g = Game([sheet("Ash", power=9)], ["Bo", "Cy"], rows=FIELD, Ash="B1", Bo="A1", Cy="J1")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    with refused("out-of-reach", "move-toward"):
        g.act("Ash", "quick", "Cy")


def test_a_partner_is_not_dragged_onto_an_ally():
    g = Game([sheet("Ash", power=6), "Pip"], ["Bo"], rows=FIELD, Ash="E3", Pip="D3", Bo="F3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    g.alone("Ash", "move", square="C3")
    assert len({fighter.square for fighter in g.e}) == 3
