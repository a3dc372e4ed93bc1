"""How the fight looks to one fighter: who matters, and what a blow on each is worth.

*Worth* is the one measure of every choice: the part of a side's striking power that is taken away, or saved.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rules.actions.action_type import ActionType, Attempt
from rules.board.movement import can_get_at, where_is
from rules.errors import Refusal
from rules.flow.declaring import look_up
from rules.model.sheet import Square, Weapon
from rules.model.state import Action, Declaration, Encounter, Fighter
from rules.policy.builds import HARMLESS, Build, Force, Rates, blow, build_of, in_a_round, rates, share_lost, threat
from rules.tactics.estimates import absorbed, least_harm, margin, spread

MOST_ENEMIES, MOST_ALLIES = 8, 5
"""In a larger fight, only so many of the nearest are thought about."""
ONE_PIP = 0.3
"""Roughly the part of a blow's worth that +1 on a die adds or takes away."""


class Choice(NamedTuple):
    """Something that the fighter could do, and what it is worth before its cost."""

    worth: float
    action_type: ActionType
    weapon: Weapon | None = None
    target: int | None = None
    square: Square | None = None
    then: Literal["hold", "let-go"] = "hold"
    risk: float = 0
    """What it invites, which only decides between choices: doing nothing is no safer for long."""
    second: bool = False
    """It uses the second weapon."""

    @property
    def action(self) -> Action:
        name = self.weapon.name if self.weapon and self.action_type.among else None
        return Action(self.action_type.word, self.target, name, square=self.square, then=self.then)


class Outlook:
    """The fight from the side of `me`, for one decision. `targets` are the enemies that it may aim at."""

    def __init__(self, e: Encounter, me: Fighter, targets: list[Fighter] | None = None) -> None:
        self.e, self.me = e, me
        awake = [other for other in e.fighters.values() if other.in_fight and other.id != me.id]
        if len(awake) > MOST_ALLIES:
            awake.sort(key=self._remoteness)
        enemies = [other for other in awake if other.side != me.side]
        if e.grid and len(enemies) > MOST_ENEMIES and not any(can_get_at(e, me, x) for x in enemies[:MOST_ENEMIES]):
            enemies.sort(key=lambda enemy: not can_get_at(e, me, enemy))
        self.enemies = enemies[:MOST_ENEMIES]
        self.allies = [other for other in awake if other.side == me.side][:MOST_ALLIES]
        self.targets = self.enemies if targets is None else sorted(targets, key=self._remoteness)[:MOST_ENEMIES]
        self._weights: dict[int, float] = {}
        self._harm_ahead: dict[int, dict[int, float]] = {}

    def _remoteness(self, other: Fighter) -> tuple[bool, float]:
        """With no map everyone is as near, and the most hurt come first."""
        apart = not (self.me.hold and self.me.hold.partner == other.id)
        if self.e.grid:
            return apart, math.dist(where_is(self.me), where_is(other))
        return apart, other.sheet.health - other.total_damage

    def threat(self, fighter: Fighter) -> float:
        """What the fighter, unhurt, does to the other side in a round."""
        opponents = self._sides[fighter.side == self.me.side]
        return threat(build_of(fighter.sheet), opponents) + HARMLESS

    @cached_property
    def _sides(self) -> tuple[tuple[Build, ...], ...]:
        """A few builds that stand for its own side, and for its enemies."""
        sides = ([self.me, *self.allies], self.enemies or [self.me])
        return tuple(tuple([build_of(fighter.sheet) for fighter in side[:4]]) for side in sides)

    @cached_property
    def _strengths(self) -> list[float]:
        return [
            sum(self.threat(f) * (1 - share_lost(build_of(f.sheet), f.total_damage)) for f in side) or 1
            for side in ([self.me, *self.allies], self.enemies)
        ]

    def weight(self, fighter: Fighter) -> float:
        """What all of the fighter's share is worth."""
        if fighter.id not in self._weights:
            self._weights[fighter.id] = self.threat(fighter) / self._strengths[fighter.side != self.me.side]
        return self._weights[fighter.id]

    def rates(self, attacker: Fighter, target: Fighter) -> Rates:
        """What the attacker's best attacks on the target are worth, going by their sheets and wounds."""
        return rates(build_of(attacker.sheet), build_of(target.sheet), target.total_damage).times(self.weight(target))

    def in_a_round(self, attacker: Fighter, target: Fighter) -> float:
        """What a round of the attacker's actions on the target is worth."""
        share = in_a_round(build_of(attacker.sheet), attacker.total_damage, build_of(target.sheet), target.total_damage)
        return share * self.weight(target)

    def per_action(self, attacker: Fighter, target: Fighter) -> float:
        """What one of them is worth."""
        actions = attacker.sheet.speed - attacker.penalty + bool(attacker.sheet.second)
        return self.in_a_round(attacker, target) * attacker.sheet.slow / max(1, actions)

    @cached_property
    def danger(self) -> float:
        """What the blows that come the fighter's way in a round are worth, if the enemies spread them evenly."""
        return sum(self.in_a_round(enemy, self.me) for enemy in self.enemies) / (1 + len(self.allies))

    def blow(self, target: Fighter, margin: int, force: Force) -> float:
        """What a blow is worth, after those that are declared to land before it."""
        build, damage, stunned = build_of(target.sheet), target.total_damage, target.stun > 0
        if self.e.exchange is None and not self.e.formation:
            return blow(build, damage, stunned, margin, force)[0] * self.weight(target)
        weight, more, total = self.weight(target), self._on_falling.get(target.id, 0), 0.0
        for harm, chance in self._ahead(target).items():
            share, fells = blow(build, damage + harm, stunned, margin, force)
            total += chance * (share * weight + fells * more)
        return total

    def still_up(self, target: Fighter) -> float:
        """The chance that the blows ahead of this fighter's leave the target awake."""
        left = target.sheet.health - target.total_damage
        return sum(chance for harm, chance in self._ahead(target).items() if harm < left)

    def is_being_grappled(self, target: Fighter) -> bool:
        """Whether another has declared a technique on the target, whose hold would leave no room for a second."""
        return any(x.target.id == target.id and x.action_type.contest == "grapple" for x in self._alongside)

    def _ahead(self, target: Fighter) -> dict[int, float]:
        """The harm that the target takes from others in this step of the exchange, with the chances."""
        if target.id not in self._harm_ahead:
            left, harms = target.sheet.health - target.total_damage, {0: 1.0}
            for attempt in self._alongside:
                if attempt.target.id == target.id:
                    power = attempt.action_type.strength(attempt.weapon)
                    hits = spread(margin(attempt), power, absorbed(target.sheet), least_harm(attempt.action_type))
                    before, harms = harms, {}
                    for more, p in (*hits, (0, 1 - sum(p for _, p in hits))):
                        for harm, chance in before.items():
                            harms[min(left, harm + more)] = harms.get(min(left, harm + more), 0) + chance * p
            self._harm_ahead[target.id] = harms
        return self._harm_ahead[target.id]

    @cached_property
    def _alongside(self) -> list[Attempt]:
        """The attacks of others in the same step: those declared, or on its own turn the next of each plan."""
        if self.e.exchange is None:
            planned = [(self.e[id], actions[0]) for id, actions in self.e.formation.items() if actions]
            return [found for who, action in planned if who.in_fight and (found := _attack(self.e, who, action))]
        step = "cover" if self.e.phase == "cover" else "interfere"
        return [attempt for declaration, attempt in self._declared if declaration.step == step]

    @cached_property
    def _declared(self) -> list[tuple[Declaration, Attempt]]:
        declared = self.e.exchange.declared if self.e.exchange else ()
        aimed = ((d, d.action.but(target=id)) for d in declared for id in d.action.targets)
        return [(d, found) for d, action in aimed if (found := _attack(self.e, self.e[d.actor], action))]

    def declared_on_me(self) -> Iterator[tuple[Declaration, Attempt]]:
        """The attacks on the fighter in the open exchange."""
        return (pair for pair in self._declared if pair[1].target.id == self.me.id)

    def worth_of(self, attempt: Attempt, bonus: int = 0) -> float:
        """What another's attack is worth to its side, with that much more on its die."""
        target, force = attempt.target, Force.of(attempt.action_type, attempt.weapon)
        # A technique that does no harm is taken to be as bad as one that does.
        force = force._replace(power=force.power or attempt.weapon.power)
        share, _ = blow(build_of(target.sheet), target.total_damage, target.stun > 0, margin(attempt) + bonus, force)
        return share * self.weight(target)

    @cached_property
    def _on_falling(self) -> dict[int, float]:
        """By enemy, what else comes of felling it now: its declared attack is lost, and so are those to come on it."""
        worths: dict[int, float] = defaultdict(float)
        for declaration, attempt in () if self.e.in_order else self._declared:
            if attempt.target.side == self.me.side:
                worths[attempt.actor.id] += self.worth_of(attempt)
            elif declaration.step == "act" and attempt.actor.side == self.me.side:
                worths[attempt.target.id] -= self.worth_of(attempt)
        return worths


def _attack(e: Encounter, fighter: Fighter, action: Action) -> Attempt | None:
    """The action with its names looked up, if it is an attack that still has its weapon and its target."""
    if action.target is None:
        return None
    try:
        attempt = look_up(e, fighter, action)
    except Refusal:
        return None
    return attempt if attempt.action_type.contest else None
