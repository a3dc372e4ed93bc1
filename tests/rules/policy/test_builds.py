import pytest

from rules import Sheet
from rules.policy.builds import Force, Rates, advantage, blow, build_of, share_lost, share_of_harm
from tests.rules.game import BLADE, KNIFE, sheet


def test_wounds_take_a_fighters_share_away_in_steps():
    build = build_of(sheet("Ash"))
    lost = [share_lost(build, damage) for damage in (0, 3, 4, 7, 8, 12, 99)]
    assert lost == pytest.approx([0, 0, 1 / 3.3, 1 / 3.3, 2 / 3.3, 1, 1])


def test_harm_is_worth_most_where_it_finishes_a_step():
    build = build_of(sheet("Ash"))
    assert share_of_harm(build, 11, 1) > share_of_harm(build, 3, 1) > share_of_harm(build, 0, 1) > 0
    assert share_of_harm(build, 0, 12) == pytest.approx(1)


def test_a_knock_out_that_wears_off_is_worth_less_than_a_kill():
    rat = build_of(Sheet("Rat", health=2, speed=2))
    (kill, kills), (stun, stuns) = (blow(rat, 0, False, 0, Force(2, halves)) for halves in (0, 2))
    assert kills == stuns == pytest.approx(15 / 36) and kill == pytest.approx(15 / 36) and stun < 0.7 * kill


def test_counters_are_spent_on_whatever_buys_most():
    rates = Rates(quick=1, powerful=3, second=0.5)
    assert [rates.of_counters(3, n, False) for n in (0, 1, 2, 3)] == [0, 1, 3, 4]
    assert rates.of_counters(3, 3, True, powerful=False) == 3.5
    # At speed 1 a powerful action costs one, and bars the second weapon.
    assert rates.of_counters(1, 1, True) == 3


def test_a_weapon_that_is_worse_in_every_way_is_given_no_thought():
    ways = build_of(sheet("Ash", BLADE, KNIFE)).attack_options
    assert {way.weapon.name for way in ways if way.action_type.contest == "melee"} == {"Blade", "Knife"}


def test_equals_are_evenly_matched_and_numbers_count_twice():
    ash, harmless = sheet("Ash"), Sheet("Sheep", power=0)
    assert advantage([ash], [ash]) == 1 and advantage([ash] * 2, [ash]) == pytest.approx(4)
    assert advantage([ash], [harmless]) > 1 > advantage([harmless], [ash])
