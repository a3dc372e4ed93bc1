import pytest

from rules.events import Declared
from tests.rules.game import BLADE, HIT, KNIFE, MISS, Game, lane, sheet


def test_each_declaration_states_the_move_and_there_is_none_before_the_second_weapon():
    g = Game([sheet("Ash", BLADE, KNIFE, stride=3, flying=5)], ["Bo"])
    stated = []
    for weapon in ("Blade", "Knife"):
        g.act("Ash", "quick", "Bo", weapon=weapon)
        stated += [tuple(event.allowance) for event in g.events if isinstance(event, Declared)]
        g.close(MISS)
    assert stated == [(3, 0, 5, 1), (0, 0, 0, 0)]


def test_a_full_stop_in_a_name_does_not_cut_the_reason_for_a_lost_action():
    g = Game([sheet("Dr. Vex", health=2)], ["Bo"])
    g.act("Dr. Vex", "quick", "Bo")
    g.act("Bo", "quick", "Dr. Vex", HIT)
    assert g.lost == {"Dr. Vex": "Dr. Vex is incapacitated"}


def test_a_fighter_felled_first_loses_its_action_with_no_dice_and_it_stays_paid():
    g = Game([sheet("Ash", health=2)], ["Bo"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash", HIT)
    assert (g.lost, g.wounds("Bo")) == ({"Ash": "Ash is incapacitated"}, (0, 0))


def test_an_attack_on_someone_who_went_down_in_this_exchange_is_lost():
    g = Game([sheet("Ash", health=2), "Pip"], ["Bo", "Cy"])
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash")
    g.act("Cy", "quick", "Ash", HIT)
    assert (g.lost, g.pools("Cy")) == ({"Cy": "Ash is already down"}, (2, 1, 0))


def test_a_wound_that_only_raises_the_penalty_stops_nothing():
    g = Game(["Ash"], ["Bo"])
    g.act("Ash", "powerful", "Bo")
    g.act("Bo", "powerful", "Ash", HIT + HIT)
    assert (g.pools("Ash"), g.wounds("Bo")) == ((1, 1, 1), (4, 0))


def test_there_is_no_stride_before_the_second_weapon():
    assert "no move before" in lane(".", BLADE, KNIFE, bo="C1").refusal("Ash", "quick", "Bo", weapon="Knife")


@pytest.mark.parametrize(("flees_to", "dice", "ends_on"), [("E1", HIT, "C1"), ("F1", (), "B1")])
def test_an_attacker_follows_with_the_rest_of_its_move_or_falls_short(flees_to, dice, ends_on):
    g = lane(".", bo="D1")
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "move", dice=dice, square=flees_to)
    assert (g.square("Ash"), bool(g["Bo"].damage)) == (ends_on, bool(dice))
