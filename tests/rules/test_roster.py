from dataclasses import replace

import pytest

from rules import commands as c
from tests.rules.game import FOUR, HIT, JAVELIN, MISS, PISTOL, Game, rest_of_round, sheet


def come_back(g, name, **changes):
    f = g.e.absent[g.ids[name]]
    g.do(replace(c.Return(f.id, f.own_sheet, f.side, f.name, f.damage), **changes))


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


def test_a_fighter_that_was_healed_while_away_is_not_felled_by_its_old_damage_on_a_new_sheet():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Damage, 8)
    g.to("Pip", c.Leave)
    come_back(g, "Pip", sheet=sheet("Pip", health=8), damage=0)
    assert g["Pip"].awake and not g["Pip"].on_ground


def test_damage_carried_in_costs_counters_at_once():
    g = Game(["Ash"], ["Bo"])
    g.join(sheet("Cy"), "Foes", damage=5)
    assert (g.pools("Cy"), g.e.order[-1]) == ((2, 0, 1), g.ids["Cy"])


def test_leaving_ends_cover_and_plans_and_hands_on_the_turn():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.plan("Pip", "Ash", "quick")
    g.to("Ash", c.Leave)
    assert (g.turn, g["Pip"].covering, g["Pip"].plans) == ("Pip", None, ())
