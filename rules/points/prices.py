"""What a sheet costs in character points. docs/points.md lists the same prices, and which of them were measured."""

from itertools import combinations
from math import ceil
from typing import NamedTuple

from rules.model.abilities import Manoeuvre, Sharpness
from rules.model.sheet import Sheet, Weapon


class Scale(NamedTuple):
    """A price table: `prices[n]` is the price of n, and each unit past the end adds `further`. Negatives count as 0."""

    prices: tuple[int, ...]
    further: int

    def of(self, amount: int) -> int:
        last = len(self.prices) - 1
        return self.prices[min(max(amount, 0), last)] + self.further * max(amount - last, 0)


HEALTH = Scale((0, 1, 2, 3, 4, 5, 12, 24, 32), 6)
COMBAT = Scale((0, 1, 2, 3), 25)
"""The price of a weapon's combat modifier, charged for attack and again for defence (at 1 less for a missile)."""
SHARP_POWER = Scale((0, 10, 22, 58, 72, 92, 104, 120, 128), 12)
BLUNT_POWER = Scale((0, 0, 0, 30, 45, 70, 82, 100, 112), 12)
"""Also used for padded weapons."""
READYING = 20
"""A discount on the power of an attack that takes two actions: a bow, a thrown weapon, or a slow manoeuvre."""
SHOTS = Scale((0, 0, 25, 45, 60, 70, 80), 2)
SPEED = Scale((0, 8, 10, 26, 40, 60, 110, 200, 350), 200)
SLOW = {2: 2, 3: 1, 4: 0}
FACES = 9, 8, 8, 6, 5, 3
"""The price of armor for each face of the defender's die. A defender who rolls low is hit more often."""
ABSORPTION = Scale((0, 1, 2, 3), 2)
"""The factor on armor's price in `FACES`, by how much power the armor absorbs."""
GRAPPLING = Scale((0, 1, 2, 3, 4, 5, 6), 15)
CHARGE = Scale((0, 0, 0, 0, 0, 0, 5, 10, 15), 15)
"""The surcharge for a sheet's longest move, in metres: each metre of a charge beyond 5 adds power to the blow."""
SECOND_WEAPON = 8
HALF_METRE_OF_REACH = 6
METRES_OF_RANGE_A_POINT = 20
AGILITY = 1
FLYING = 2
SWIM_SKILL = 2
REGENERATION = 3
SKILL_LEVEL = 5

MANOEUVRE = {"quick": 10, "powerful": 5, "full-turn": 2}
MANOEUVRE_COMBAT = Scale((0, 0, 0, 0, 5, 10), 25)
"""The price of a manoeuvre's combat modifier. Low values are free, since a hero has paid for them on a weapon."""
KNOCK_DOWN = 20
METRE_OF_MANOEUVRE = 2
EFFECT = 25
"""The price of each point of attack, defence, damage, stun or healing in an effect."""
SIXTHS = {1: 2, 2: 3, 3: 4, 4: 5, 5: 5}
"""The price of a manoeuvre in sixths, by its uses per fight: one use costs 2/6. Over five uses cost the full price."""


def price_list(sheet: Sheet) -> dict[str, int]:
    """Returns the sheet's price, item by item. Every sheet has the same keys, apart from skills and manoeuvres.

    A weapon costs the same in any slot, and whether or not it is loaded.
    """
    missile = longest_missile(sheet)
    paired = any(one.hands + other.hands <= 2 for one, other in combinations(sheet.weapons, 2))
    return {
        "health": HEALTH.of(sheet.health),
        "speed": SLOW[sheet.slow] if sheet.slow > 1 else SPEED.of(sheet.speed),
        "attack": _attack(costliest_attack(sheet)),
        "defence": COMBAT.of(_defence(best_defence(sheet))),
        "armor": sum(armor_prices(sheet)),
        "second weapon": SECOND_WEAPON * paired,
        "reach": HALF_METRE_OF_REACH * max(0, ceil(2 * longest_melee(sheet).reach) - 2),
        "range": ceil(missile.range / METRES_OF_RANGE_A_POINT) if missile else 0,
        "agility": AGILITY * max(0, sheet.agility),
        "grappling": GRAPPLING.of(sheet.grapple),
        "power": sheet.power,
        "movement": sum(movement_prices(sheet).values()),
        "regeneration": REGENERATION * sheet.regeneration,
        **{f"skill:{skill.name.casefold()}": SKILL_LEVEL * skill.level for skill in sheet.skills},
        **{f"manoeuvre:{manoeuvre.name.casefold()}": _manoeuvre(manoeuvre) for manoeuvre in sheet.manoeuvres},
    }


def points(sheet: Sheet) -> int:
    return sum(price_list(sheet).values())


def costliest_attack(sheet: Sheet) -> Weapon:
    """Returns the one weapon whose attack is paid for. It may be Unarmed, with agility or grappling as its combat."""
    return max((*sheet.weapons, sheet.unarmed, sheet.unarmed.but(combat=sheet.grapple)), key=_attack)


def best_defence(sheet: Sheet) -> Weapon:
    """Returns the one weapon whose defence is paid for. It may be Unarmed."""
    return max((*sheet.weapons, sheet.unarmed), key=_defence)


def longest_melee(sheet: Sheet) -> Weapon:
    """Returns the one weapon whose reach is paid for. It may be Unarmed."""
    return max((x for x in (*sheet.weapons, sheet.unarmed) if x.kind == "melee"), key=lambda x: x.reach)


def longest_missile(sheet: Sheet) -> Weapon | None:
    """Returns the one weapon whose range is paid for, if the sheet has a missile weapon."""
    return max((x for x in sheet.weapons if x.kind != "melee"), key=lambda x: x.range, default=None)


def attack_prices(weapon: Weapon) -> dict[str, int]:
    """Returns the parts of the price of attacking with this weapon."""
    return {
        "combat": COMBAT.of(weapon.combat),
        "power": _power(weapon.power, weapon.sharpness, readied=weapon.kind in ("bow", "thrown")),
        "shots": SHOTS.of(weapon.shots) if weapon.kind == "gun" else 0,
    }


def armor_prices(sheet: Sheet) -> list[int]:
    """Returns the price of each piece of armor, in the sheet's order. The most absorbent takes the first faces."""
    prices, covered = [0] * len(sheet.armor), 0
    for n, piece in sorted(enumerate(sheet.armor), key=lambda pair: -pair[1].absorption):
        prices[n] = sum(FACES[covered : covered + piece.cover]) * ABSORPTION.of(piece.absorption)
        covered += piece.cover
    return prices


def movement_prices(sheet: Sheet) -> dict[str, int]:
    """Returns the parts of the price of the sheet's movement."""
    stride, swimming, flying = ceil(sheet.stride), ceil(sheet.swimming), ceil(sheet.flying)
    return {
        "stride": stride,
        "swimming": swimming,
        "flying": FLYING * flying,
        "charge": CHARGE.of(max(stride, swimming, flying)),
        "swim_skill": SWIM_SKILL * sheet.swim_skill,
    }


def _power(power: int, sharpness: Sharpness, *, readied: bool) -> int:
    scale = SHARP_POWER if sharpness == "sharp" else BLUNT_POWER
    return max(0, scale.of(power) - READYING * readied)


def _attack(weapon: Weapon) -> int:
    return sum(attack_prices(weapon).values())


def _defence(weapon: Weapon) -> int:
    return weapon.combat - (weapon.kind != "melee")


def _manoeuvre(m: Manoeuvre) -> int:
    quick = m.cost == "quick"
    # A quick manoeuvre deals full power, so it is priced like a weapon of twice that power.
    power = _power(2 * m.power if quick else m.power, m.sharpness, readied=not quick)
    blow = MANOEUVRE_COMBAT.of(m.combat) + power + KNOCK_DOWN * m.knock_down
    effect = EFFECT * (abs(m.attack) + abs(m.defence) + m.damage + m.stun + m.heal)
    sixths = blow * SIXTHS.get(m.uses, 6) + effect * SIXTHS.get(m.uses * m.rounds, 6)
    fifths = 4 + m.targets
    return MANOEUVRE[m.cost] + ceil(sixths * fifths / (6 * 5)) + METRE_OF_MANOEUVRE * max(0, ceil(m.reach) - 1)
