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


HEALTH = Scale((0, 1, 2, 3, 4, 5, 14, 26, 28, 44), 7)
SPEED = Scale((0, 3, 6, 13, 38, 90, 150, 240), 150)
SLOW = {2: 2, 3: 1, 4: 0}
COMBAT = Scale((0, 1, 2, 3, 31, 70), 30)
"""The price of attacking with a combat modifier."""
DEFENCE = Scale((0, 1, 2, 3, 31, 50), 30)
"""The price of parrying with a combat modifier."""
SHARP_POWER = Scale((0, 36, 40, 84, 91, 112, 122, 141, 147, 165), 20)
BLUNT_POWER = Scale((0, 0, 0, 62, 72, 96, 106, 122, 135, 147, 168), 20)
"""Also used for padded weapons."""
MISSILE = 8
BOW = 33
"""Replaces `MISSILE` for a bow, which on a map shoots again and again at an enemy who cannot strike back."""
BOW_SPEED, BOW_METRE = Scale((0, 0, 0), 40), Scale((0, 0, 0), 10)
"""Surcharges on a bow, by the sheet's speed and by its stride or flight in metres. A fast archer is never caught."""
SHOTS = Scale((0, 2, 5, 9, 12, 14, 17), 0)
"""The price of a gun's shots, for each point of its power. A thrown weapon has one shot."""
NATURAL_WEAPON = 15
FACES = 10, 9, 6, 4, 1, 6
"""The price of armor for each face of the defender's die. A defender who rolls low is hit more often."""
ABSORPTION = Scale((0, 1, 2, 3), 2)
"""The factor on armor's price in `FACES`, by how much power the armor absorbs."""
LIGHT_ARMOR = 6
"""The most that light armor absorbs, added up over the six faces: cover 3 with absorption 2, for example."""
HEAVY_ARMOR = 300
"""The surcharge for anything heavier. It is far above what the armor is worth on average, and keeps it from new
characters: heavy armor stops a light blade and hardly slows a maul, so no price makes its duels even."""
SECOND_WEAPON = 13
SECOND_MISSILE = 2
"""The price of each point of power of a missile weapon that can be the second weapon, which shoots at full power."""
REACH = Scale((0, 0, 0, 6, 19, 35), 7)
"""By half metres."""
METRES_OF_RANGE_A_POINT = 20
AGILITY = Scale((0, 0, 0, 0, 1, 2, 30), 25)
GRAPPLING = Scale((0, 0, 0, 0, 1, 2, 75), 25)
OWN_POWER = Scale((0, 0, 0, 0, 2, 3, 3, 3), 1)
METRES_OF_MOVEMENT_A_POINT = 2
CHARGE = Scale((0, 0, 0, 0, 0, 0, 1, 2, 3), 15)
"""The surcharge for a sheet's longest move, in metres: each metre of a charge beyond 5 adds power to the blow."""
SWIM_SKILL = 1
REGENERATION = 3
SKILL_LEVEL = 5

MANOEUVRE = {"quick": 10, "powerful": 5, "full-turn": 2}
MANOEUVRE_COMBAT = Scale((0, 2, 4, 6, 25, 80), 60)
KNOCK_DOWN = 20
METRE_OF_MANOEUVRE = 2
EFFECT = 30
"""The price of each point of attack, defence, damage or stun in an effect."""
HEALING = Scale((0, 2), 10)
"""The price of an effect's healing, for each round that it can last in a fight, up to `ROUNDS_OF_HEALING`."""
ROUNDS_OF_HEALING = 12
SIXTHS = {1: 3, 2: 4, 3: 5}
"""The price of a manoeuvre in sixths, by its uses per fight: one use costs 3/6. Over three uses cost the full price."""


def price_list(sheet: Sheet) -> dict[str, int]:
    """Returns the sheet's price, item by item. Every sheet has the same keys, apart from skills and manoeuvres.

    A weapon costs the same in any slot, and whether or not it is loaded.
    """
    missile = longest_missile(sheet)
    return {
        "health": HEALTH.of(sheet.health),
        "speed": SLOW[sheet.slow] if sheet.slow > 1 else SPEED.of(sheet.speed),
        "attack": _attack(sheet, costliest_attack(sheet)) + natural_weapon_price(sheet),
        "defence": DEFENCE.of(_defence(best_defence(sheet))),
        "armor": sum(armor_prices(sheet)) + heavy_armor_price(sheet),
        "second weapon": _second_weapon(sheet),
        "reach": REACH.of(ceil(2 * longest_melee(sheet).reach)),
        "range": ceil(missile.range / METRES_OF_RANGE_A_POINT) if missile else 0,
        "agility": AGILITY.of(sheet.agility),
        "grappling": GRAPPLING.of(sheet.grapple),
        "power": OWN_POWER.of(sheet.power),
        "movement": sum(movement_prices(sheet).values()),
        "regeneration": REGENERATION * sheet.regeneration,
        **{f"skill:{skill.name.casefold()}": SKILL_LEVEL * skill.level for skill in sheet.skills},
        **{f"manoeuvre:{manoeuvre.name.casefold()}": _manoeuvre(manoeuvre) for manoeuvre in sheet.manoeuvres},
    }


def points(sheet: Sheet) -> int:
    return sum(price_list(sheet).values())


def costliest_attack(sheet: Sheet) -> Weapon:
    """Returns the one weapon whose attack is paid for. It may be Unarmed, which includes grappling."""
    return max((*sheet.weapons, sheet.unarmed), key=lambda weapon: _attack(sheet, weapon))


def attack_combat(sheet: Sheet, weapon: Weapon) -> int:
    """Returns the combat at which the weapon's attack is priced: the best on the sheet, even if it is another's.

    Otherwise it would be cheap to parry with one weapon and hit with another. For a weapon, grappling counts 1 lower.
    """
    grappling = sheet.grapple - (weapon is not sheet.unarmed)
    return max(sheet.agility, grappling, *(each.combat for each in sheet.weapons))


def best_defence(sheet: Sheet) -> Weapon:
    """Returns the one weapon whose defence is paid for. It may be Unarmed."""
    return max((*sheet.weapons, sheet.unarmed), key=_defence)


def longest_melee(sheet: Sheet) -> Weapon:
    """Returns the one weapon whose reach is paid for. It may be Unarmed."""
    return max((x for x in (*sheet.weapons, sheet.unarmed) if x.kind == "melee"), key=lambda x: x.reach)


def longest_missile(sheet: Sheet) -> Weapon | None:
    """Returns the one weapon whose range is paid for, if the sheet has a missile weapon."""
    return max((x for x in sheet.weapons if x.kind != "melee"), key=lambda x: x.range, default=None)


def attack_prices(sheet: Sheet, weapon: Weapon) -> dict[str, int]:
    """Returns the parts of the price of attacking with one of the sheet's weapons."""
    return {
        "combat": COMBAT.of(attack_combat(sheet, weapon)),
        "power": _power(weapon.power, weapon.sharpness),
        "missile": _missile(sheet, weapon),
    }


def natural_weapon_price(sheet: Sheet) -> int:
    """Returns the surcharge for having any weapon that cannot be taken away."""
    return NATURAL_WEAPON * any(weapon.natural for weapon in sheet.weapons)


def heavy_armor_price(sheet: Sheet) -> int:
    """Returns the surcharge for armor that is heavier than `LIGHT_ARMOR`, all pieces together."""
    faces = sorted((piece.absorption for piece in sheet.armor for _ in range(piece.cover)), reverse=True)
    return HEAVY_ARMOR * (sum(faces[: len(FACES)]) > LIGHT_ARMOR)


def armor_prices(sheet: Sheet) -> list[int]:
    """Returns the price of each piece of armor, in the sheet's order. The most absorbent takes the first faces."""
    prices, covered = [0] * len(sheet.armor), 0
    for n, piece in sorted(enumerate(sheet.armor), key=lambda pair: -pair[1].absorption):
        prices[n] = sum(FACES[covered : covered + piece.cover]) * ABSORPTION.of(piece.absorption)
        covered += piece.cover
    return prices


def movement_prices(sheet: Sheet) -> dict[str, int]:
    """Returns the parts of the price of the sheet's movement."""
    metres = {"stride": sheet.stride, "swimming": sheet.swimming, "flying": sheet.flying}
    return {
        **{way: ceil(each / METRES_OF_MOVEMENT_A_POINT) for way, each in metres.items()},
        "charge": CHARGE.of(ceil(max(metres.values()))),
        "swim_skill": SWIM_SKILL * sheet.swim_skill,
    }


def _power(power: int, sharpness: Sharpness) -> int:
    return (SHARP_POWER if sharpness == "sharp" else BLUNT_POWER).of(power)


def _missile(sheet: Sheet, weapon: Weapon) -> int:
    if weapon.kind == "melee":
        return 0
    if weapon.kind == "bow":
        return BOW + BOW_SPEED.of(sheet.speed) + BOW_METRE.of(ceil(max(sheet.stride, sheet.flying)))
    # A natural weapon that is thrown never leaves its owner, so it has as many shots as any gun.
    shots = weapon.shots if weapon.kind == "gun" else len(SHOTS.prices) if weapon.natural else 1
    return MISSILE + weapon.power * SHOTS.of(shots)


def _attack(sheet: Sheet, weapon: Weapon) -> int:
    return sum(attack_prices(sheet, weapon).values())


def _second_weapon(sheet: Sheet) -> int:
    paired = [x for one, other in combinations(sheet.weapons, 2) if one.hands + other.hands <= 2 for x in (one, other)]
    return max((SECOND_WEAPON + SECOND_MISSILE * x.power * (x.kind != "melee") for x in paired), default=0)


def _defence(weapon: Weapon) -> int:
    return weapon.combat - (weapon.kind != "melee")


def _manoeuvre(m: Manoeuvre) -> int:
    # A quick manoeuvre deals full power, so it is priced like a weapon of twice that power.
    blow = _power(2 * m.power if m.cost == "quick" else m.power, m.sharpness) + KNOCK_DOWN * m.knock_down
    effect = EFFECT * (abs(m.attack) + abs(m.defence) + m.damage + m.stun)
    rounds = m.uses * m.rounds
    in_full = MANOEUVRE_COMBAT.of(m.combat) + HEALING.of(m.heal) * min(rounds or ROUNDS_OF_HEALING, ROUNDS_OF_HEALING)
    sixths = 6 * in_full + blow * SIXTHS.get(m.uses, 6) + effect * SIXTHS.get(rounds, 6)
    fifths = 4 + m.targets
    return MANOEUVRE[m.cost] + ceil(sixths * fifths / (6 * 5)) + METRE_OF_MANOEUVRE * max(0, ceil(m.reach) - 1)
