import pytest

from rules import Armor, Weapon
from rules import commands as c
from rules.events import Changed, Wounded
from rules.model.grid import parse_square
from rules.model.state import Dropped
from tests.rules.game import BLADE, BOW, FIELD, HIT, KNIFE, MISS, Game, changes, held, junk, lane, refused, ring, sheet

PLATE = (Armor("Plate", 6, 9),)


@pytest.mark.parametrize(
    ("row", "cy", "against"), [("..#.", "D1", "a wall"), ("....", "C2", "Cy"), ("..", "A1", "the edge of the map")]
)
def test_a_push_that_moves_nobody_says_what_was_in_the_way(row, cy, against):
    g = Game(["Ash"], ["Bo", "Cy"], rows=[row] * 3, Ash="A2", Bo="B2", Cy=cy)
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert g.square("Bo") == "B2" and changes(g)["push-blocked"].text == against and "pushed" not in changes(g)


def test_a_throw_of_someone_already_down_says_so():
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Adjust, on_ground=True)
    g.alone("Ash", "throw", "Bo", HIT)
    assert "already-down" in changes(g)


@pytest.mark.parametrize(
    ("technique", "cost", "wounds"), [("hold", 1, (1, 1)), ("wrench", 2, (2, 2)), ("choke", 2, (0, 4))]
)
def test_a_squeeze_rolls_grappling_against_grappling_and_ends_in_a_dominant_hold(technique, cost, wounds):
    g = ring()
    g.alone("Ash", technique, "Bo", HIT)
    assert (g.bonuses, g["Ash"].used, g.wounds("Bo")) == ((5, 3), cost, wounds)
    assert (g["Ash"].hold.position, g["Bo"].hold.position) == ("dominant", "inferior")


@pytest.mark.parametrize("technique", ["choke", "throw"])
def test_a_choke_or_a_fall_stuns_at_least_two_whatever_the_armor(technique):
    g = ring(armor=PLATE)
    g.alone("Ash", technique, "Bo", HIT)
    assert g.wounds("Bo") == (0, 2)


@pytest.mark.parametrize(
    ("technique", "cost", "balance", "falls"),
    [
        ("push", 1, (1, 3), False),
        ("push", 1, (1, 4), True),
        ("trip", 2, (5, 2), False),
        ("trip", 2, (5, 3), True),
        ("throw", 2, (), True),
    ],
)
def test_a_takedown_fells_whoever_cannot_keep_their_feet(technique, cost, balance, falls):
    g = ring()
    g.alone("Ash", technique, "Bo", HIT + balance, then="let-go")
    assert (g["Bo"].on_ground, g.wounds("Bo"), g["Ash"].used) == (falls, (1, 2) if falls else (0, 0), cost)
    assert not g["Ash"].on_ground and g["Ash"].hold is None


def test_keeping_hold_of_someone_who_falls_takes_one_down_unhurt():
    g = ring()
    g.alone("Ash", "throw", "Bo", HIT)
    assert (g["Ash"].on_ground, g.wounds("Ash")) == (True, (0, 0))


@pytest.mark.parametrize(("power", "bonuses"), [(4, (5, 3)), (7, (9, 10))])
def test_a_takedown_against_greater_power_adds_each_sides_power(power, bonuses):
    g = ring(power=power)
    g.alone("Ash", "throw", "Bo", MISS)
    assert g.bonuses == bonuses


@pytest.mark.parametrize(
    ("weapons", "penalty", "taken"), [((), 1, True), ((BLADE,), 2, True), ((BLADE, KNIFE), 3, False)]
)
def test_disarming_is_harder_with_full_hands_and_then_the_weapon_drops(weapons, penalty, taken):
    g = ring(sheet("Ash", weapons=weapons), weapons=(Weapon("Mace", 3, 4),))
    g.alone("Ash", "disarm", "Bo", HIT)
    assert (g.bonuses[0], g["Bo"].sheet.weapons) == (3 - penalty, ())
    assert ("Mace" in {weapon.name for weapon in g["Ash"].sheet.held}, bool(g.e.dropped)) == (taken, not taken)


def test_being_disarmed_loses_the_attack_that_was_declared_with_that_weapon():
    g = Game(["Ash"], ["Bo"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "disarm", "Ash", HIT, then="let-go")
    assert (list(g.lost), g.wounds("Bo")) == (["Ash"], (0, 0))


def test_a_reversal_is_only_for_the_inferior_and_ignores_position():
    g = held()
    assert "inferior" in g.refusal("Ash", "reversal", "Bo")
    g.done("Ash")
    g.alone("Bo", "reversal", "Ash", HIT)
    assert (g.bonuses, g["Bo"].hold.position, g["Bo"].used) == ((3, 5), "dominant", 2)


def test_an_escape_needs_a_hold_and_ends_it_harmlessly():
    assert "not in a hold" in ring().refusal("Ash", "escape", "Bo")
    g = held()
    g.done("Ash")
    g.alone("Bo", "escape", "Ash", HIT)
    assert (g.bonuses, g["Ash"].hold, g["Bo"].hold, g.wounds("Ash"), g["Bo"].used) == ((2, 5), None, None, (0, 0), 1)


def test_letting_go_is_free_for_the_dominant_and_for_anyone_after_a_failure():
    g = held()
    assert "dominant" in g.refusal("Bo", "let-go")
    g.alone("Ash", "hold", "Bo", MISS)
    g.act("Bo", "let-go")
    assert (g["Ash"].hold, g["Bo"].used) == (None, 0)
    g = held()
    g.act("Ash", "let-go")
    assert (g["Bo"].hold, g["Ash"].used) == (None, 1)


def test_one_is_in_one_hold_at_a_time_and_lets_go_when_incapacitated():
    g = held()
    assert "must end first" in g.refusal("Ash", "hold", "Cy")
    g.to("Ash", c.Damage, 12)
    assert g["Bo"].hold is None


def test_a_push_moves_the_target_a_square_and_the_stronger_drags_its_partner():
    g = lane(".", bo="B1", power=9)
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert (g.square("Ash"), g.square("Bo")) == ("B1", "C1")
    g.alone("Ash", "move", square="A1")
    assert g.square("Bo") == "B1"


@pytest.mark.parametrize(
    ("word", "then", "what"), [("hold", "hold", "holds"), ("hold", "let-go", "let-go"), ("escape", "hold", "escaped")]
)
def test_a_success_tells_what_became_of_the_hold(word, then, what):
    g = held()
    g.alone("Ash", word, "Bo", HIT, then=then)
    assert g.told(what, "Ash", "Bo") and bool(g["Bo"].hold) == (what == "holds")


def test_letting_go_names_the_partner_and_opens_no_exchange():
    g = held()
    g.act("Ash", "let-go")
    assert g.events == (Changed("let-go", 1, 2),)


def test_a_trip_tells_the_roll_for_balance_the_fall_and_who_went_down_too():
    g = ring()
    g.alone("Ash", "trip", "Bo", HIT + MISS)
    assert g.rollers == ["Ash", "Bo"] and g.told("fell", "Bo") and g.told("went-down-with", "Ash", "Bo")
    assert g.all_of(Wounded) == [Wounded(2, 1, 2, by=1, power=2, sharpness="blunt")]


@pytest.mark.parametrize(("word", "sharpness"), [("wrench", "blunt"), ("choke", "padded")])
def test_a_squeeze_is_told_as_the_grapplers_blow(word, sharpness):
    g = ring()
    g.alone("Ash", word, "Bo", HIT)
    assert [(blow.by, blow.power, blow.sharpness) for blow in g.all_of(Wounded)] == [(1, 4, sharpness)]


def test_with_no_map_a_push_is_left_to_the_table():
    g = ring()
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert g.told("pushed", "Bo")


@pytest.mark.parametrize(
    ("ash", "bo"), [("D3", "F3"), ("C3", "F3"), ("G3", "D3"), ("E1", "E4"), ("E4", "E2"), ("F2", "D4")]
)
def test_a_push_moves_the_target_one_square_straight_away_and_who_lets_go_stays(ash, bo):
    g = Game(["Ash"], ["Bo"], rows=FIELD, Ash=ash, Bo="E3")
    g.alone("Ash", "push", "Bo", HIT + HIT, then="let-go")
    assert (g.square("Ash"), g.square("Bo"), g["Bo"].came_from) == (ash, bo, (parse_square("E3"),))
    assert g.told("pushed", "Bo", text=bo)


def test_who_pushes_and_holds_on_follows_into_the_square_that_was_left():
    g = lane(".", bo="C1")
    g.alone("Ash", "push", "Bo", HIT + HIT)
    assert (g.square("Ash"), g.square("Bo")) == ("C1", "D1") and g.told("followed", "Ash", "Bo", "C1")


def test_with_no_room_to_stand_side_by_side_a_success_makes_no_hold():
    g = Game(["Ash", "Pip"], ["Bo"], rows=["...", "###"], Ash="A1", Pip="B1", Bo="C1")
    g.alone("Ash", "hold", "Bo", HIT)
    assert (g["Ash"].hold, g["Bo"].hold, g.wounds("Bo")) == (None, None, (1, 1)) and g.told("hold-broken", "Ash", "Bo")


def test_only_a_weapon_in_the_hand_can_be_taken():
    with refused("target-unarmed", target="Bo"):
        ring(weapons=(Weapon("Claw", 3, 4, hands=0),)).act("Ash", "disarm", "Bo")


@pytest.mark.parametrize(("prize", "name", "slot"), [(BLADE, "Blade 2", "second"), (BOW, "Bow", "stowed")])
def test_a_taken_weapon_is_wielded_if_it_fits_the_free_hand_and_numbered_if_its_name_is_taken(prize, name, slot):
    g = ring(weapons=(prize,))
    g.alone("Ash", "disarm", "Bo", HIT)
    assert g.slots("Ash") == {"Blade": "main", name: slot} and g.told("took-weapon", "Ash", "Bo", prize.name)


def test_a_weapon_that_cannot_be_carried_drops_where_its_owner_stands():
    g = lane(".", *junk(12), bo="B1")
    g.alone("Ash", "disarm", "Bo", HIT)
    assert g.e.dropped == (Dropped(BLADE, g.ids["Bo"], (1, 0)),)
    assert g.told("dropped-weapon", "Bo", text="Blade", square=(1, 0))


def test_greater_power_counts_for_nothing_against_a_squeeze():
    g = ring(power=9)
    g.alone("Ash", "wrench", "Bo", MISS)
    assert g.bonuses == (5, 3)


def test_nobody_holds_someone_who_is_incapacitated_by_the_squeeze():
    g = Game(["Ash"], [sheet("Bo", health=4), "Cy"])
    g.alone("Ash", "choke", "Bo", HIT)
    assert (g["Ash"].hold, g["Bo"].hold, list(changes(g))) == (None, None, ["incapacitated"])


def test_someone_already_down_does_not_fall_again_nor_take_the_grappler_down():
    g = ring()
    g.to("Bo", c.Adjust, on_ground=True)
    g.alone("Ash", "trip", "Bo", HIT)
    assert (g.wounds("Bo"), g["Ash"].on_ground) == ((0, 0), False) and g.told("already-down", "Bo")
