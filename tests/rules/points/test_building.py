from dataclasses import replace
from itertools import pairwise
from random import Random

from bot.files import ready_sheets
from rules import Armor, Sheet, Skill
from rules.model.sheet import check_sheet
from rules.points.budgets import PointBalance
from rules.points.building import Part, parts_of, rebased, stepped, wielding, with_weapon, without
from rules.points.prices import points
from tests.rules.game import BLADE, BOW, KNIFE, sheet


def slots(one):
    return [weapon.slot for weapon in one.weapons]


def test_any_steps_leave_a_legal_sheet_and_a_step_up_never_costs_less():
    chance = Random(1)
    for one, *_ in ready_sheets.everyone():
        for _ in range(60):
            by = chance.choice((-1, 1))
            new = check_sheet(stepped(one, chance.choice(list(parts_of(one))), by))
            assert by * (points(new) - points(one)) >= 0
            one = new


def test_speed_steps_through_the_fractions_and_stops_at_both_ends():
    one, seen = Sheet("Ash", speed=2), []
    for _ in range(5):
        one = stepped(one, Part("speed"), -1)
        seen.append((one.speed, one.slow))
    assert seen == [(1, 1), (1, 2), (1, 3), (1, 4), (1, 4)]
    assert stepped(Sheet("Ash", speed=12), Part("speed"), 1).speed == 12


def test_grappling_follows_agility_again_once_it_is_stepped_back():
    assert stepped(stepped(Sheet("Ash"), Part("grappling"), 1), Part("grappling"), -1) == Sheet("Ash")


def test_wielding_stows_whatever_is_in_the_way():
    armed = with_weapon(sheet("Ash", BLADE, KNIFE), BOW)
    assert slots(armed) == ["main", "second", "stowed"]
    assert slots(wielding(armed, "Bow", "main")) == ["stowed", "stowed", "main"]
    assert slots(wielding(armed, "Knife", "main")) == ["stowed", "main", "stowed"]


def test_a_draft_takes_in_what_changed_on_its_sheet_meanwhile():
    hat = Armor("Hat", 1, 1)
    old = sheet("Ash", BLADE, KNIFE, armor=(hat,))
    draft = replace(without(old, "weapons", KNIFE), health=13, skills=(Skill("Lore", 1),))
    new = replace(with_weapon(old, BOW), health=20, power=9, armor=())
    merged = rebased(draft, old, new)
    assert (merged.health, merged.power, merged.armor, merged.skills) == (13, 9, (), draft.skills)
    assert [weapon.name for weapon in merged.weapons] == ["Blade", "Bow"]


def test_a_gift_is_free_and_cannot_be_sold():
    plain = sheet("Ash")
    armored = replace(plain, armor=(Armor("Mail", 4, 2),))
    budget, price = points(plain), points(armored) - points(plain)
    balance = PointBalance(awarded=7).with_gift(plain, armored, price)
    assert (balance.given(armored), balance.left(armored, budget), balance.left(plain, budget)) == (price, 7, 7)
    assert balance.after_cuts(armored, plain) == PointBalance(awarded=7)


def test_gifts_never_overlap_and_come_to_what_was_given():
    chance, balance, one = Random(2), PointBalance(), sheet("Ash")
    for _ in range(300):
        new = replace(one, health=chance.randint(1, 30))
        due = balance.left(one, 0) - balance.left(new, 0)
        if chance.random() < 0.3 and due > 0:
            had, balance = balance.left(one, 0), balance.with_gift(one, new, due)
            assert balance.left(new, 0) == had
        assert all(a.high < b.low for a, b in pairwise(balance.gifts))
        one = new


def test_a_draft_that_has_dropped_one_of_two_namesakes_keeps_the_other():
    hat = Armor("Hat", 1, 1)
    old = sheet("Ash", armor=(hat, hat))
    assert rebased(without(old, "armor", hat), old, replace(old, health=1)).armor == (hat,)
