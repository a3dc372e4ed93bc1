import pytest

from rules import Weapon
from rules import commands as c
from tests.rules.game import BLADE, GUN, HIT, MISS, Game, armed, held, lane, ring, sheet


def test_on_the_ground_melee_is_at_minus_two_both_ways_until_one_stands():
    g = Game([sheet("Ash", speed=4)], ["Bo"])
    g.alone("Ash", "lie-down")
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash", MISS + MISS)
    assert g.bonuses == (3, 1)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (1, 3)
    g.alone("Ash", "stand")
    assert not g["Ash"].on_ground


def test_effects_count_in_the_sums():
    g = Game(["Ash"], ["Bo"])
    g.to("Ash", c.SetEffect, "Blessed", 2, 9)
    g.to("Bo", c.SetEffect, "Slowed", 9, -1)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (5, 2)


@pytest.mark.parametrize(("down", "against_others"), [(False, 2), (True, 1)])
def test_a_hold_hampers_both_except_the_dominant_one_against_its_partner(down, against_others):
    g = held()
    for name in ("Ash", "Bo"):
        g.to(name, c.Adjust, on_ground=down)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (3, 2)
    g.alone("Ash", "quick", "Cy", MISS)
    assert g.bonuses == (against_others, 3)


def test_on_the_ground_in_a_hold_one_has_one_against_missiles():
    g = Game([sheet("Ash", Weapon("Gun", 3, 3, "gun", range=9, shots=1))], ["Bo", "Cy"])
    g.to("Bo", c.Adjust, on_ground=True, clinch=g.ids["Cy"])
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (3, 4)


@pytest.mark.parametrize(("skill", "bonus"), [(0, -1), (3, 2), (6, 3)])
def test_water_hampers_less_with_skill_and_halves_a_strikes_stun(skill, bonus):
    g = lane("~", Weapon("Club", 3, 14), bo="B1", swim_skill=skill)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.bonuses[0], g.wounds("Bo")) == (bonus, (3, 2))


def test_water_does_not_soften_a_choke():
    g = lane("~~", bo="B1")
    g.alone("Ash", "choke", "Bo", HIT)
    assert g.wounds("Bo") == (0, 4)


def test_lying_down_gives_two_against_missiles():
    g = armed(GUN)
    g.to("Bo", c.Adjust, on_ground=True)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (4, 4)


@pytest.mark.parametrize(("on_ground", "bonus"), [(False, 3), (True, -3)])
def test_a_flier_is_above_the_water_until_it_is_brought_down(on_ground, bonus):
    g = lane("~", bo="B1", flying=4)
    g.to("Ash", c.Adjust, on_ground=on_ground)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses[0] == bonus


@pytest.mark.parametrize(("clinch", "bonus"), [(None, 4), (3, 3)])
def test_shooting_from_the_ground_is_no_harder_unless_one_is_in_a_hold(clinch, bonus):
    g = ring(sheet("Ash", GUN))
    g.to("Ash", c.Adjust, on_ground=True, clinch=clinch)
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (bonus, 3)


def test_standing_in_a_hold_one_has_minus_one_against_missiles():
    g = ring(sheet("Ash", GUN))
    g.to("Bo", c.Adjust, clinch=g.ids["Cy"])
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (4, 2)


def test_outreaching_is_no_defence_against_a_missile():
    g = Game([sheet("Ash", BLADE.but(reach=3))], [sheet("Bo", GUN)])
    g.act("Ash", "outreaching", "Bo")
    g.act("Bo", "quick", "Ash", MISS + MISS)
    assert g.bonuses == (4, 3)
