import pytest

from rules import Weapon
from rules import commands as c
from rules.events import Did
from rules.model.grid import parse_square
from rules.model.state import Dropped
from tests.rules.game import BLADE, BOW, JAVELIN, MISS, OPEN, Game, junk, lane, refused, sheet

CLAW = Weapon("Claw", 3, 2, hands=0)
MACE = Weapon("Mace", 3, 4, slot="stowed")


def test_evading_lasts_to_the_end_of_the_next_own_turn():
    g = Game(["Ash"], [sheet("Bo", speed=9)])
    g.alone("Ash", "evade")
    g.alone("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 5)
    g.done("Bo")
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 5)
    g.done("Ash")
    g.alone("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 3)


def test_attacking_ends_an_evade():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "evade")
    g.act("Bo", "quick", "Ash")
    g.act("Ash", "quick", "Bo", MISS + MISS)
    assert g["Ash"].evading == "no"


def test_wielding_needs_a_free_hand_and_stowing_frees_one():
    g = Game([sheet("Ash", BLADE, Weapon("Maul", 3, 8, hands=2, slot="stowed"), speed=4)], ["Bo"])
    assert "stowed" in g.refusal("Ash", "quick", "Bo", weapon="Maul")
    assert "Stow Blade first" in g.refusal("Ash", "wield", weapon="Maul")
    g.alone("Ash", "stow")
    g.alone("Ash", "wield", weapon="Maul")
    assert (g["Ash"].sheet.main.name, g.pools("Ash")) == ("Maul", (2, 2, 0))


def lying_about(g, *items):
    g.e = g.e.but(dropped=tuple(Dropped(weapon, g.ids[owner], at and parse_square(at)) for weapon, owner, at in items))
    return g


def test_wielding_takes_the_first_stowed_weapon_into_the_first_free_slot():
    g = Game([sheet("Ash", BLADE, CLAW.but(slot="stowed"), MACE)], ["Bo"])
    g.alone("Ash", "wield")
    assert g.slots("Ash") == {"Blade": "main", "Claw": "stowed", "Mace": "second"}
    assert Did(1, "wield", "Mace") in g.events


def test_a_natural_weapon_gives_up_its_slot_and_stays_at_hand():
    g = Game([sheet("Ash", CLAW, MACE)], ["Bo"])
    g.alone("Ash", "wield", weapon="Mace")
    assert g.slots("Ash") == {"Claw": "stowed", "Mace": "main"}
    assert [weapon.name for weapon in g["Ash"].sheet.at_hand] == ["Mace", "Claw", "Unarmed"]


def test_a_weapon_goes_to_the_slot_that_is_asked_for_if_that_is_free():
    g = Game([sheet("Ash", BOW, MACE, speed=6)], ["Bo"])
    g.alone("Ash", "wield", weapon="Bow", slot="second")
    assert g.slots("Ash") == {"Bow": "second", "Mace": "stowed"}
    g.alone("Ash", "stow")
    assert Did(1, "stow", "Bow") in g.events
    g.alone("Ash", "wield", weapon="Mace", slot="second")
    assert g.slots("Ash") == {"Bow": "stowed", "Mace": "second"}


def test_a_slot_that_holds_another_weapon_is_not_given_up():
    with refused("no-free-hand", fighter="Ash", weapon="Mace", held="Blade"):
        Game([sheet("Ash", BLADE, MACE)], ["Bo"]).act("Ash", "wield", weapon="Mace", slot="main")


@pytest.mark.parametrize("slot", [None, "main"])
def test_a_weapon_cannot_be_wielded_where_it_already_is(slot):
    with refused("already-wielded", weapon="Blade", slot="main"):
        Game(["Ash"], ["Bo"]).act("Ash", "wield", weapon="Blade", slot=slot)


def test_with_twelve_weapons_one_can_still_wield_but_not_pick_up_another():
    g = lying_about(Game([sheet("Ash", *junk(12))], ["Bo"]), (BLADE, "Bo", None))
    with refused("carries-too-much", fighter="Ash", most=12):
        g.act("Ash", "pick-up")
    g.alone("Ash", "wield")
    assert g["Ash"].sheet.main.name == "Stick 0"


def test_with_no_map_one_picks_up_ones_own_weapon_first():
    g = lying_about(Game(["Ash"], ["Bo"]), (MACE, "Bo", None), (JAVELIN, "Ash", None))
    g.alone("Ash", "pick-up")
    assert g.slots("Ash") == {"Blade": "main", "Javelin": "second"} and Did(1, "pick-up", "Javelin") in g.events


def test_on_a_map_one_picks_up_the_nearest_weapon_going_only_as_far_as_an_arm_needs():
    g = lying_about(lane("."), (JAVELIN, "Ash", "E1"), (MACE, "Bo", "D1"))
    g.alone("Ash", "pick-up")
    assert (g["Ash"].sheet.second.name, g.square("Ash")) == ("Mace", "B1")


def test_even_with_no_reach_one_picks_up_from_the_next_square():
    g = lying_about(lane(".", reach=0), (MACE, "Bo", "C1"))
    g.alone("Ash", "pick-up")
    assert g.square("Ash") == "B1"


def test_a_second_weapon_of_the_longest_name_is_numbered_within_the_limit():
    long = BLADE.but(name="x" * 40)
    g = lying_about(Game([sheet("Ash", long)], ["Bo"]), (long, "Bo", None))
    g.alone("Ash", "pick-up")
    assert g["Ash"].sheet.second.name == "x" * 37 + " 2"


def test_only_someone_on_the_ground_stands_up():
    g = Game(["Ash"], ["Bo"])
    with refused("already-standing", fighter="Ash"):
        g.act("Ash", "stand")
    g.alone("Ash", "lie-down")
    assert Did(1, "lie-down") in g.events


def test_a_weapon_that_is_named_is_picked_up_though_another_lies_nearer():
    g = lying_about(lane("."), (MACE, "Bo", "B1"), (JAVELIN, "Ash", "E1"))
    g.alone("Ash", "pick-up", weapon="Javelin")
    assert (g.square("Ash"), [item.weapon for item in g.e.dropped]) == ("C1", [MACE])


def test_a_weapon_that_was_dropped_before_there_was_a_map_is_within_anyones_reach():
    g = lying_about(lane("."), (MACE, "Bo", None))
    g.alone("Ash", "pick-up")
    assert (g.square("Ash"), g["Ash"].sheet.second.name) == ("A1", "Mace")


def test_evading_gives_nothing_on_the_ground():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "evade")
    g.to("Ash", c.Adjust, on_ground=True)
    g.alone("Bo", "quick", "Ash", MISS)
    assert g.bonuses == (3, 1)


def test_a_fallen_enemys_weapon_can_be_taken_and_a_waking_ones_or_an_allys_cannot():
    axe = Weapon("Axe", 4, 6)
    g = Game(["Ash", sheet("Pip", Weapon("Staff", 3, 3))], [sheet("Bo", axe), "Cy"])
    g.to("Pip", c.Damage, 99)
    with refused("no-weapon-for-it"):
        g.act("Ash", "pick-up")
    g.to("Bo", c.Damage, 99)
    g.alone("Ash", "pick-up", weapon="Axe")
    assert g.slots("Ash") == {"Blade": "main", "Axe": "second"} and g.slots("Bo") == {}
    assert g.told("took-weapon", "Ash", "Bo", "Axe") and g["Bo"].own_sheet.weapons == (axe,)


def test_of_two_fallen_with_the_same_weapon_the_nearer_is_robbed_and_one_who_wakes_first_keeps_it():
    g = Game(["Ash"], ["Bo", "Cy", "Di"], rows=OPEN, Ash="A1", Bo="L1", Cy="C1", Di="B2")
    for name in ("Bo", "Cy"):
        g.to(name, c.Damage, 12)
    g.act("Ash", "pick-up")
    g.to("Cy", c.Heal, 1)
    g.close()
    assert "Ash" in g.lost and g.slots("Cy") == {"Blade": "main"}
    g.to("Cy", c.Damage, 1)
    g.alone("Ash", "pick-up")
    assert (g.slots("Bo"), g.slots("Cy"), list(g.slots("Ash"))) == ({"Blade": "main"}, {}, ["Blade", "Blade 2"])
