"""Carries a stored character's points over from the first price list, of release 1.1.0, to today's.

Say that a character's armor cost 40, and now costs 70. It gets those 30 points free, for as long as it keeps the armor.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from math import ceil

from rules.model.abilities import Manoeuvre
from rules.model.sheet import Sheet, Weapon
from rules.points.budgets import Gift, PointBalance
from rules.points.prices import price_list

PRICE_LIST = 2
"""The number of today's price list. A campaign's export records it."""


def carried_over(balance: PointBalance, sheet: Sheet, budget: int) -> PointBalance:
    """Returns the balance under today's prices. With a `budget`, the character has no fewer points left than before."""
    old, new = first_prices(sheet), price_list(sheet)
    free_gear = tuple(replace(each, gifts=_scaled(each.gifts, old, new)) for each in balance.free_gear)
    after = balance.but(gifts=_scaled(balance.gifts, old, new), free_gear=free_gear)
    rises = {line: after.paid_on(line, new[line]) - balance.paid_on(line, old.get(line, 0)) for line in new}
    short = sum(rises.values()) if budget else 0
    for line in sorted(rises, key=lambda line: -rises[line]):
        if (amount := min(short, rises[line])) > 0:
            after, short = after.with_top_free(line, new[line], amount), short - amount
    return after


def _scaled(gifts: Iterable[Gift], old: Mapping[str, int], new: Mapping[str, int]) -> tuple[Gift, ...]:
    """Returns gifts that cover the same share of each line, so that what was wholly free still is."""

    def moved(line: str, point: int) -> int:
        was, now = old.get(line, 0), new.get(line, 0)
        return point * now // was if point < was else point - was + now

    scaled = (Gift(line, moved(line, low), moved(line, high)) for line, low, high in gifts)
    return tuple(gift for gift in scaled if gift.low < gift.high)


def first_prices(sheet: Sheet) -> dict[str, int]:
    """Returns what `price_list` returned in release 1.1.0. Stored balances rest on it, so it must never change."""
    weapons = (*sheet.weapons, sheet.unarmed)
    moves = ceil(sheet.stride), ceil(sheet.swimming), ceil(sheet.flying)
    best_first = sorted(sheet.armor, key=lambda piece: -piece.absorption)
    faces = zip(
        (9, 8, 8, 6, 5, 3), (piece.absorption for piece in best_first for _ in range(piece.cover)), strict=False
    )
    speed = _look_up(sheet.speed, (0, 8, 10, 26, 40, 60, 110, 200, 350), 200)
    return {
        "health": _look_up(sheet.health, (0, 1, 2, 3, 4, 5, 12, 24, 32), 6),
        "speed": 4 - sheet.slow if sheet.slow > 1 else speed,
        "attack": max(map(_attack, (*weapons, sheet.unarmed.but(combat=sheet.grapple)))),
        "defence": _combat(max(x.combat - (x.kind != "melee") for x in weapons)),
        "armor": sum(price * _look_up(absorption, (0, 1, 2, 3), 2) for price, absorption in faces),
        "second weapon": 8 * any(one.hands + other.hands <= 2 for one, other in combinations(sheet.weapons, 2)),
        "reach": 6 * max(0, ceil(2 * max(x.reach for x in weapons if x.kind == "melee")) - 2),
        "range": ceil(max((x.range for x in weapons if x.kind != "melee"), default=0) / 20),
        "agility": max(0, sheet.agility),
        "grappling": _look_up(sheet.grapple, (0, 1, 2, 3, 4, 5, 6), 15),
        "power": sheet.power,
        "movement": sum(moves) + moves[2] + _look_up(max(moves) - 5, (0, 5, 10, 15), 15) + 2 * sheet.swim_skill,
        "regeneration": 3 * sheet.regeneration,
        **{f"skill:{skill.name.casefold()}": 5 * skill.level for skill in sheet.skills},
        **{f"manoeuvre:{manoeuvre.name.casefold()}": _manoeuvre(manoeuvre) for manoeuvre in sheet.manoeuvres},
    }


def _look_up(amount: int, prices: tuple[int, ...], further: int) -> int:
    last = len(prices) - 1
    return prices[min(max(amount, 0), last)] + further * max(amount - last, 0)


def _combat(modifier: int) -> int:
    return _look_up(modifier, (0, 1, 2, 3), 25)


def _power(power: int, sharpness: str, *, readied: bool) -> int:
    prices = (0, 10, 22, 58, 72, 92, 104, 120, 128) if sharpness == "sharp" else (0, 0, 0, 30, 45, 70, 82, 100, 112)
    return max(0, _look_up(power, prices, 12) - 20 * readied)


def _attack(x: Weapon) -> int:
    shots = _look_up(x.shots, (0, 0, 25, 45, 60, 70, 80), 2) if x.kind == "gun" else 0
    return _combat(x.combat) + _power(x.power, x.sharpness, readied=x.kind in ("bow", "thrown")) + shots


def _manoeuvre(m: Manoeuvre) -> int:
    quick, sixths = m.cost == "quick", {1: 2, 2: 3, 3: 4, 4: 5, 5: 5}
    power = _power(2 * m.power if quick else m.power, m.sharpness, readied=not quick)
    blow = _look_up(m.combat - 3, (0, 5, 10), 25) + power + 20 * m.knock_down
    effect = 25 * (abs(m.attack) + abs(m.defence) + m.damage + m.stun + m.heal)
    both = blow * sixths.get(m.uses, 6) + effect * sixths.get(m.uses * m.rounds, 6)
    action = {"quick": 10, "powerful": 5, "full-turn": 2}[m.cost]
    return action + ceil(both * (4 + m.targets) / 30) + 2 * max(0, ceil(m.reach) - 1)
