"""What a sheet costs in character points.

docs/points.md has the same list for people, and says which prices `benchmarks.prices` measured and which are rulings.
"""

from itertools import combinations
from math import ceil
from typing import NamedTuple

from rules.model.abilities import Manoeuvre, Sharpness
from rules.model.sheet import Sheet, Weapon


class Scale(NamedTuple):
    """The prices of 0, 1, 2 and so on, and what each one more adds after those. Less than 0 refunds nothing."""

    prices: tuple[int, ...]
    further: int

    def of(self, amount: int) -> int:
        last = len(self.prices) - 1
        return self.prices[min(max(amount, 0), last)] + self.further * max(amount - last, 0)


HEALTH = Scale((0, 1, 2, 3, 4, 5, 12, 24, 32), 6)
COMBAT = Scale((0, 1, 2, 3), 25)
"""Paid twice: in the attack, and for defence. A missile pays for defence too, less 1, since it cannot be parried."""
SHARP_POWER = Scale((0, 10, 22, 58, 72, 92, 104, 120, 128), 12)
BLUNT_POWER = Scale((0, 0, 0, 30, 45, 70, 82, 100, 112), 12)
"""Padded too."""
READYING = 20
"""Taken off the power of what takes two actions: a bow, a thrown weapon, or a manoeuvre that is not quick."""
SHOTS = Scale((0, 0, 25, 45, 60, 70, 80), 2)
SPEED = Scale((0, 8, 10, 26, 40, 60, 110, 200, 350), 200)
SLOW = {2: 2, 3: 1, 4: 0}
FACES = 9, 8, 8, 6, 5, 3
"""Armor, by the defender's die. Low faces are hit more often."""
ABSORPTION = Scale((0, 1, 2, 3), 2)
"""How many times a face's price is paid."""
GRAPPLING = Scale((0, 1, 2, 3, 4, 5, 6), 15)
CHARGE = Scale((0, 0, 0, 0, 0, 0, 5, 10, 15), 15)
"""By the longest move, since each metre beyond 5 adds to a blow."""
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
"""Cheap up to a hero's usual combat, which its owner has paid for as a weapon."""
KNOCK_DOWN = 20
METRE_OF_MANOEUVRE = 2
EFFECT = 25
"""For each point of an effect's terms."""
SIXTHS = {1: 2, 2: 3, 3: 4, 4: 5, 5: 5}
"""What is paid for something that works only so many times in a fight. For more, or no limit, it is all six."""


def bill(sheet: Sheet) -> dict[str, int]:
    """The sheet's price, line by line. Every sheet has the same keys, but for its skills and manoeuvres.

    Weapons count wherever they are carried, and loaded or not.
    """
    weapons = (*sheet.weapons, sheet.unarmed)
    melee = [weapon for weapon in weapons if weapon.kind == "melee"]
    ranges = [weapon.range for weapon in weapons if weapon.kind != "melee"]
    paired = any(one.hands + other.hands <= 2 for one, other in combinations(sheet.weapons, 2))
    return {
        "health": HEALTH.of(sheet.health),
        "speed": SLOW[sheet.slow] if sheet.slow > 1 else SPEED.of(sheet.speed),
        "attack": max(map(_attack, (*weapons, sheet.unarmed.but(combat=sheet.grapple)))),
        "defence": COMBAT.of(max(weapon.combat - (weapon.kind != "melee") for weapon in weapons)),
        "armor": _armor(sheet),
        "second weapon": SECOND_WEAPON * paired,
        "reach": HALF_METRE_OF_REACH * max(0, ceil(2 * max(weapon.reach for weapon in melee)) - 2),
        "range": ceil(max(ranges, default=0) / METRES_OF_RANGE_A_POINT),
        "agility": AGILITY * max(0, sheet.agility),
        "grappling": GRAPPLING.of(sheet.grapple),
        "power": sheet.power,
        "movement": _movement(sheet),
        "regeneration": REGENERATION * sheet.regeneration,
        **{f"skill:{skill.name.casefold()}": SKILL_LEVEL * skill.level for skill in sheet.skills},
        **{f"manoeuvre:{manoeuvre.name.casefold()}": _manoeuvre(manoeuvre) for manoeuvre in sheet.manoeuvres},
    }


def points(sheet: Sheet) -> int:
    """The sheet's price."""
    return sum(bill(sheet).values())


def _power(power: int, sharpness: Sharpness, *, readied: bool) -> int:
    scale = SHARP_POWER if sharpness == "sharp" else BLUNT_POWER
    return max(0, scale.of(power) - READYING * readied)


def _attack(weapon: Weapon) -> int:
    power = _power(weapon.power, weapon.sharpness, readied=weapon.kind in ("bow", "thrown"))
    shots = SHOTS.of(weapon.shots) if weapon.kind == "gun" else 0
    return COMBAT.of(weapon.combat) + power + shots


def _armor(sheet: Sheet) -> int:
    faces = sorted((piece.absorption for piece in sheet.armor for _ in range(piece.cover)), reverse=True)
    return sum(price * ABSORPTION.of(absorption) for price, absorption in zip(FACES, faces, strict=False))


def _movement(sheet: Sheet) -> int:
    stride, swimming, flying = ceil(sheet.stride), ceil(sheet.swimming), ceil(sheet.flying)
    charge = CHARGE.of(max(stride, swimming, flying))
    return stride + swimming + FLYING * flying + charge + SWIM_SKILL * sheet.swim_skill


def _manoeuvre(m: Manoeuvre) -> int:
    quick = m.cost == "quick"
    # A weapon's quick blow has half its power, and a manoeuvre's has all.
    power = _power(2 * m.power if quick else m.power, m.sharpness, readied=not quick)
    blow = MANOEUVRE_COMBAT.of(m.combat) + power + KNOCK_DOWN * m.knock_down
    effect = EFFECT * (abs(m.attack) + abs(m.defence) + m.damage + m.stun + m.heal)
    sixths = blow * SIXTHS.get(m.uses, 6) + effect * SIXTHS.get(m.uses * m.rounds, 6)
    fifths = 4 + m.targets
    return MANOEUVRE[m.cost] + ceil(sixths * fifths / (6 * 5)) + METRE_OF_MANOEUVRE * max(0, ceil(m.reach) - 1)
