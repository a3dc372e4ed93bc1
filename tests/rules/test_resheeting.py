from dataclasses import replace

from rules import commands as c
from tests.rules.game import BLADE, JAVELIN, MISS, PISTOL, Game, sheet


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
