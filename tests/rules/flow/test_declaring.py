import pytest

from rules import commands as c
from rules.events import Declared, Lost, Rolled, Stage
from rules.flow.declaring import prepare
from rules.model.grid import Allowance, parse_square
from tests.rules.game import BLADE, BOW, FIELD, HIT, KNIFE, MISS, Game, armed, held, lane, refused, ring, sheet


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
    assert g.lost == {"Dr. Vex": "Dr. Vex is down"}


def test_a_fighter_felled_first_loses_its_action_with_no_dice_and_it_stays_paid():
    g = Game([sheet("Ash", health=2)], ["Bo"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash", HIT)
    assert (g.lost, g.wounds("Bo")) == ({"Ash": "Ash is down"}, (0, 0))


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


@pytest.mark.parametrize(
    ("word", "target", "options", "code"),
    [
        ("dance", None, {}, "no-such-action"),
        ("quick", None, {}, "needs-target"),
        ("evade", "Bo", {}, "takes-no-target"),
        ("quick", "Ash", {}, "own-target"),
        ("quick", "Bo", {"weapon": "Lance"}, "weapon-not-at-hand"),
        ("load", None, {}, "no-weapon-for-it"),
        ("load", None, {"weapon": "Blade"}, "no-weapon-for-it"),
        ("quick", "Bo", {"modifier": 3}, "circumstances-out-of-range"),
        ("quick", "Bo", {"modifier": -3}, "circumstances-out-of-range"),
        ("quick", "Bo", {"weapon": "Knife", "where": "behind him"}, "no-move-before"),
        ("quick", "Bo", {"weapon": "Knife", "charge": 1}, "no-move-before"),
        ("move", None, {"square": "A1"}, "square-without-map"),
        ("move", None, {"heading": "A1"}, "square-without-map"),
        ("quick", "Bo", {"distance": 3}, "distance-without-missile"),
        ("heave", "Bo", {"distance": -1}, "distance-without-missile"),
        ("hold", "Bo", {"charge": 1}, "charge-without-melee"),
        ("quick", "Bo", {"charge": -1}, "charge-without-melee"),
    ],
)
def test_an_action_that_makes_no_sense_is_refused_for_what_is_wrong_with_it(word, target, options, code):
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    with refused(code):
        g.act("Ash", word, target, **options)


def test_a_style_that_the_weapon_lacks_is_answered_with_those_that_it_has():
    with refused("no-such-style", weapon="Bow", word="cautious", styles="quick or powerful"):
        armed(BOW).act("Ash", "cautious", "Bo")


def test_circumstances_are_worth_up_to_two_and_only_an_improvised_deed_names_its_own_cost():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "powerful", "Bo", MISS, modifier=2, cost="quick")
    assert (g.bonuses, g.pools("Ash")) == ((5, 3), (1, 2, 0))


def test_there_is_no_move_before_letting_go():
    with refused("no-move-before", action="a free action"):
        held().act("Ash", "let-go", where="backwards")


def test_the_incapacitated_take_no_free_action_either():
    g = ring()
    g.to("Cy", c.Damage, 12)
    with refused("incapacitated", fighter="Cy"):
        g.act("Cy", "let-go")


@pytest.mark.parametrize("way", ["stride", "swimming", "flying"])
def test_a_charge_may_be_as_long_as_the_fastest_way_of_moving(way):
    g = Game([sheet("Ash", **{way: 7})], ["Bo"])
    g.alone("Ash", "quick", "Bo", HIT, charge=7)
    assert g.wounds("Bo") == (4, 0)


@pytest.mark.parametrize("options", [{"distance": 2}, {"charge": 2}])
def test_a_map_takes_nobodys_word_for_a_distance_or_a_charge(options):
    with refused("map-measures"):
        lane(".", bo="B1").act("Ash", "quick", "Bo", **options)


@pytest.mark.parametrize(("unused", "way_out"), [(1, "close-in"), (0, "something-else")])
def test_closing_in_for_the_second_weapon_is_advised_only_with_an_action_to_do_it(unused, way_out):
    g = lane(".", BLADE, KNIFE, bo="C1")
    with refused("second-weapon-out-of-reach", way_out, target="Bo", weapon="Knife"):
        prepare(g.e, g["Ash"].but(unused=unused), g.action("quick", "Bo", weapon="Knife"))


def test_a_declaration_tells_what_was_chosen_and_what_it_cost():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo", "Cy"])
    g.act("Ash", "powerful", "Bo", where="up the stairs", modifier=1)
    metres = Allowance(2, 0, 0, 1)
    assert g.events == (
        Stage("opened"),
        Declared(1, "act", "powerful", "powerful", 2, 2, "Blade", allowance=metres, where="up the stairs", modifier=1),
    )
    g.act("Bo", "improvise", description="Shouts", weapon="Blade")
    assert g.events == (Declared(2, "interfere", "improvise", "quick", 1, allowance=metres, description="Shouts"),)
    g.close(MISS)
    g.act("Ash", "quick", "Bo", weapon="Knife")
    assert g.events[1] == Declared(1, "act", "quick", "quick", 0, 2, "Knife", True, Allowance(0, 0, 0, 0))


def test_on_a_map_a_declaration_tells_the_square_instead_of_the_allowance():
    g = lane(".", bo="F1", stride=3)
    g.act("Ash", "quick", "Bo")
    assert g.events[1] == Declared(1, "act", "quick", "quick", 1, 2, "Blade", square=parse_square("D1"))


def test_an_attack_on_someone_who_has_left_is_lost():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.act("Ash", "quick", "Bo")
    g.to("Bo", c.Leave)
    g.close()
    assert g.all_of(Lost) == [Lost(1, "quick", "its target has left")]


@pytest.mark.parametrize(("stride", "flees_to", "ends_on"), [(2, "E1", "C1"), (0.5, "D1", "B1")])
def test_an_attacker_that_has_not_moved_follows_with_its_whole_move(stride, flees_to, ends_on):
    g = lane(".", bo="C1", stride=stride)
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "move", dice=HIT, square=flees_to)
    assert g.square("Ash") == ends_on and g.told("followed", "Ash", "Bo", ends_on)


def test_half_a_metre_left_over_does_not_buy_another_square():
    g = lane(".", bo="D1", stride=1.5)
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "move", square="E1")
    assert (g.square("Ash"), g.lost) == ("B1", {"Ash": "Bo is out of reach by then"})


def test_the_second_weapon_does_not_follow_a_target_that_steps_away():
    g = lane(".", BLADE, KNIFE, bo="B1")
    g.act("Ash", "quick", "Bo", weapon="Knife")
    g.act("Bo", "move", square="C1")
    assert (g.square("Ash"), list(g.lost)) == ("A1", ["Ash"])


def test_a_deed_aimed_at_someone_who_was_already_down_is_still_rolled():
    g = ring()
    g.to("Cy", c.Damage, 12)
    g.alone("Ash", "improvise", "Cy", HIT, description="Ties him up")
    assert (g.rollers, g.lost) == (["Ash"], {})


def test_dragging_a_partner_is_no_charge_at_it():
    g = Game([sheet("Ash", power=6, stride=9)], ["Bo"], rows=FIELD, Ash="B3", Bo="A3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    g.alone("Ash", "quick", "Bo", HIT, square="J3")
    assert g.wounds("Bo") == (2, 0)


def test_a_defence_from_evading_is_gone_as_soon_as_an_attack_is_declared():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "evade")
    g.act("Bo", "quick", "Ash")
    g.act("Ash", "quick", "Bo", MISS + MISS)
    assert g.all_of(Rolled)[1].defence.modifiers == (("Blade", 3),)


def test_an_attack_that_needs_standing_is_lost_on_being_thrown():
    g = Game(["Ash"], ["Bo"])
    g.act("Ash", "powerful", "Bo")
    g.act("Bo", "throw", "Ash", HIT, then="let-go")
    assert "on the ground" in g.lost["Ash"] and g.rollers == ["Bo"]


def test_with_no_map_the_weaker_one_in_a_hold_names_no_move_before_an_attack():
    with refused("cannot-move-the-pair", "let-go"):
        held(power=9).act("Ash", "quick", "Bo", where="to the door")
