import pytest

from rules import Armor, Manoeuvre
from rules import commands as c
from rules.events import Ticked, Triggered
from rules.model.goals import Trigger
from rules.model.grid import parse_square
from tests.rules.game import BLADE, HIT, MISS, Game, lane, rest_of_round, sheet


def yard(rows, ash, bo, **numbers):
    return Game([sheet("Ash", **numbers)], ["Bo"], rows=rows, Ash=ash, Bo=bo)


def trap(g, first, last=None, side="Party", damage=3):
    area = ((parse_square(first), parse_square(last or first)),)
    g.do(c.AddTrigger(Trigger(area=area, side=side, say="Click.", damage=damage)))
    return g


def test_a_hazard_hurts_whoever_ends_a_move_there_whatever_its_armor():
    g = lane(".!", armor=(Armor("Plate", 6, 5),))
    g.act("Ash", "move", square="B1")
    assert g.all_of(Ticked) == [Ticked(1, "The hazard", 2)] and g.wounds("Ash") == (2, 0)


def test_crossing_a_hazard_does_no_harm():
    g = lane(".!")
    g.alone("Ash", "move", square="C1")
    assert g.wounds("Ash") == (0, 0)


def test_a_hazard_hurts_at_the_end_of_ones_own_turn_and_not_for_each_action():
    g = lane("!")
    g.alone("Ash", "aim")
    assert g.wounds("Ash") == (0, 0)
    rest_of_round(g)
    assert g.wounds("Ash") == (2, 0)


def test_a_hazard_hurts_one_who_is_down_but_not_one_who_has_no_turns():
    g = Game(["Ash"], ["Bo", "Cy", "Di"], rows=["..!!"] * 2, Ash="A1", Bo="B1", Cy="C1", Di="D1")
    g.drop("Cy")
    g.act("Di", "surrender")
    rest_of_round(g)
    assert (g.wounds("Cy"), g.wounds("Di")) == ((14, 0), (0, 0))


def test_a_flier_is_above_a_hazard_unless_it_is_on_the_ground():
    g = lane(".!", flying=4)
    g.alone("Ash", "move", square="B1")
    rest_of_round(g)
    assert g.wounds("Ash") == (0, 0)
    g.alone("Ash", "lie-down")
    g.done("Ash")
    assert g.wounds("Ash") == (2, 0)


def test_whoever_is_pushed_onto_a_hazard_is_hurt():
    g = lane("..!", bo="B1")
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert (g.square("Bo"), g.wounds("Bo"), g.wounds("Ash")) == ("C1", (2, 0), (0, 0))


@pytest.mark.parametrize(("balance", "ticks"), [(HIT, 0), (MISS, 1)])
def test_a_flier_that_is_pushed_over_a_hazard_is_hurt_only_if_it_falls(balance, ticks):
    g = Game(["Ash"], [sheet("Bo", flying=4)], rows=["..!."] * 2, Ash="A1", Bo="B1")
    g.alone("Ash", "push", "Bo", HIT + balance)
    assert len(g.all_of(Ticked)) == ticks


def test_a_push_onto_a_hazard_that_knocks_the_target_out_leaves_no_hold():
    g = Game(["Ash"], [sheet("Bo", health=2), "Cy"], rows=["..!."] * 2, Ash="A1", Bo="B1", Cy="D2")
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert not g["Bo"].awake and g["Ash"].hold is None


@pytest.mark.parametrize("below", ["....", "####"])
def test_a_pusher_does_not_follow_its_target_onto_a_hazard(below):
    g = yard([".!..", below], "A1", "B1")
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert g["Ash"].hold and g.square("Ash") != "B1" and g.wounds("Ash") == (0, 0)


def test_whoever_is_pulled_onto_a_hazard_for_a_hold_is_hurt():
    g = lane(".!.#", bo="C1")
    g.alone("Ash", "hold", "Bo", HIT)
    assert (g.square("Ash"), g.square("Bo"), g.all_of(Ticked)) == ("A1", "B1", [Ticked(2, "The hazard", 2)])


def test_whoever_is_dragged_onto_a_hazard_is_hurt():
    g = yard(["..!...", "######"], "B1", "A1", power=6)
    g.to("Ash", c.Adjust, clinch=2)
    g.act("Ash", "move", square="D1")
    assert (g.square("Bo"), g.wounds("Bo"), g.wounds("Ash")) == ("C1", (2, 0), (0, 0))


def test_an_action_is_lost_if_the_move_before_it_knocks_the_fighter_out():
    g = Game([sheet("Ash", health=2), "Pip"], ["Bo"], rows=[".!..."] * 2, Ash="A1", Bo="C1", Pip="A2")
    g.alone("Ash", "cautious", "Bo", square="B1")
    assert g.lost == {"Ash": "Ash is down"} and g.turn == "Pip" and not g["Ash"].cautious


def test_a_guard_that_a_hazard_knocks_out_on_the_way_takes_no_blow():
    g = Game(["Ash"], ["Bo", sheet("Cy", health=2)], rows=["..!.", "####"], Ash="A1", Bo="B1", Cy="D1")
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "step-in")
    g.close(HIT)
    assert g.wounds("Bo") == (2, 0)


@pytest.mark.parametrize(("flying", "on_ground", "square"), [(0, False, "C1"), (4, False, "B1"), (4, True, "C1")])
def test_the_move_before_an_attack_goes_further_to_avoid_a_hazard_that_would_hurt(flying, on_ground, square):
    g = lane(".!", bo="D1", flying=flying)
    g.to("Ash", c.Adjust, on_ground=on_ground)
    g.act("Ash", "quick", "Bo")
    assert (g.square("Ash"), g.wounds("Ash")) == (square, (0, 0))


def test_the_move_before_an_attack_ends_on_a_hazard_if_no_other_square_will_do():
    g = lane(".!!", bo="D1")
    g.act("Ash", "quick", "Bo")
    assert (g.square("Ash"), g.wounds("Ash")) == ("B1", (2, 0))


def test_the_move_to_reach_several_targets_avoids_a_hazard():
    ash = sheet("Ash", stride=3, manoeuvres=(Manoeuvre("Sweep", 3, 2, reach=2, targets=2),))
    g = Game([ash], ["Bo", "Cy"], rows=[".!....", "######"], Ash="A1", Bo="D1", Cy="E1")
    g.act("Ash", "manoeuvre", "Bo", others=(g.ids["Cy"],))
    assert g.square("Ash") == "C1"


def test_a_move_toward_or_away_stops_short_of_a_hazard():
    g = lane("..!")
    g.alone("Ash", "move", toward="Bo")
    assert g.square("Ash") == "B1"
    g = yard(["!.....", "######"], "C1", "F1")
    g.alone("Ash", "move", away_from="Bo")
    assert g.square("Ash") == "B1"


def test_a_move_toward_a_foe_crosses_a_wide_hazard_and_does_not_turn_back():
    g = lane(".!!!!", speed=12, health=99)
    assert "Move toward Bo first" in g.refusal("Ash", "quick", "Bo")
    stops = []
    for _ in range(3):
        g.alone("Ash", "move", toward="Bo")
        stops.append(g.square("Ash"))
    assert stops == ["C1", "E1", "G1"]


def test_one_who_can_strike_from_where_it_stands_does_not_close_in_onto_a_hazard():
    g = lane(".!!", BLADE.but(reach=2), bo="D1")
    g.act("Ash", "quick", "Bo", toward="Bo")
    assert g.square("Ash") == "A1"


def test_nobody_follows_a_target_onto_a_hazard():
    g = lane(".!!", bo="C1")
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "move", square="D1")
    assert g.lost == {"Ash": "Bo is out of reach by then"} and g.square("Ash") == "A1"


@pytest.mark.parametrize("square", ["B1", "C1"])
def test_a_trap_springs_on_whoever_enters_or_passes_through(square):
    g = trap(lane(".", armor=(Armor("Plate", 6, 5),)), "B1")
    g.act("Ash", "move", square=square)
    assert g.all_of(Triggered | Ticked) == [Triggered("Click."), Ticked(1, "The trap", 3)]
    assert (g.square("Ash"), g.wounds("Ash")) == (square, (3, 0))


def test_a_trap_springs_once():
    g = trap(lane("."), "B1")
    g.alone("Ash", "move", square="C1")
    g.act("Ash", "move", square="A1")
    assert not g.all_of(Triggered) and g.wounds("Ash") == (3, 0)


def test_an_area_waits_for_its_own_side():
    g = trap(lane("."), "B1", side="Foes")
    g.alone("Ash", "move", square="B1")
    assert not g.e.triggers[0].happened


def test_an_area_is_not_entered_by_being_placed_in_it_or_by_moving_within_it():
    g = trap(lane("."), "B1", "D1")
    g.to("Ash", c.Place, (2, 0))
    g.alone("Ash", "move", square="D1")
    g.alone("Ash", "move", square="E1")
    assert not g.e.triggers[0].happened
    g.alone("Ash", "move", square="D1")
    assert g.e.triggers[0].happened


def test_a_trap_springs_on_one_who_is_pushed_in():
    g = trap(lane(".", bo="B1"), "C1", side="Foes")
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert g.wounds("Bo") == (3, 0)


@pytest.mark.parametrize("square", ["B1", "C1", "E1"])
def test_a_trap_springs_on_one_who_is_dragged_in_or_through(square):
    g = trap(yard(["." * 8, "#" * 8], "B1", "A1", power=6, stride=4), square, side="Foes")
    g.to("Ash", c.Adjust, clinch=2)
    g.act("Ash", "move", square="F1")
    assert g.wounds("Bo") == (3, 0)


def test_a_trap_springs_on_one_who_steps_in_for_a_hold():
    g = trap(lane(".", bo="C1"), "B1")
    g.alone("Ash", "hold", "Bo", HIT)
    assert g.wounds("Ash") == (3, 0)


def test_a_blow_is_lost_if_a_trap_drops_the_attacker_as_it_follows():
    g = trap(lane(".", bo="C1"), "B1", damage=12)
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "move", square="D1")
    assert g.lost == {"Ash": "Ash is down"}
