"""A second weapon needs a first, so nobody has its counter without having paid for it."""

from itertools import product

import pytest

from rules import Refusal, Weapon
from rules import commands as c
from rules.model.sheet import check_sheet
from rules.points.prices import price_list
from rules.policy import easy, hard
from tests.rules.game import BLADE, BOW, FIELD, KNIFE, MISS, Game, sheet

LONE = BLADE.but(slot="second")


def test_a_lone_weapon_in_the_second_slot_is_paid_for_and_moved_with_as_a_main_one():
    g = Game([sheet("Ash", LONE)], ["Bo"], rows=FIELD, Ash="A1", Bo="E1")
    g.alone("Ash", "quick", "Bo", MISS)
    assert (g.square("Ash"), g.pools("Ash"), g["Ash"].second_weapon) == ("C1", (2, 1, 0), "none")


def test_moving_ones_only_weapon_to_the_second_slot_in_a_fight_brings_no_counter():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "wield", weapon="Blade", slot="second")
    assert g.slots("Ash") == {"Blade": "second"} and g["Ash"].second_weapon == "none"


def test_the_counter_goes_with_the_first_weapon_and_comes_back_as_it_was():
    g = Game([sheet("Ash", BLADE, KNIFE, speed=6)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS, weapon="Knife")
    g.alone("Ash", "stow", weapon="Blade")
    assert g["Ash"].second_weapon == "none"
    g.alone("Ash", "wield", weapon="Blade")
    assert g["Ash"].second_weapon == "used"


def test_however_weapons_are_carried_only_a_sheet_that_pays_for_the_counter_has_it():
    ways, with_a_counter = list(product((0, 1, 2), ("main", "second", "stowed"))), 0
    for carried in (*product(ways), *product(ways, repeat=2), *product(ways, repeat=3)):
        weapons = [Weapon(str(n), 3, 4, hands=hands, slot=slot) for n, (hands, slot) in enumerate(carried)]
        try:
            legal = check_sheet(sheet("Ash", *weapons))
        except Refusal:
            continue
        with_a_counter += bool(legal.second)
        assert price_list(legal)["second weapon"] or not legal.second, carried
    assert with_a_counter > 20


@pytest.mark.parametrize("weapon", [BLADE, BOW])
@pytest.mark.parametrize("speed", [1, 3])
def test_the_bot_plays_a_lone_weapon_alike_in_either_slot(weapon, speed):
    def choices(slot):
        g = Game([sheet("Ash", weapon.but(slot=slot), speed=speed)], ["Bo"], rows=FIELD, Ash="A1", Bo="E1")
        g.to("Ash", c.Damage, 6)
        return [x.attempt.action for x in (easy.act(g.e, g["Ash"], g["Bo"]), hard.act(g.e, g["Ash"]))]

    assert choices("second") == choices("main")
