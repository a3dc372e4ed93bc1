from dataclasses import replace
from random import Random

from benchmarks.prices.duels import ordinary, unusual
from rules import Armor, Manoeuvre, Sheet, Weapon
from rules.points.budgets import Gift, PointBalance
from rules.points.prices import points, price_list
from rules.points.repricing import carried_over, first_prices

GRAPPLER = Sheet("Grappler", 14, 4, power=3, agility=0, grappling=4, armor=(Armor("Plate", 6, 3),))


def left_before(balance, sheet, budget):
    return budget + balance.awarded - sum(balance.paid_on(line, price) for line, price in first_prices(sheet).items())


def test_the_first_price_list_stays_as_it_was_published():
    sabre = Weapon("Sabre", 5, 4, sharpness="sharp", reach=1.5)
    dagger = Weapon("Dagger", 5, 3, sharpness="sharp", reach=0.5, slot="second")
    duelist = Sheet("Duelist", 9, 2, agility=4, weapons=(sabre, dagger), armor=(Armor("Coat", 2, 1),))
    breath = Manoeuvre("Breath", 5, 4, "powerful", "sharp", 4, 3, 2, damage=1, rounds=1)
    assert list(first_prices(duelist).values()) == [38, 10, 125, 53, 17, 8, 6, 0, 4, 4, 3, 2, 0]
    assert first_prices(replace(duelist, manoeuvres=(breath,)))["manoeuvre:breath"] == 72


def test_a_dearer_sheet_keeps_its_points_left_and_cannot_sell_the_difference():
    before = left_before(PointBalance(), GRAPPLER, 300)
    balance = carried_over(PointBalance(), GRAPPLER, 300)
    assert points(GRAPPLER) > 300 and balance.left(GRAPPLER, 300) == before >= 0
    bare = replace(GRAPPLER, armor=())
    assert balance.left(bare, 300) - before <= first_prices(GRAPPLER)["armor"]


def test_with_no_budget_nothing_is_given_and_what_was_free_stays_wholly_free():
    assert carried_over(PointBalance(awarded=5), GRAPPLER, 0) == PointBalance(awarded=5)
    given = PointBalance(gifts=(Gift("armor", 0, first_prices(GRAPPLER)["armor"]),))
    assert carried_over(given, GRAPPLER, 0).given(GRAPPLER) == price_list(GRAPPLER)["armor"]


def test_no_sheet_has_fewer_points_left_whatever_its_gifts():
    chance = Random(1)
    for sheet in (make(chance) for _ in range(300) for make in (ordinary, unusual)):
        cuts = {line: sorted(chance.sample(range(90), 4)) for line in chance.sample(list(price_list(sheet)), 4)}
        gifts = tuple(Gift(line, *ends) for line, at in cuts.items() for ends in (at[:2], at[2:]))
        old = PointBalance(chance.randint(0, 50), gifts)
        new = carried_over(old, sheet, 300)
        assert new.left(sheet, 300) >= left_before(old, sheet, 300)
        assert new.given(sheet) == points(sheet) - sum(new.paid_on(*pair) for pair in price_list(sheet).items())
