from fractions import Fraction

import pytest

from rules import Action, Armor, attacks
from rules import commands as c
from rules.flow.declaring import prepare
from rules.tactics.odds import forecast, odds
from tests.rules.game import BLADE, Game, harms_of_a_hit, ring, sheet


def test_odds_are_exact():
    g = Game(["Ash"], [sheet("Bo", health=4, armor=(Armor("Cap", 1, 1),))])
    options = {option.attempt.action_type.key: option for option in reversed(list(attacks(g.e, g["Ash"], g["Bo"])))}
    # 15 of 36 rolls hit, and 5 of those find the cap.
    assert odds(options["powerful"]) == (Fraction(15, 36), Fraction(55, 36), 0, Fraction(10, 36))
    assert all(forecast(option).hit == odds(option).hit for option in options.values())


def test_odds_count_only_the_wounds_still_to_come():
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Damage, 1, 2)
    hit = Fraction(15, 36)
    assert odds(prepare(g.e, g["Ash"], g.action("wrench", "Bo"))) == (hit, 2 * hit, 2 * hit, 0)


def test_the_odds_of_a_trip_follow_the_roll_for_balance_too():
    g = Game(["Ash"], ["Bo"])
    # Agility 3 beats difficulty 5 on 6 of 36 rolls; a fall does 1 damage and 2 stun.
    hit, falls = Fraction(15, 36), Fraction(30, 36)
    assert odds(prepare(g.e, g["Ash"], g.action("trip", "Bo"))) == (hit, hit * falls, 2 * hit * falls, 0)


def test_an_action_with_no_roll_never_hits():
    g = Game(["Ash"], ["Bo"])
    assert forecast(prepare(g.e, g["Ash"], Action("aim")))[:3] == (0, 0, 0)


def test_someone_already_down_cannot_be_felled():
    g = ring()
    g.to("Cy", c.Damage, 12)
    assert odds(prepare(g.e, g["Ash"], g.action("quick", "Cy"))).fell == 0


@pytest.mark.parametrize("combat", [-9, 3, 15])
def test_the_forecast_of_every_attack_agrees_with_all_the_dice_whichever_armor_they_can_find(combat):
    armor = (Armor("Helm", 1, 3), Armor("Vest", 3, 1))
    g = Game([sheet("Ash", BLADE.but(combat=combat), grappling=combat)], [sheet("Bo", armor=armor)])
    for attack in attacks(g.e, g["Ash"], g["Bo"]):
        harms = harms_of_a_hit(attack)
        exact = odds(attack)
        assert forecast(attack)[:3] == (exact.hit, min(harms), max(harms))
        if attack.attempt.action_type.power != "none":
            assert forecast(attack)[3:] == (exact.damage > 0, exact.stun > 0)
