import pytest

from rules import commands as c
from rules.board.exits import ways_out
from rules.model.grid import Grid
from tests.rules.game import HIT, Game, refused, sheet

HALL = ["." * 9] * 9


def on(rows, ash, bo, **numbers):
    return Game([sheet("Ash", **numbers)], ["Bo"], rows=rows, Ash=ash, Bo=bo)


def flees_from(g, **move):
    g.act("Ash", "flee", **move)
    square = g.square("Ash")
    g.close()
    assert (g["Ash"].out, g["Ash"].square) == ("fled", None)
    return square


def test_the_ways_out_are_the_exits_or_else_the_edge_but_for_its_walls():
    assert ways_out(Grid(("...", ".>.", "..."))) == {(1, 1)}
    assert ways_out(Grid(("###", "~.#", "#.#"))) == {(0, 1), (1, 2)}


@pytest.mark.parametrize(("start", "end"), [("A5", "A5"), ("C5", "A5"), ("E8", "E9")])
def test_on_a_map_with_no_exits_a_flight_takes_the_nearest_edge(start, end):
    assert flees_from(on(HALL, start, "E1")) == end


def test_an_edge_beyond_one_move_is_refused_with_advice_that_works():
    g = on(HALL, "E5", "I9")
    with refused("out-of-reach", "move-toward", target="The edge at A5", heading="square A5"):
        g.act("Ash", "flee")
    g.alone("Ash", "move", heading="A5")
    assert flees_from(g) == "A5"


def test_on_a_map_with_an_exit_the_edge_will_not_do():
    g = on(["....>..."] * 2, "A1", "H1")
    with refused("out-of-reach", "move-toward", target="The exit at E1"):
        g.act("Ash", "flee")
    g.alone("Ash", "move", square="C1")
    assert flees_from(g) == "E1"


@pytest.mark.parametrize("move", [{"square": "D1"}, {"heading": "D1"}, {"toward": "Bo"}])
def test_a_fighter_may_choose_another_exit_than_the_nearest(move):
    assert flees_from(on([">..>..", "######"], "B1", "F1"), **move) == "D1"


def test_a_move_that_ends_short_of_the_exit_is_no_flight():
    with refused("out-of-reach-from", square="C1", nearest="A1"):
        on([">.....", "######"], "B1", "F1").act("Ash", "flee", square="C1")


def test_an_exit_that_is_taken_is_passed_over_for_one_that_is_free():
    assert flees_from(on([">..>..", "######"], "B1", "A1")) == "D1"
    with refused("out-of-reach", "move-toward", target="The exit at F1"):
        on([">....>", "######"], "B1", "A1").act("Ash", "flee")


@pytest.mark.parametrize("bo", ["A1", "B1"])
def test_an_enemy_on_or_before_the_only_exit_blocks_it(bo):
    g = on([">.....", "######"], "C1", bo)
    assert g.refusal("Ash", "flee").startswith("The exit at A1 is out of reach")


def test_a_flier_passes_over_an_enemy_before_the_exit():
    assert flees_from(on([">.....", "######"], "C1", "B1", flying=2)) == "A1"


@pytest.mark.parametrize("rows", [[">#...."] * 2, [">~...."] * 2, ["######", "#....#", "######"]])
def test_there_is_no_flight_when_the_terrain_closes_every_way(rows):
    with refused("no-way-off-the-map"):
        on(rows, "C2", "E2").act("Ash", "flee")


def test_a_flight_avoids_a_hazard_on_the_edge_if_it_can():
    assert flees_from(on(["!...", "!...", "!...", "!...", "!..."], "B3", "D5")) in ("B1", "B5", "D3")
    g = on(["####", "!..#", "####"], "B2", "C2")
    assert flees_from(g) == "A2" and g.wounds("Ash") == (2, 0)


def test_a_push_off_the_exit_does_not_stop_one_who_keeps_its_feet():
    g = on([".>....", "######"], "B1", "C1")
    g.act("Ash", "flee")
    g.act("Bo", "push", "Ash", HIT + HIT, then="let-go")
    assert g["Ash"].out == "fled"


def test_an_exit_is_open_ground():
    g = on([".>>...", "######"], "A1", "F1")
    g.alone("Ash", "move", square="C1")
    g.to("Ash", c.EndTurn)
    assert g["Ash"].in_fight and g.square("Ash") == "C1"
