"""Quick estimates of what a blow will do, for choosing among many. `odds` is exact, and a hundred times slower."""

import math
from functools import lru_cache

from rules.deeds import Attempt
from rules.deeds.grappling import LEAST_STUN
from rules.deeds.missiles import AIM, missile_range, range_penalty
from rules.dice import Score, beats
from rules.modifiers import conditions, position, stance
from rules.movement import where_is
from rules.sheet import Sheet
from rules.wounds import armor_struck

_FACES = range(1, 7)


def expected_harm(attempt: Attempt, most: float = math.inf) -> float:
    """The damage and stun of the attack on average, were it made from where the attacker stands.

    No hit counts for more than `most`. Charges, falls and the stun that water takes away are left out.
    """
    deed = attempt.deed
    least = LEAST_STUN if deed.key == "choke" else 0
    return _average(_margin(attempt), deed.strength(attempt.weapon), _absorbed(attempt.target.sheet), least, most)


def _margin(attempt: Attempt) -> int:
    """How much more the attacker adds to its die than the defender does."""
    e, actor, target, weapon, deed, action = attempt
    assert deed.contest is not None
    if deed.contest == "melee":
        margin = weapon.combat - target.sheet.parrying_weapon.combat
    elif deed.contest == "grapple":
        margin = actor.sheet.grapple - target.sheet.grapple
    else:
        distance = math.dist(where_is(actor), where_is(target)) if e.grid else action.distance or 0
        margin = weapon.combat - target.sheet.agility + AIM * actor.aiming
        margin += range_penalty(distance, missile_range(attempt))
    for _, amount in position(actor, target, deed.contest, defending=False) + conditions(e, actor, defending=False):
        margin += amount
    for _, amount in (
        position(target, actor, deed.contest, defending=True)
        + stance(target, None if deed.contest == "missile" else weapon.reach)
        + conditions(e, target, defending=True)
    ):
        margin -= amount
    return margin + deed.bonus


def _absorbed(sheet: Sheet) -> tuple[int, ...]:
    """What the armor takes off a blow, for each face of the defender's die."""
    if not sheet.armor:
        return (0,) * len(_FACES)
    if "absorbed" not in sheet.memo:
        sheet.memo["absorbed"] = tuple(piece.absorption if (piece := armor_struck(sheet, n)) else 0 for n in _FACES)
    absorbed: tuple[int, ...] = sheet.memo["absorbed"]
    return absorbed


@lru_cache(maxsize=4096)
def _average(margin: int, power: int, absorbed: tuple[int, ...], least: int, most: float) -> float:
    hits = (theirs for own in _FACES for theirs in _FACES if beats(Score(own, (("", margin),)), Score(theirs)))
    return sum(min(most, max(least, power - absorbed[theirs - 1])) for theirs in hits) / len(_FACES) ** 2
