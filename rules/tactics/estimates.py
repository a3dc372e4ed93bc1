"""Quick estimates for choosing among many attacks. `odds` is exact, and a hundred times slower."""

import math
from collections import Counter
from functools import lru_cache

from rules.actions.action_type import ActionType, Attempt
from rules.actions.grappling import LEAST_STUN
from rules.actions.missiles import AIM, missile_range, range_penalty
from rules.board.movement import where_is
from rules.combat.effects import has_effect
from rules.combat.modifiers import Contest, conditions, position, stance
from rules.combat.wounds import armor_struck
from rules.model.abilities import Manoeuvre
from rules.model.dice import Score, beats
from rules.model.sheet import Sheet, Weapon
from rules.model.state import Encounter, Fighter

_FACES = range(1, 7)
_ROUNDS_AHEAD = 2

Spread = tuple[tuple[int, float], ...]
"""Each amount of harm that a hit can do, with its chance. What is missing from 1 is the chance of a miss."""


def expected_harm(attempt: Attempt, most: float = math.inf) -> float:
    """The damage and stun of the attack on average, were it made from where the attacker stands.

    No hit counts for more than `most`. Charges, takedowns' falls and the stun that water takes away are left out.
    """
    power, armor = attempt.action_type.strength(attempt.weapon), absorbed(attempt.target.sheet)
    more = lasting_harm(manoeuvre, attempt.target) if (manoeuvre := attempt.manoeuvre) else 0
    hits = spread(margin(attempt), power, armor, least_harm(attempt.action_type))
    return sum(min(most, harm + more) * p for harm, p in hits)


def lasting_harm(manoeuvre: Manoeuvre, target: Fighter) -> int:
    """Roughly how much harm the fall and the effect of a hit are as bad as. An effect that is there adds nothing."""
    fall = manoeuvre.knock_down and not target.on_ground
    if has_effect(target, manoeuvre.effect_name):
        return fall
    each_round = manoeuvre.damage + manoeuvre.stun - manoeuvre.heal - (manoeuvre.attack + manoeuvre.defence) / 2
    return fall + max(0, math.ceil(each_round * rounds_of_use(manoeuvre)))


def rounds_of_use(manoeuvre: Manoeuvre) -> int:
    """For how many rounds its effect is expected to matter."""
    return min(manoeuvre.rounds or _ROUNDS_AHEAD, _ROUNDS_AHEAD)


def least_harm(action_type: ActionType) -> int:
    """What a hit does whatever the armor."""
    return LEAST_STUN if action_type.key == "choke" else 0


def margin(attempt: Attempt) -> int:
    """How much more the attacker adds to its die than the defender does."""
    e, actor, target, weapon, action_type, action = attempt
    assert action_type.contest is not None
    total = skill(actor.sheet, action_type, weapon) - defence(target.sheet, action_type.contest)
    if action_type.contest == "missile":
        distance = math.dist(where_is(actor), where_is(target)) if e.grid else action.distance or 0
        total += range_penalty(distance, missile_range(attempt))
    return total + edge(e, actor, target, action_type.contest, weapon.reach)


def skill(sheet: Sheet, action_type: ActionType, weapon: Weapon) -> int:
    """What the attacker's sheet and style add to its die."""
    return (sheet.grapple if action_type.contest == "grapple" else weapon.combat) + action_type.bonus


def defence(sheet: Sheet, contest: Contest) -> int:
    """What the defender's sheet adds to its die."""
    if contest == "melee":
        return sheet.parrying_weapon.combat
    return sheet.grapple if contest == "grapple" else sheet.agility


def edge(e: Encounter, actor: Fighter, target: Fighter, contest: Contest, reach: float) -> int:
    """The part of the margin that comes from aim, posture, holds, stances, water and effects."""
    total = AIM * actor.aiming if contest == "missile" else 0
    for _, amount in position(actor, target, contest, defending=False) + conditions(e, actor, defending=False):
        total += amount
    for _, amount in (
        position(target, actor, contest, defending=True)
        + stance(target, None if contest == "missile" else reach)
        + conditions(e, target, defending=True)
    ):
        total -= amount
    return total


def absorbed(sheet: Sheet) -> tuple[int, ...]:
    """What the armor takes off a blow, for each face of the defender's die."""
    if not sheet.armor:
        return (0,) * len(_FACES)
    if "absorbed" not in sheet.memo:
        sheet.memo["absorbed"] = tuple(piece.absorption if (piece := armor_struck(sheet, n)) else 0 for n in _FACES)
    by_face: tuple[int, ...] = sheet.memo["absorbed"]
    return by_face


@lru_cache(maxsize=4096)
def spread(margin: int, power: int, armor: tuple[int, ...], least: int = 0) -> Spread:
    """What a blow of that power does, given what is `absorbed` of it."""
    harms = Counter(max(least, power - armor[theirs - 1]) for theirs in _beaten(margin))
    return tuple((harm, count / len(_FACES) ** 2) for harm, count in harms.items())


def chance(margin: int) -> float:
    """The chance of winning a roll."""
    return len(_beaten(margin)) / len(_FACES) ** 2


@lru_cache(maxsize=512)
def _beaten(margin: int) -> tuple[int, ...]:
    """The defender's die, in each of the rolls that the attacker wins."""
    return tuple(theirs for own in _FACES for theirs in _FACES if beats(Score(own, (("", margin),)), Score(theirs)))
