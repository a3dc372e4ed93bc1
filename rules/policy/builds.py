"""Estimates what one sheet can do to another, ignoring position.

Harm is scored as a *share*: the fraction of the target's fighting ability that it takes away, from 0 to 1. A
*threshold* is a total of damage at which a fighter loses an action, so harm that reaches one is worth most.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from rules.actions.action_type import ActionType
from rules.flow.options import attack_types
from rules.model.sheet import Sheet, Weapon
from rules.model.state import Fighter
from rules.tactics.estimates import absorbed, defence, harm_chances, least_harm, skill

THRESHOLD_WEIGHT = 0.3
"""How much of a blow's score comes from actions that the target loses now. The rest is for nearing the next loss."""
HARMLESS = 0.02
"""The least danger that any enemy is rated at, since even one that can hurt nobody has to be beaten."""
_BEING_CONSCIOUS = 0.3
"""How many actions' worth of fighting ability a fighter has just by being conscious."""
_SECOND_COUNTER = 0.8
_STUN_FACTOR = 0.92
_USES_IN_A_FIGHT = 3
_STUNS = {"sharp": 0, "blunt": 1, "padded": 2}
_LEAST_STRENGTH = 1e-4


class Force(NamedTuple):
    """How hard a blow hits. `least` is its minimum harm, whatever the armor."""

    power: int
    stuns: int = 0
    """How much of the harm is stun: 0 for none, 1 for half, 2 for all."""
    least: int = 0

    @classmethod
    def of(cls, action_type: ActionType, weapon: Weapon) -> "Force":
        sharpness = "padded" if action_type.key == "choke" else weapon.sharpness
        return cls(action_type.strength(weapon), _STUNS[sharpness], least_harm(action_type))


class AttackOption(NamedTuple):
    """One attack that a sheet can make: an action type and a weapon, with its roll modifier (`skill`) and its power."""

    action_type: ActionType
    weapon: Weapon
    skill: int
    force: Force
    second: bool
    frequency: float = 1
    """For a manoeuvre, a factor of up to 1 that discounts it for limited uses or a full-turn cost."""


@dataclass(frozen=True, eq=False)
class Build:
    """A sheet with its attacks and damage thresholds precomputed.

    Equal sheets share one `Build`, which makes it a cheap cache key. It belongs to no fighter, so its weapons have no
    ids. To use one of those weapons, put its name in an `Action`.
    """

    sheet: Sheet
    attack_options: tuple[AttackOption, ...]
    thresholds: tuple[tuple[int, float], ...]
    """Pairs of (total damage, fraction of fighting ability lost), one for each point at which wounds weaken it."""


class Rates(NamedTuple):
    """The scores of a fighter's best quick attack, best powerful attack, and best attack with its second weapon."""

    quick: float = 0
    powerful: float = 0
    second: float = 0

    def times(self, factor: float) -> "Rates":
        return Rates(self.quick * factor, self.powerful * factor, self.second * factor)

    def of_counters(self, speed: int, actions: int, second: bool, powerful: bool = True) -> float:
        """Returns the best total score from spending `actions`, plus the second weapon's extra action if `second`."""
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
    return Build(shared, _attack_options(shared), _thresholds(shared))


def _attack_options(sheet: Sheet) -> tuple[AttackOption, ...]:
    """Returns the attacks to consider. Skips throwing a melee weapon, and melee weapons that another outclasses."""

    def is_outdone(weapon: Weapon) -> bool:
        mine = (weapon.combat, weapon.power, weapon.reach, -_STUNS[weapon.sharpness])
        for other in sheet.at_hand:
            theirs = (other.combat, other.power, other.reach, -_STUNS[other.sharpness])
            rival = other.kind == weapon.kind == "melee" and not (sheet.is_second(other) or sheet.is_second(weapon))
            if rival and theirs != mine and all(a >= b for a, b in zip(theirs, mine, strict=True)):
                return True
        return False

    return tuple(
        AttackOption(
            action_type,
            weapon,
            skill(sheet, action_type, weapon),
            Force.of(action_type, weapon),
            action_type.uses_weapon and sheet.is_second(weapon),
            _frequency(sheet, weapon) if action_type.family == "manoeuvre" else 1,
        )
        for action_type, weapon in attack_types(Fighter(0, "", "", sheet, 0))
        if action_type.power != "none" and action_type.key != "heave" and (weapon.kind != "gun" or weapon.shots)
        if not (action_type.family == "attack" and is_outdone(weapon))
    )


def _frequency(sheet: Sheet, weapon: Weapon) -> float:
    manoeuvre = sheet.manoeuvre(weapon.name)
    assert manoeuvre is not None
    lasts = min(1, manoeuvre.uses / _USES_IN_A_FIGHT) if manoeuvre.uses else 1
    return lasts * (min(1, 2 / sheet.speed) if manoeuvre.cost == "full-turn" else 1)


def _thresholds(sheet: Sheet) -> tuple[tuple[int, float], ...]:
    whole = sheet.speed + _BEING_CONSCIOUS + _SECOND_COUNTER * bool(sheet.second)
    lost = {n * sheet.health_per_speed: float(n) for n in range(1, sheet.speed + 1)}
    if sheet.speed == 1 and not sheet.second:
        # At half health or worse, a fighter of speed 1 can no longer take powerful actions.
        lost[(sheet.health + 1) // 2] = 0.5
    return (*sorted((at, n / whole) for at, n in lost.items() if at < sheet.health), (sheet.health, 1.0))


@lru_cache(maxsize=1024)
def share_lost(build: Build, damage: int) -> float:
    """Returns the fraction of its fighting ability that a fighter has lost at this total damage."""
    return max((share for at, share in build.thresholds if at <= damage), default=0)


@lru_cache(maxsize=4096)
def share_of_harm(build: Build, damage: int, harm: int) -> float:
    """Returns the fraction of fighting ability that `harm` removes. Harm short of a threshold gets partial credit."""
    end, before = damage + harm, share_lost(build, damage)
    reached, lost = damage, before
    while ahead := [(at, share) for at, share in build.thresholds if at > reached]:
        at, share = max(ahead, key=lambda pair: (pair[1] - lost) / (pair[0] - reached))
        if at >= end:
            lost += (share - lost) * (end - reached) / (at - reached)
            break
        reached, lost = at, share
    return THRESHOLD_WEIGHT * share_lost(build, end) + (1 - THRESHOLD_WEIGHT) * lost - before


@lru_cache(maxsize=8192)
def blow(target: Build, damage: int, stunned: bool, margin: int, force: Force) -> tuple[float, float]:
    """Returns the average fraction of the target's fighting ability that a blow removes, and the chance of a knockout.

    Since stun wears off, the fraction is the mean of two figures: right after the blow, and with one point less stun.
    """
    share = fells = 0.0
    if (left := target.sheet.health - damage) > 0:
        for harm, chance in harm_chances(margin, force.power, absorbed(target.sheet), force.least):
            lasting = harm - 1 if harm and force.stuns and not stunned else harm
            now = share_of_harm(target, damage, min(harm, left))
            later = share_of_harm(target, damage - stunned, min(lasting, left + stunned))
            share += chance * (now + later) / 2
            fells += chance * (harm >= left)
    return share * _STUN_FACTOR**force.stuns, fells


def attack_fraction(attack: AttackOption) -> float:
    """Returns the fraction of actions spent attacking if the attack is repeated: 0.5 for a bow, drawn each time."""
    weapon = attack.weapon
    if attack.action_type.key == "fire":
        return min(1, max(0.5 + weapon.loaded / 8, weapon.shots / (weapon.shots + 2)))
    if attack.action_type.key == "loose" or (attack.action_type.parts_with_weapon and not weapon.natural):
        return 0.5
    return attack.frequency


@lru_cache(maxsize=2048)
def rates(attacker: Build, target: Build, damage: int) -> Rates:
    """Scores the attacker's best attack of each kind, as the average fraction of fighting ability that it removes."""
    quick = powerful = second = 0.0
    for attack in attacker.attack_options:
        assert attack.action_type.contest is not None
        margin = attack.skill - defence(target.sheet, attack.action_type.contest)
        share = blow(target, damage, False, margin, attack.force)[0] * attack_fraction(attack)
        if attack.action_type.cost == "quick":
            quick, second = max(quick, share), max(second, share * attack.second)
        elif not (attack.second and attacker.sheet.speed == 1):
            powerful = max(powerful, share)
    return Rates(quick, powerful, second)


@lru_cache(maxsize=4096)
def in_a_round(attacker: Build, own_damage: int, target: Build, damage: int) -> float:
    """Returns the fraction of the target's fighting ability that the attacker removes in one round."""
    sheet = attacker.sheet
    actions = max(0, sheet.speed - own_damage // sheet.health_per_speed)
    powerful = sheet.speed > 1 or 2 * own_damage < sheet.health
    return rates(attacker, target, damage).of_counters(sheet.speed, actions, True, powerful) / sheet.slow


def harm_in_a_round(attacker: Sheet, target: Sheet) -> float:
    """Returns the average damage plus stun that one round of the unhurt attacker's actions does to the target."""
    best = {"quick": 0.0, "powerful": 0.0, "second": 0.0}
    for attack in build_of(attacker).attack_options:
        assert attack.action_type.contest is not None
        margin, force = attack.skill - defence(target, attack.action_type.contest), attack.force
        harms = harm_chances(margin, force.power, absorbed(target), force.least)
        harm = attack_fraction(attack) * sum(harm * chance for harm, chance in harms)
        is_quick = attack.action_type.cost == "quick"
        for kind in ("quick", *["second"] * attack.second) if is_quick else ("powerful",):
            best[kind] = max(best[kind], harm)
    return Rates(**best).of_counters(attacker.speed, attacker.speed, True) / attacker.slow


@lru_cache(maxsize=1024)
def threat(attacker: Build, opponents: tuple[Build, ...]) -> float:
    """Returns the fraction of an average opponent's fighting ability that the unhurt attacker removes in one round."""
    return sum(in_a_round(attacker, 0, other, 0) for other in opponents) / len(opponents)


def priority(target: Fighter, attacker: Fighter) -> float:
    """Returns how much one point of harm reduces the target's threat to the attacker, ignoring other fighters."""
    build, damage = build_of(target.sheet), target.total_damage
    lost = share_lost(build, damage)
    rate = max(((share - lost) / (at - damage) for at, share in build.thresholds if at > damage), default=0)
    return rate * (threat(build, (build_of(attacker.sheet),)) + HARMLESS)


def advantage(ours: Sequence[Sheet], theirs: Sequence[Sheet]) -> float:
    """Returns how much stronger `ours` are: 1 is an even fight, and 2 means that `theirs` need twice as long to win."""
    return _strength(ours, theirs) / _strength(theirs, ours)


def _strength(side: Sequence[Sheet], against: Sequence[Sheet]) -> float:
    opponents = tuple(dict.fromkeys(map(build_of, against)))
    return len(side) * max(_LEAST_STRENGTH, sum(threat(build_of(sheet), opponents) for sheet in side))
