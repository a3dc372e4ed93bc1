"""The turn order and a fighter's own state, through reordering, leaving, coming back and new sheets."""

from dataclasses import replace
from itertools import product

import pytest

from rules import Weapon
from rules import commands as c
from tests.rules.game import BLADE, HIT, MISS, Game, sheet

FOUR = ("Ash", "Pip", "Bo", "Cy")
JAVELIN = Weapon("Javelin", 3, 4, "thrown", range=20)
PISTOL = Weapon("Pistol", 3, 4, "gun", range=20, shots=2, slot="second")


def rest_of_round(g):
    round, turns = g.e.round, []
    while g.e.round == round:
        turns.append(g.turn)
        g.do(c.SkipTurn())
    return turns


def come_back(g, name, **changes):
    f = g.e.absent[g.ids[name]]
    g.do(replace(c.Return(f.id, f.own_sheet, f.side, f.name, f.damage), **changes))


@pytest.mark.parametrize(("begun", "moved", "position"), list(product(range(4), FOUR, range(1, 5))))
def test_everyone_has_one_turn_in_the_round_whoever_is_moved_wherever(begun, moved, position):
    g = Game(FOUR[:2], FOUR[2:])
    g.done(*FOUR[:begun])
    g.to(moved, c.Reorder, position)
    assert g.turn == FOUR[begun] and sorted(rest_of_round(g)) == sorted(FOUR[begun:])
    assert rest_of_round(g) == [fighter.name for fighter in g.e] and g.e.order[position - 1] == g.ids[moved]


def test_an_effect_lasts_until_the_same_turn_comes_round_though_the_order_has_changed():
    g = Game(FOUR[:2], FOUR[2:])
    g.done("Ash")
    g.to("Bo", c.SetEffect, "Dazed", rounds=1)
    g.done("Pip", "Bo", "Cy")
    g.to("Ash", c.Reorder, 4)
    g.to("Pip", c.Reorder, 2)
    g.done("Ash")
    assert g.turn == "Bo" and g["Bo"].effects
    g.done("Bo")
    assert g.turn == "Pip" and not g["Bo"].effects


@pytest.mark.parametrize(
    ("leaver", "expected"), [("Ash", ["Pip", "Bo", "Cy"]), ("Pip", ["Bo", "Cy"]), ("Bo", ["Pip", "Cy", "Bo"])]
)
def test_coming_back_brings_a_turn_only_to_one_that_has_not_had_it(leaver, expected):
    g = Game(FOUR[:2], FOUR[2:])
    g.done("Ash")
    g.to(leaver, c.Leave)
    come_back(g, leaver)
    assert rest_of_round(g) == expected


def test_a_fighter_comes_back_with_all_that_it_had_spent_and_suffered():
    g = Game([sheet("Ash", JAVELIN, PISTOL), "Pip"], ["Bo"], rows=["." * 9] * 3, Ash="A3", Pip="A1", Bo="E2")
    g.alone("Ash", "quick", "Bo", MISS, weapon="Pistol")
    g.alone("Ash", "quick", "Bo", MISS, weapon="Javelin")
    g.to("Ash", c.Damage, 1, 3)
    g.to("Ash", c.SetEffect, "Cursed", -2)
    g.to("Ash", c.Adjust, on_ground=True)
    g.to("Ash", c.Cover, g.ids["Pip"])
    before = g["Ash"]
    g.to("Ash", c.Leave)
    come_back(g, "Ash")
    assert g["Ash"] == before and [(w.name, w.loaded) for w in before.sheet.weapons] == [("Pistol", 1)]


def test_coming_back_brings_no_second_answer_in_one_exchange():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "quick", "Ash")
    g.to("Cy", c.Leave)
    come_back(g, "Cy")
    assert "already acted" in g.refusal("Cy", "quick", "Ash")


def test_an_effect_runs_out_while_its_bearer_is_away():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.SetEffect, "Dazed", rounds=1)
    g.to("Pip", c.Leave)
    g.done("Ash", "Bo")
    come_back(g, "Pip")
    assert not g["Pip"].effects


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


@pytest.mark.parametrize(("wound", "healed", "pools"), [(12, 12, (3, 0, 0)), (12, 8, (2, 0, 1)), (5, 2, (3, 0, 0))])
def test_healing_in_the_lobby_leaves_a_fighter_standing_with_nothing_used(wound, healed, pools):
    g = Game(["Ash"], ["Bo"], start=False)
    g.to("Bo", c.Damage, wound)
    g.to("Bo", c.Heal, healed)
    g.start()
    assert (g.pools("Bo"), g["Bo"].on_ground) == (pools, False)


def test_a_latecomer_is_placed_with_its_side_though_the_first_of_that_side_has_left():
    g = Game(["Ash"], ["Bo", "Cy"], rows=["." * 12] * 5)
    home = g["Ash"].square
    g.to("Ash", c.Leave)
    g.join(sheet("Pip"), "Party")
    assert g["Pip"].square == home


def test_a_full_stop_in_a_name_does_not_cut_the_reason_for_a_lost_action():
    g = Game([sheet("Dr. Vex", health=2)], ["Bo"])
    g.act("Dr. Vex", "quick", "Bo")
    g.act("Bo", "quick", "Dr. Vex", HIT)
    assert g.lost == {"Dr. Vex": "Dr. Vex is incapacitated"}


@pytest.mark.parametrize(("rounds", "held"), [(0, True), (1, True), (2, False)])
def test_leaving_for_a_moment_is_no_way_out_of_a_hold(rounds, held):
    g = Game(["Ash"], ["Bo", "Cy"])
    g.alone("Ash", "hold", "Bo", HIT)
    g.to("Bo", c.Leave)
    g.done(*("Ash", "Cy") * rounds)
    come_back(g, "Bo")
    assert [f.hold and f.hold.position for f in (g["Ash"], g["Bo"])] == (
        ["dominant", "inferior"] if held else [None] * 2
    )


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


def test_a_fighter_that_was_healed_while_away_is_not_felled_by_its_old_damage_on_a_new_sheet():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Damage, 8)
    g.to("Pip", c.Leave)
    come_back(g, "Pip", sheet=sheet("Pip", health=8), damage=0)
    assert g["Pip"].awake and not g["Pip"].on_ground
