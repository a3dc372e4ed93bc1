"""Assesses the fight from one fighter's point of view: who matters, and how much a blow on each would achieve.

A choice's score, called `worth`, is the fraction of the enemies' strength that it destroys, or of its own side's that
it saves.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rules.actions.action_type import ActionType, Attempt
from rules.board.ground import is_a_hazard
from rules.board.movement import can_get_at, where_is
from rules.errors import Refusal
from rules.flow.declaring import look_up
from rules.model.grid import HAZARD_DAMAGE
from rules.model.sheet import Square, Weapon
from rules.model.state import Action, Declaration, Encounter, Fighter
from rules.policy.builds import (
    HARMLESS,
    Build,
    Force,
    Rates,
    blow,
    build_of,
    in_a_round,
    rates,
    share_lost,
    share_of_harm,
    threat,
)
from rules.tactics import objectives
from rules.tactics.estimates import absorbed, harm_chances, least_harm, margin

MOST_ENEMIES, MOST_ALLIES = 8, 5
"""In a larger fight, only this many of the nearest enemies and allies are considered."""
VITAL, PREY = 3, 1
"""The extra weight of an ally that must not fall, and of an enemy that must, where 1 is a whole side."""
PLUS_ONE = 0.3
"""Roughly how much +1 on a roll raises a blow's score, as a fraction of that score."""


class Choice(NamedTuple):
    """A candidate action. `worth` is its score, before subtracting the value of the actions that it spends."""

    worth: float
    action_type: ActionType
    weapon: Weapon | None = None
    target: int | None = None
    square: Square | None = None
    then: Literal["hold", "let-go"] = "hold"
    risk: float = 0
    """The score of the harm that the action invites. On its own turn a fighter acts anyway: waiting is no safer."""
    second: bool = False

    @property
    def action(self) -> Action:
        name = self.weapon.name if self.weapon and self.action_type.among else None
        return Action(self.action_type.word, self.target, name, square=self.square, then=self.then)


class Outlook:
    """Fighter `me`'s view of encounter `e`, cached for one decision. `targets` are the enemies that it may attack."""

    def __init__(self, e: Encounter, me: Fighter, targets: list[Fighter] | None = None) -> None:
        self.e, self.me = e, me
        others = [other for other in e.fighters.values() if other.in_fight and other.id != me.id]
        if len(others) > MOST_ALLIES:
            others.sort(key=self._remoteness)
        self._vital = {other.id for other in objectives.vital_to(e, me.side)}
        self._prey = {other.id for other in objectives.prey_of(e, me.side)}
        enemies = [other for other in others if other.side != me.side and other.id not in self._vital]
        if e.grid and len(enemies) > MOST_ENEMIES and not any(can_get_at(e, me, x) for x in enemies[:MOST_ENEMIES]):
            enemies.sort(key=lambda enemy: not can_get_at(e, me, enemy))
        self.enemies = enemies[:MOST_ENEMIES] + [x for x in enemies[MOST_ENEMIES:] if x.id in self._prey][:1]
        self.allies = [other for other in others if other.side == me.side][:MOST_ALLIES]
        chosen = sorted((x for x in targets or () if x.id not in self._vital), key=self._remoteness)
        self.targets = self.enemies if targets is None else chosen[:MOST_ENEMIES]
        self._weights: dict[int, float] = {}
        self._harm_ahead: dict[int, dict[int, float]] = {}

    def _remoteness(self, other: Fighter) -> tuple[bool, float]:
        """Sort key: a partner in a hold first, then the nearest, or with no map those with least health left."""
        apart = not (self.me.hold and self.me.hold.partner == other.id)
        if self.e.grid:
            return apart, math.dist(where_is(self.me), where_is(other))
        return apart, other.sheet.health - other.total_damage

    def threat(self, fighter: Fighter) -> float:
        """Returns the fraction of an opponent's fighting ability that the fighter, if unhurt, removes in one round."""
        opponents = self._sides[fighter.side == self.me.side]
        return threat(build_of(fighter.sheet), opponents) + HARMLESS

    @cached_property
    def _sides(self) -> tuple[tuple[Build, ...], ...]:
        """Up to four sheets, as `Build`s, that represent `me`'s side, and up to four for the enemies."""
        sides = ([self.me, *self.allies], self.enemies or [self.me])
        return tuple(tuple([build_of(fighter.sheet) for fighter in side[:4]]) for side in sides)

    @cached_property
    def _strengths(self) -> list[float]:
        return [
            sum(self.threat(f) * (1 - share_lost(build_of(f.sheet), f.total_damage)) for f in side) or 1
            for side in ([self.me, *self.allies], self.enemies)
        ]

    def weight(self, fighter: Fighter) -> float:
        """Returns how much the fighter matters: its unhurt strength as a fraction of its side's current strength.

        If its fall would decide the fight, it matters much more.
        """
        if fighter.id not in self._weights:
            decisive = VITAL if fighter.id in self._vital else PREY if fighter.id in self._prey else 0
            strength = self.threat(fighter) / self._strengths[fighter.side != self.me.side]
            self._weights[fighter.id] = strength + decisive
        return self._weights[fighter.id]

    def rates(self, attacker: Fighter, target: Fighter) -> Rates:
        """Scores the attacker's best attacks on the target, judging only by sheets and wounds."""
        return rates(build_of(attacker.sheet), build_of(target.sheet), target.total_damage).times(self.weight(target))

    def in_a_round(self, attacker: Fighter, target: Fighter) -> float:
        """Scores one round of the attacker's actions against the target."""
        share = in_a_round(build_of(attacker.sheet), attacker.total_damage, build_of(target.sheet), target.total_damage)
        return share * self.weight(target)

    def per_action(self, attacker: Fighter, target: Fighter) -> float:
        """Scores one of the attacker's actions against the target."""
        actions = attacker.sheet.speed - attacker.penalty + bool(attacker.sheet.second)
        return self.in_a_round(attacker, target) * attacker.sheet.slow / max(1, actions)

    def hazard(self, fighter: Fighter, square: Square) -> float:
        """Scores the harm that the fighter would take by stopping on the square."""
        if not is_a_hazard(self.e, fighter, square):
            return 0
        harm = min(HAZARD_DAMAGE, fighter.sheet.health - fighter.total_damage)
        return share_of_harm(build_of(fighter.sheet), fighter.total_damage, harm) * self.weight(fighter)

    @cached_property
    def danger(self) -> float:
        """The total score of the attacks that `me` can expect in one round, if the enemies spread them evenly."""
        return sum(self.in_a_round(enemy, self.me) for enemy in self.enemies) / (1 + len(self.allies))

    def blow(self, target: Fighter, margin: int, force: Force) -> float:
        """Scores a blow on the target, allowing for the blows that will land before it."""
        build, damage, stunned = build_of(target.sheet), target.total_damage, target.stun > 0
        if self.e.exchange is None and not self.e.formation:
            return blow(build, damage, stunned, margin, force)[0] * self.weight(target)
        weight, more, total = self.weight(target), self._felling_bonus.get(target.id, 0), 0.0
        for harm, chance in self._ahead(target).items():
            share, fells = blow(build, damage + harm, stunned, margin, force)
            total += chance * (share * weight + fells * more)
        return total

    def still_up(self, target: Fighter) -> float:
        """Returns the chance that the target is still conscious after the blows that land before `me`'s."""
        left = target.sheet.health - target.total_damage
        return sum(chance for harm, chance in self._ahead(target).items() if harm < left)

    def is_being_grappled(self, target: Fighter) -> bool:
        """Returns whether someone else is about to grapple the target, who can be in only one hold at a time."""
        return any(x.target.id == target.id and x.action_type.contest == "grapple" for x in self._simultaneous_attacks)

    def _ahead(self, target: Fighter) -> dict[int, float]:
        """Returns {total harm: probability} for what `_simultaneous_attacks` may do to the target."""
        if target.id not in self._harm_ahead:
            left, harms = target.sheet.health - target.total_damage, {0: 1.0}
            for attempt in self._simultaneous_attacks:
                if attempt.target.id == target.id:
                    power = attempt.action_type.strength(attempt.weapon)
                    hits = harm_chances(margin(attempt), power, absorbed(target.sheet), least_harm(attempt.action_type))
                    before, harms = harms, {}
                    for more, p in (*hits, (0, 1 - sum(p for _, p in hits))):
                        for harm, chance in before.items():
                            harms[min(left, harm + more)] = harms.get(min(left, harm + more), 0) + chance * p
            self._harm_ahead[target.id] = harms
        return self._harm_ahead[target.id]

    @cached_property
    def _simultaneous_attacks(self) -> list[Attempt]:
        """The attacks made alongside `me`: those declared in this window, or else allies' next planned ones."""
        if self.e.exchange is None:
            planned = [(self.e[id], actions[0]) for id, actions in self.e.formation.items() if actions]
            return [found for who, action in planned if (found := _attack(self.e, who, action))]
        step = "cover" if self.e.phase == "cover" else "interfere"
        return [attempt for declaration, attempt in self._declared if declaration.step == step]

    @cached_property
    def _declared(self) -> list[tuple[Declaration, Attempt]]:
        declared = self.e.exchange.declared if self.e.exchange else ()
        aimed = ((d, d.action.but(target=id)) for d in declared for id in d.action.targets)
        return [(d, found) for d, action in aimed if (found := _attack(self.e, self.e[d.actor], action))]

    def declared_on_me(self) -> Iterator[tuple[Declaration, Attempt]]:
        """Yields the attacks on `me` in the open exchange."""
        return (pair for pair in self._declared if pair[1].target.id == self.me.id)

    def declared_on_the_vital(self) -> Iterator[Attempt]:
        """Yields the attacks that can be interfered with, on allies whom the side cannot afford to lose."""
        attempts = (attempt for declaration, attempt in self._declared if declaration.step == "act")
        return (x for x in attempts if x.target.id in self._vital and x.target.id != self.me.id)

    def worth_of(self, attempt: Attempt, bonus: int = 0) -> float:
        """Scores another fighter's attack, from that fighter's point of view, with `bonus` added to its roll."""
        target, force = attempt.target, Force.of(attempt.action_type, attempt.weapon)
        # A technique that deals no harm, such as a trip, is valued as if it dealt the weapon's full power.
        force = force._replace(power=force.power or attempt.weapon.power)
        share, _ = blow(build_of(target.sheet), target.total_damage, target.stun > 0, margin(attempt) + bonus, force)
        return share * self.weight(target)

    @cached_property
    def _felling_bonus(self) -> dict[int, float]:
        """The extra score for knocking out each enemy in this exchange, by id.

        A knockout gains the score of the attack that the enemy declared, and loses that of allies' attacks on the
        enemy.
        """
        worths: dict[int, float] = defaultdict(float)
        for declaration, attempt in () if self.e.in_order else self._declared:
            if attempt.target.side == self.me.side or attempt.target.id in self._vital:
                worths[attempt.actor.id] += self.worth_of(attempt)
            elif declaration.step == "act" and attempt.actor.side == self.me.side:
                worths[attempt.target.id] -= self.worth_of(attempt)
        return worths


def _attack(e: Encounter, fighter: Fighter, action: Action) -> Attempt | None:
    """Looks up the action. Returns None unless it is an attack whose weapon and target are still there."""
    if action.target is None or not fighter.in_fight:
        return None
    try:
        attempt = look_up(e, fighter, action)
        attempt.target.require_present()
    except Refusal:
        return None
    return attempt if attempt.action_type.contest else None
