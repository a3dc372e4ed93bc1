from dataclasses import replace

import pytest

from rules import commands as c
from rules.model.state import Dropped
from tests.rules.game import BLADE, BOW, JAVELIN, KNIFE, MISS, PISTOL, Game, sheet


def test_an_edited_sheet_gives_back_no_action_shot_or_weapon_but_an_unedited_one_restores_the_weapons():
    g = Game([ash := sheet("Ash", JAVELIN, PISTOL)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS, weapon="Pistol")
    g.alone("Ash", "quick", "Bo", MISS, weapon="Javelin")
    edited = replace(ash, name="Ashe", speed=4, weapons=(*ash.weapons, BLADE.but(slot="stowed")))
    g.to("Ash", c.SyncSheet, edited, "Ashe")
    assert [(w.name, w.fired) for w in g["Ash"].sheet.weapons] == [("Pistol", 1), ("Blade", 0)]
    assert (g["Ash"].name, g.pools("Ash"), len(g.e.dropped)) == ("Ashe", (2, 2, 0), 1)
    g.to("Ash", c.SyncSheet, edited)
    assert g["Ash"].sheet == edited and not g.e.dropped


def test_renaming_a_weapon_neither_brings_it_back_nor_loads_it():
    g = Game([sheet("Ash", JAVELIN, PISTOL)], ["Bo"])
    for weapon in ("Pistol", "Javelin"):
        g.alone("Ash", "quick", "Bo", MISS, weapon=weapon)
    g.to("Ash", c.SyncSheet, sheet("Ash", JAVELIN.but(name="Dart"), PISTOL.but(name="Old Betsy")))
    assert [(w.name, w.loaded) for w in g["Ash"].sheet.weapons] == [("Old Betsy", 1)]


def test_an_edit_to_one_weapon_leaves_the_others_where_the_fighter_put_them():
    g = Game([sheet("Ash", BLADE, PISTOL)], ["Bo"])
    g.alone("Ash", "stow", weapon="Blade")
    g.to("Ash", c.SyncSheet, sheet("Ash", BLADE, PISTOL.but(combat=5)))
    assert [(w.slot, w.combat) for w in g["Ash"].sheet.weapons] == [("stowed", 3), ("second", 5)]


def test_a_bow_stays_drawn_unless_the_weapons_are_edited():
    g = Game([sheet("Ash", BOW)], ["Bo"])
    g.alone("Ash", "draw-bow")
    g.to("Ash", c.SyncSheet, sheet("Ash", BOW, agility=5))
    assert g["Ash"].drawn == "Bow"
    g.to("Ash", c.SyncSheet, sheet("Ash", BOW.but(power=9)))
    assert g["Ash"].drawn is None


@pytest.mark.parametrize(
    ("weapons", "slots"),
    [
        ((BLADE, BOW.but(slot="stowed")), {"Blade": "stowed", "Bow": "stowed", "Javelin": "main"}),
        ((BLADE, KNIFE), {"Blade": "main", "Knife": "second", "Javelin": "stowed"}),
        ((BLADE.but(slot="second"),), {"Blade": "second", "Javelin": "stowed"}),
        ((BLADE.but(hands=2),), {"Blade": "main", "Javelin": "stowed"}),
    ],
)
def test_an_edit_that_says_what_goes_in_which_hand_is_obeyed_and_what_was_picked_up_is_stowed(weapons, slots):
    g = Game(["Ash"], ["Bo"])
    g.e = g.e.but(dropped=(Dropped(JAVELIN, 2),))
    g.alone("Ash", "stow")
    g.alone("Ash", "pick-up")
    g.to("Ash", c.SyncSheet, sheet("Ash", *weapons))
    assert g.slots("Ash") == slots


def test_a_weapon_that_an_edit_gives_back_no_longer_lies_about_but_anothers_of_that_name_does():
    g = Game(["Ash"], ["Bo"])
    g.e = g.e.but(dropped=(Dropped(KNIFE, 1), Dropped(KNIFE, 2)))
    g.to("Ash", c.SyncSheet, sheet("Ash", BLADE, KNIFE))
    assert g.e.dropped == (Dropped(KNIFE, 2),)


def test_a_different_weapon_in_the_place_of_a_lost_one_is_new():
    g = Game([sheet("Ash", JAVELIN)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS)
    g.to("Ash", c.SyncSheet, sheet("Ash", BLADE))
    assert g["Ash"].sheet.weapons == (BLADE,)


def disarmed_by_bo():
    g = Game([sheet("Ash", JAVELIN)], [sheet("Bo", JAVELIN.but(slot="stowed"))])
    g.alone("Ash", "quick", "Bo", MISS)
    g.to("Ash", c.EndTurn)
    g.alone("Bo", "pick-up")
    assert g.slots("Bo") == {"Javelin": "stowed", "Javelin 2": "main"}
    return g


def test_a_weapon_that_is_restored_leaves_the_hand_that_picked_it_up_even_after_a_new_name():
    g = disarmed_by_bo()
    for _ in range(2):
        g.to("Ash", c.SyncSheet, sheet("Ash", JAVELIN.but(name="Dart")))
    assert (g.slots("Ash"), g.slots("Bo")) == ({"Dart": "main"}, {"Javelin": "stowed"})


def test_restoring_a_fighters_own_weapons_keeps_what_it_picked_up():
    g = disarmed_by_bo()
    g.to("Bo", c.SyncSheet, g["Bo"].own_sheet)
    assert g.slots("Bo") == {"Javelin": "stowed", "Javelin 2": "stowed"}


def test_what_was_picked_up_is_dropped_if_an_edit_leaves_no_room_for_it():
    g = disarmed_by_bo()
    g.to("Bo", c.SyncSheet, sheet("Bo", *(KNIFE.but(name=f"Knife {n}", slot="stowed") for n in range(12))))
    assert [item.weapon.name for item in g.e.dropped] == ["Javelin 2"]


def test_a_new_weapon_with_the_old_name_of_a_renamed_one_is_another_weapon():
    g = disarmed_by_bo()
    g.to("Ash", c.SyncSheet, sheet("Ash", dart := JAVELIN.but(name="Dart")))
    for agility in (3, 4):
        g.to("Ash", c.SyncSheet, sheet("Ash", dart, JAVELIN.but(slot="stowed"), agility=agility))
        assert (list(g.slots("Ash")), list(g.slots("Bo"))) == (["Javelin"], ["Javelin", "Javelin 2"])
