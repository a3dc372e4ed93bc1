"""What one sheet can do to another, whatever the position.

Harm is measured as a *share*: how much of what a fighter can do it takes away, where 1 is all of it. Wounds take it
away in steps, an action at a time, so harm is worth most where it finishes a step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from rules.actions.action_type import ActionType
from rules.flow.options import attack_rows
from rules.model.sheet import Sheet, Weapon
from rules.model.state import Fighter
from rules.tactics.estimates import absorbed, defence, least_harm, skill, spread

FINISHED_STEPS = 0.3
"""How far a share counts only the steps that are finished, and not the way toward the next."""
HARMLESS = 0.02
"""Added to each threat, since even an enemy that can hurt nobody has to be beaten."""
_LAST_BREATH = 0.3
"""What it counts for, in actions, that a fighter is up at all."""
_SECOND_COUNTER = 0.8
_STUN_LASTS = 0.92
_USES_IN_A_FIGHT = 3
_STUNS = {"sharp": 0, "blunt": 1, "padded": 2}

_LEAST = 1e-4


class Force(NamedTuple):
    """How hard a blow is."""

    power: int
    stuns: int = 0
    """How many halves of its harm are stun."""
    least: int = 0

    @classmethod
    def of(cls, action_type: ActionType, weapon: Weapon) -> "Force":
        sharpness = "padded" if action_type.key == "choke" else weapon.sharpness
        return cls(action_type.strength(weapon), _STUNS[sharpness], least_harm(action_type))


class Way(NamedTuple):
    """One way of doing harm: a style with a weapon, or a technique."""

    action_type: ActionType
    weapon: Weapon
    skill: int
    force: Force
    second: bool
    """It uses the second weapon."""
    often: float = 1
    """For a manoeuvre: how much it counts in the long run, given its uses and its cost."""


@dataclass(frozen=True, eq=False)
class Build:
    """A sheet, made ready for comparing. Equal sheets share one, so it is quick to look up by.

    It belongs to no fighter, so its weapons have no ids. To act with one of them, name it in an `Action`.
    """

    sheet: Sheet
    ways: tuple[Way, ...]
    steps: tuple[tuple[int, float], ...]
    """Each total damage at which it loses something, and the share that is lost by then."""


class Rates(NamedTuple):
    """What the best attack of each cost is worth."""

    quick: float = 0
    powerful: float = 0
    second: float = 0

    def times(self, factor: float) -> "Rates":
        return Rates(self.quick * factor, self.powerful * factor, self.second * factor)

    def of_counters(self, speed: int, actions: int, second: bool, powerful: bool = True) -> float:
        """The most that so many actions buy, with or without the second weapon's counter and powerful actions."""
        quick = actions * self.quick + second * self.second
        if not (actions and powerful):
            return quick
        if speed == 1:
            return max(quick, self.powerful)
        return quick + actions // 2 * max(0, self.powerful - 2 * self.quick)


def build_of(sheet: Sheet) -> Build:
    if "build" not in sheet.memo:
        sheet.memo["build"] = _build(sheet)
    build: Build = sheet.memo["build"]
    return build


@lru_cache(maxsize=512)
def _build(sheet: Sheet) -> Build:
    shared = replace(sheet, weapons=tuple(weapon.but(id="") for weapon in sheet.weapons))
    return Build(shared, _ways(shared), _steps(shared))


def _ways(sheet: Sheet) -> tuple[Way, ...]:
    """Every way that is worth a thought. A melee weapon is never thrown away."""

    def is_outdone(weapon: Weapon) -> bool:
        mine = (weapon.combat, weapon.power, weapon.reach, -_STUNS[weapon.sharpness])
        for other in sheet.at_hand:
            theirs = (other.combat, other.power, other.reach, -_STUNS[other.sharpness])
            rival = other.kind == weapon.kind == "melee" and not (sheet.is_second(other) or sheet.is_second(weapon))
            if rival and theirs != mine and all(a >= b for a, b in zip(theirs, mine, strict=True)):
                return True
        return False

    return tuple(
        Way(
            action_type,
            weapon,
            skill(sheet, action_type, weapon),
            Force.of(action_type, weapon),
            action_type.uses_weapon and sheet.is_second(weapon),
            _often(sheet, weapon) if action_type.family == "manoeuvre" else 1,
        )
        for action_type, weapon in attack_rows(Fighter(0, "", "", sheet, 0))
        if action_type.power != "none" and action_type.key != "heave" and (weapon.kind != "gun" or weapon.shots)
        if not (action_type.family == "attack" and is_outdone(weapon))
    )


def _often(sheet: Sheet, weapon: Weapon) -> float:
    manoeuvre = sheet.manoeuvre(weapon.name)
    assert manoeuvre is not None
    lasts = min(1, manoeuvre.uses / _USES_IN_A_FIGHT) if manoeuvre.uses else 1
    return lasts * (min(1, 2 / sheet.speed) if manoeuvre.cost == "full-turn" else 1)


def _steps(sheet: Sheet) -> tuple[tuple[int, float], ...]:
    whole = sheet.speed + _LAST_BREATH + _SECOND_COUNTER * bool(sheet.second)
    lost = {n * sheet.health_per_speed: float(n) for n in range(1, sheet.speed + 1)}
    if sheet.speed == 1 and not sheet.second:
        # From half its health on, it has no powerful actions.
        lost[(sheet.health + 1) // 2] = 0.5
    return (*sorted((at, n / whole) for at, n in lost.items() if at < sheet.health), (sheet.health, 1.0))


@lru_cache(maxsize=1024)
def share_lost(build: Build, damage: int) -> float:
    """What that total damage has taken away."""
    return max((share for at, share in build.steps if at <= damage), default=0)


@lru_cache(maxsize=4096)
def share_of_harm(build: Build, damage: int, harm: int) -> float:
    """What so much harm takes from a fighter with that total damage, the way toward its next steps included."""
    end, before = damage + harm, share_lost(build, damage)
    reached, lost = damage, before
    while ahead := [(at, share) for at, share in build.steps if at > reached]:
        at, share = max(ahead, key=lambda step: (step[1] - lost) / (step[0] - reached))
        if at >= end:
            lost += (share - lost) * (end - reached) / (at - reached)
            break
        reached, lost = at, share
    return FINISHED_STEPS * share_lost(build, end) + (1 - FINISHED_STEPS) * lost - before


@lru_cache(maxsize=8192)
def blow(target: Build, damage: int, stunned: bool, margin: int, force: Force) -> tuple[float, float]:
    """The share that a blow takes on average, and the chance that it fells the target.

    It counts half as things stand, and half as they will when a point of stun has worn off.
    """
    share = fells = 0.0
    if (left := target.sheet.health - damage) > 0:
        for harm, chance in spread(margin, force.power, absorbed(target.sheet), force.least):
            lasting = harm - 1 if harm and force.stuns and not stunned else harm
            now = share_of_harm(target, damage, min(harm, left))
            later = share_of_harm(target, damage - stunned, min(lasting, left + stunned))
            share += chance * (now + later) / 2
            fells += chance * (harm >= left)
    return share * _STUN_LASTS**force.stuns, fells


def upkeep(way: Way) -> float:
    """The part of a run of such actions that are attacks, the rest being drawing, loading or picking up."""
    weapon = way.weapon
    if way.action_type.key == "fire":
        return min(1, max(0.5 + weapon.loaded / 8, weapon.shots / (weapon.shots + 2)))
    if way.action_type.key == "loose" or (way.action_type.parts_with_weapon and not weapon.natural):
        return 0.5
    return way.often


@lru_cache(maxsize=2048)
def rates(attacker: Build, target: Build, damage: int) -> Rates:
    """The shares that the attacker's best attacks take, in the long run."""
    quick = powerful = second = 0.0
    for way in attacker.ways:
        assert way.action_type.contest is not None
        margin = way.skill - defence(target.sheet, way.action_type.contest)
        share = blow(target, damage, False, margin, way.force)[0] * upkeep(way)
        if way.action_type.cost == "quick":
            quick, second = max(quick, share), max(second, share * way.second)
        elif not (way.second and attacker.sheet.speed == 1):
            powerful = max(powerful, share)
    return Rates(quick, powerful, second)


@lru_cache(maxsize=4096)
def in_a_round(attacker: Build, own_damage: int, target: Build, damage: int) -> float:
    """The share that a round of the attacker's actions takes, given the total damage of each."""
    sheet = attacker.sheet
    actions = max(0, sheet.speed - own_damage // sheet.health_per_speed)
    powerful = sheet.speed > 1 or 2 * own_damage < sheet.health
    return rates(attacker, target, damage).of_counters(sheet.speed, actions, True, powerful) / sheet.slow


@lru_cache(maxsize=1024)
def threat(attacker: Build, opponents: tuple[Build, ...]) -> float:
    """The share that the attacker, unhurt, takes in a round from one of the opponents, on average."""
    return sum(in_a_round(attacker, 0, other, 0) for other in opponents) / len(opponents)


def priority(target: Fighter, attacker: Fighter) -> float:
    """What a point of harm takes from the threat that the target is to the attacker, others aside."""
    build, damage = build_of(target.sheet), target.total_damage
    lost = share_lost(build, damage)
    rate = max(((share - lost) / (at - damage) for at, share in build.steps if at > damage), default=0)
    return rate * (threat(build, (build_of(attacker.sheet),)) + HARMLESS)


def advantage(ours: Sequence[Sheet], theirs: Sequence[Sheet]) -> float:
    """How many times as long they would need to beat us as we to beat them. At 1 it is an even fight."""
    return _strength(ours, theirs) / _strength(theirs, ours)


def _strength(side: Sequence[Sheet], against: Sequence[Sheet]) -> float:
    opponents = tuple(dict.fromkeys(map(build_of, against)))
    return len(side) * max(_LEAST, sum(threat(build_of(sheet), opponents) for sheet in side))
