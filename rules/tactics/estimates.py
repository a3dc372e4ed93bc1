"""Quick estimates for choosing among attacks. Harm means damage plus stun. `odds` is exact, but 100 times slower."""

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

HarmChances = tuple[tuple[int, float], ...]
"""Pairs of (harm, probability) for a hit. The probabilities add up to the chance of hitting."""


def expected_harm(attempt: Attempt, most: float = math.inf) -> float:
    """Returns the attack's average damage plus stun, if it is made from where the attacker stands.

    Each hit is capped at `most`. Ignores charges, falls from takedowns, and the stun that water takes away.
    """
    power, armor = attempt.action_type.strength(attempt.weapon), absorbed(attempt.target.sheet)
    more = lasting_harm(manoeuvre, attempt.target) if (manoeuvre := attempt.manoeuvre) else 0
    hits = harm_chances(margin(attempt), power, armor, least_harm(attempt.action_type))
    return sum(min(most, harm + more) * p for harm, p in hits)


def lasting_harm(manoeuvre: Manoeuvre, target: Fighter) -> int:
    """Converts a manoeuvre's knock-down and effect to equivalent damage. An effect already on the target adds 0."""
    fall = manoeuvre.knock_down and not target.on_ground
    if has_effect(target, manoeuvre.effect_name):
        return fall
    each_round = manoeuvre.damage + manoeuvre.stun - manoeuvre.heal - (manoeuvre.attack + manoeuvre.defence) / 2
    return fall + max(0, math.ceil(each_round * rounds_of_use(manoeuvre)))


def rounds_of_use(manoeuvre: Manoeuvre) -> int:
    """Returns how many rounds the manoeuvre's effect is expected to matter."""
    return min(manoeuvre.rounds or _ROUNDS_AHEAD, _ROUNDS_AHEAD)


def least_harm(action_type: ActionType) -> int:
    """Returns the minimum harm of a hit, whatever the armor."""
    return LEAST_STUN if action_type.key == "choke" else 0


def margin(attempt: Attempt) -> int:
    """Returns the attacker's total modifier minus the defender's."""
    e, actor, target, weapon, action_type, action = attempt
    assert action_type.contest is not None
    total = skill(actor.sheet, action_type, weapon) - defence(target.sheet, action_type.contest)
    if action_type.contest == "missile":
        distance = math.dist(where_is(actor), where_is(target)) if e.grid else action.distance or 0
        total += range_penalty(distance, missile_range(attempt))
    return total + situational_margin(e, actor, target, action_type.contest, weapon.reach)


def skill(sheet: Sheet, action_type: ActionType, weapon: Weapon) -> int:
    """Returns the modifier that the attacker gets from its sheet and the action type."""
    return (sheet.grapple if action_type.contest == "grapple" else weapon.combat) + action_type.bonus


def defence(sheet: Sheet, contest: Contest) -> int:
    """Returns the modifier that the defender gets from its sheet."""
    if contest == "melee":
        return sheet.parrying_weapon.combat
    return sheet.grapple if contest == "grapple" else sheet.agility


def situational_margin(e: Encounter, actor: Fighter, target: Fighter, contest: Contest, reach: float) -> int:
    """Returns the attacker's net modifier from aim, posture, holds, defensive actions, water and effects."""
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
    """Returns the power that the sheet's armor absorbs, for each face of the defender's die."""
    if not sheet.armor:
        return (0,) * len(_FACES)
    if "absorbed" not in sheet.memo:
        sheet.memo["absorbed"] = tuple(piece.absorption if (piece := armor_struck(sheet, n)) else 0 for n in _FACES)
    by_face: tuple[int, ...] = sheet.memo["absorbed"]
    return by_face


@lru_cache(maxsize=4096)
def harm_chances(margin: int, power: int, armor: tuple[int, ...], least: int = 0) -> HarmChances:
    """Returns each harm that a blow can do, with its probability. `armor` is the result of `absorbed`."""
    harms = Counter(max(least, power - armor[theirs - 1]) for theirs in dice_beaten(margin))
    return tuple((harm, count / len(_FACES) ** 2) for harm, count in harms.items())


def chance(margin: int) -> float:
    """Returns the probability of winning a roll when the attacker's modifier exceeds the defender's by `margin`."""
    return len(dice_beaten(margin)) / len(_FACES) ** 2


@lru_cache(maxsize=512)
def dice_beaten(margin: int) -> tuple[int, ...]:
    """Goes through all 36 rolls of the two dice, and returns the defender's die from each that the attacker wins."""
    return tuple(theirs for own in _FACES for theirs in _FACES if beats(Score(own, (("", margin),)), Score(theirs)))
