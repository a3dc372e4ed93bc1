"""Suggests what a player most likely wants a fighter to do next on its own turn.

A suggestion never targets an ally or a fighter who is out of the fight, throws a melee weapon, ends on a hazard, or
sends an archer into melee. An enemy whose fall would decide the fight comes first. A manoeuvre with limited uses is
only ever a suggestion of its own, never the default attack or a repeat.
"""

import math
from collections.abc import Container, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from rules.actions.action_type import ActionType, Attempt
from rules.board.movement import Zone, allowance, can_get_at, can_meet, reachable, too_far, where_is
from rules.combat.counters import price
from rules.flow.declaring import Prepared
from rules.flow.options import allowed, attack_types, attempt_on, is_pointless
from rules.model.sheet import Weapon
from rules.model.state import Action, Encounter, Fighter
from rules.policy.builds import build_of, priority
from rules.tactics import objectives
from rules.tactics.auto_actions import actions_to_get_ready, harm_for_each_action, if_legal, manoeuvres_on, wades_in
from rules.tactics.estimates import expected_harm

MOST_TARGETS = 25
"""Only this many of the nearest enemies are considered."""
_SQUARES_TRIED = 5000
"""Limits the search on a map: the enemies considered, times the squares that the fighter can move to."""
_ENEMIES_TRIED = 3

_Affordable = tuple[ActionType, Weapon, int]
_Blow = tuple[float, int, ActionType, Weapon, Zone | None]
"""An attack's score, its cost in actions, its action type and weapon, and on a map how near it must get."""


class Suggestions(NamedTuple):
    actions: list[Prepared]
    """Up to three actions: the best, and then a manoeuvre, the last attack again, or one at another price."""
    by_target: list[Prepared]
    """The best attack on each enemy that can be attacked, the best first."""


class _Rated(NamedTuple):
    worth: float
    """The expected harm per action, times how much harm to this target reduces its threat."""
    prepared: Prepared


def suggest(e: Encounter, fighter: Fighter, last: Action | None = None, unknown: Container[int] = ()) -> Suggestions:
    """Suggests actions. `last` is the fighter's previous attack. The health of `unknown` fighters is not used."""
    prey = _prey_among(e, fighter)
    enemies = enemies_of(e, fighter, prey.id if prey else last.target if last else None)
    if e.grid:
        del enemies[max(_ENEMIES_TRIED, _SQUARES_TRIED // len(reachable(e, fighter, allowance(e, fighter)))) :]
    ranked = {x.id: _best_first(e, fighter, x, blows) for x, blows in _rate_all(e, fighter, enemies, unknown)}
    best = [rated for attacks in ranked.values() for rated in islice(attacks, 1)]
    best.sort(key=lambda x: (-x.worth, not last or x.prepared.attempt.target.id != last.target))
    if prey:
        best.sort(key=lambda x: not (x.worth and x.prepared.attempt.target.id == prey.id))
    repeated, ready = again(e, fighter, last), list(actions_to_get_ready(e, fighter))

    def as_before(prepared: Prepared) -> Prepared:
        # The last attack may carry a distance that the player gave, so it stands in for the same attack without one.
        return repeated if repeated and _key(repeated) == _key(prepared) else prepared

    by_target = [as_before(x.prepared) for x in best]
    harmful = (prepared for prepared, rated in zip(by_target, best, strict=True) if rated.worth)
    first = next(chain(harmful, ready if by_target else (), filter(None, [repeated]), by_target), None)
    special = _best_manoeuvre(e, fighter, enemies) if fighter.sheet.manoeuvres else []
    if first is None:
        return Suggestions(_distinct(chain(special, _getting_ready(e, fighter, enemies))), [])
    target = first.attempt.target
    is_chasing = prey and target.id != prey.id and objectives.is_in_a_hurry(e, fighter.side)
    chase = list(islice(_getting_ready(e, fighter, [prey]), 1)) if prey and is_chasing else []
    others = (x.prepared for x in ranked.get(target.id, ()) if target.id in unknown or not _is_waste(x.prepared, first))
    once_more = [repeated] if repeated and _is_worth_repeating(repeated) else []
    candidates = chain(chase, [first], special, once_more, ready, islice(_paid_otherwise(first, others), 1), by_target)
    return Suggestions(_distinct(map(as_before, candidates)), by_target)


def _prey_among(e: Encounter, fighter: Fighter) -> Fighter | None:
    """Returns the nearest enemy whose fall would decide the fight."""
    prey = objectives.prey_of(e, fighter.side)
    return min(prey, key=lambda x: math.dist(where_is(fighter), where_is(x)) if e.grid else 0, default=None)


def against(
    e: Encounter, fighter: Fighter, target: Fighter, last: Action | None = None, unknown: Container[int] = ()
) -> Prepared | None:
    """Returns the likeliest action against one enemy: `last` again, the best attack, or getting ready to attack."""
    repeated = again(e, fighter, last) if last and last.target == target.id else None
    if repeated and repeated.attempt.action_type.power != "none" and not _is_harmless(repeated):
        return repeated
    blows = _rate(e, fighter, target, _affordable(fighter), unknown)
    if best := next(_best_first(e, fighter, target, blows), None):
        return best.prepared
    return next(_getting_ready(e, fighter, [target]), None)


def again(e: Encounter, fighter: Fighter, last: Action | None) -> Prepared | None:
    """Returns the `last` attack again if it is legal and still makes sense, or else None."""
    target = e.fighters.get(last.target or 0) if last else None
    if last is None or target is None or not target.in_fight or target.side == fighter.side or last.word == "heave":
        return None
    if last.word == "manoeuvre" and _is_limited(fighter, last.weapon):
        return None
    prepared = if_legal(e, fighter, last)
    if prepared is None or not prepared.attempt.action_type.contest or is_pointless(prepared):
        return None
    if prepared.ends_on_a_hazard:
        return None
    # With no map, the player judged the distance when choosing that attack, so trust it.
    return None if e.grid and wades_in(prepared) else prepared


def _best_manoeuvre(e: Encounter, fighter: Fighter, enemies: list[Fighter]) -> list[Prepared]:
    usable = (prepared for enemy in enemies[:_ENEMIES_TRIED] for prepared in manoeuvres_on(e, fighter, enemy))
    return sorted((x for x in usable if not x.ends_on_a_hazard), key=harm_for_each_action, reverse=True)[:1]


def _is_worth_repeating(prepared: Prepared) -> bool:
    """Returns False for a harmless blow, and for the second weapon's once it is no longer free."""
    return not _is_harmless(prepared) and not (prepared.second_weapon and prepared.price.actions)


def _is_harmless(prepared: Prepared) -> bool:
    """Returns whether the action is a blow that the target's armor always absorbs completely."""
    return prepared.attempt.action_type.power != "none" and not expected_harm(prepared.attempt)


def enemies_of(e: Encounter, fighter: Fighter, first: int | None = None) -> list[Fighter]:
    """Returns the enemies still in the fight: `first`, then the nearest, or with no map the rest in turn order."""

    def remoteness(enemy: Fighter) -> tuple[bool, float]:
        return enemy.id != first, math.dist(where_is(fighter), where_is(enemy)) if e.grid else 0

    enemies = {enemy.id for enemy in objectives.enemies(e, fighter)}
    return sorted((other for other in e if other.id in enemies), key=remoteness)[:MOST_TARGETS]


def _affordable(fighter: Fighter) -> list[_Affordable]:
    """Returns the attacks that the fighter can pay for, each with its cost in actions (at least 1).

    Grappling is included only for a fighter who is unarmed or already in a hold, since a hold exposes it to others.
    """
    grapples = fighter.hold is not None or len(fighter.sheet.at_hand) == 1
    return [
        (action_type, weapon, max(1, due.actions))
        for action_type, weapon in attack_types(fighter)
        if action_type.strength(weapon)
        and action_type.key not in ("heave", "cautious")
        and (grapples or action_type.family != "grapple")
        if not (action_type.family == "manoeuvre" and _is_limited(fighter, weapon.name))
        if (due := price(fighter, action_type.cost, action_type.uses_weapon and fighter.sheet.is_second(weapon)))
    ]


def _is_limited(fighter: Fighter, manoeuvre: str | None) -> bool:
    return any(x.name == manoeuvre and x.uses for x in fighter.sheet.manoeuvres)


def _rate_all(
    e: Encounter, fighter: Fighter, enemies: list[Fighter], unknown: Container[int]
) -> Iterator[tuple[Fighter, list[_Blow]]]:
    """Yields each enemy with the rated attacks on it. With no map, identical enemies are rated only once.

    On a map, `enemies[1:]` are nearest first, so this stops once one of those is out of reach. It does not stop early
    for a fighter in a hold, whose partner is in reach at any distance.
    """
    affordable, alike = _affordable(fighter), dict[object, list[_Blow]]()
    for x in enemies:
        state = x.damage, x.stun, x.on_ground, x.evading, x.cautious, x.outreaching, x.effects, x.id in unknown
        key = x.id if e.grid or x.hold else (build_of(x.sheet), state)
        if key not in alike:
            alike[key] = _rate(e, fighter, x, affordable, unknown)
        yield x, alike[key]
        if e.grid and not alike[key] and x is not enemies[0] and not fighter.hold:
            return


def _rate(
    e: Encounter, fighter: Fighter, target: Fighter, affordable: list[_Affordable], unknown: Container[int]
) -> list[_Blow]:
    """Returns the attacks that may reach the target, the best first."""
    # Treat a target with unknown numbers as an unhurt copy of the fighter.
    seen = target.but(sheet=fighter.sheet, damage=0, stun=0) if target.id in unknown else target
    defended = next((x for x in objectives.vital_to(e, fighter.side) if x.id not in unknown), fighter)
    left, each = seen.sheet.health - seen.total_damage, priority(seen, defended)
    some_action, rated = Action("", target.id), []
    for action_type, weapon, actions in affordable:
        attempt = Attempt(e, fighter, target, weapon, action_type, some_action)
        zone = action_type.zone(attempt) if e.grid and action_type.zone else None
        if not (zone and too_far(fighter, zone)):
            rated.append((round(expected_harm(attempt, left) * each / actions, 9), actions, action_type, weapon, zone))
    # Ties go to the cheaper attack, which leaves more choices, and then to one that also gives a defence bonus.
    return sorted(rated, key=lambda blow: (-blow[0], blow[1], not blow[2].on_declare))


def _best_first(e: Encounter, fighter: Fighter, target: Fighter, blows: list[_Blow]) -> Iterator[_Rated]:
    """Yields the legal attacks among `blows`, checking each one lazily."""
    falls_short = 0.0
    for worth, _, action_type, weapon, zone in blows:
        if zone and (zone.metres <= falls_short or not can_meet(e, fighter, zone)):
            falls_short = max(falls_short, zone.metres)
            continue
        prepared = allowed(attempt_on(e, fighter, target, action_type, weapon))
        if prepared and not (wades_in(prepared) or is_pointless(prepared) or prepared.ends_on_a_hazard):
            yield _Rated(worth, prepared)


def _is_waste(attack: Prepared, first: Prepared) -> bool:
    """Returns whether the attack costs more than `first` and does no more, as when either would drop the target."""
    left = first.attempt.target.sheet.health - first.attempt.target.total_damage
    is_dearer = attack.price.actions > first.price.actions and first.attempt.action_type.contest is not None
    return is_dearer and expected_harm(attack.attempt, left) <= expected_harm(first.attempt, left)


def _paid_otherwise(first: Prepared, attacks: Iterable[Prepared]) -> Iterator[Prepared]:
    """Yields the attacks whose price differs from that of `first`. Those paid by the second weapon's action lead."""
    weapons = (first.attempt.weapon, first.attempt.actor.sheet.at_hand[0])
    spare = first.attempt.actor.second_weapon == "unused" and not first.price.second_counter
    later = []
    for attack in attacks:
        is_dearer_shot = attack.attempt.action_type.contest == "missile" and attack.price.actions > 1
        if is_dearer_shot and attack.attempt.weapon is first.attempt.weapon:
            # Skip the same shot at the cost of one more action.
            continue
        if attack.price.second_counter and spare:
            yield attack
        elif attack.price != first.price and attack.attempt.weapon in weapons:
            if spare:
                later.append(attack)
            else:
                yield attack
    yield from later


def _getting_ready(e: Encounter, fighter: Fighter, enemies: list[Fighter]) -> Iterator[Prepared]:
    """Yields what to do when no attack is possible: move closer, or get ready (stand, arm, draw or load).

    Getting ready comes first if the fighter is on the ground, or has an enemy in range of its missile weapon.
    """
    if not enemies:
        return
    main = fighter.sheet.main
    in_range = main is not None and main.kind != "melee" and any(_in_range(e, fighter, x, main) for x in enemies)
    if in_range or fighter.on_ground:
        yield from actions_to_get_ready(e, fighter)
    if e.grid and not in_range:
        worth_the_walk = islice((enemy for enemy in enemies if can_get_at(e, fighter, enemy)), _ENEMIES_TRIED)
        moves = (if_legal(e, fighter, Action("move", toward=enemy.id)) for enemy in worth_the_walk)
        yield from islice((move for move in moves if move and not move.ends_on_a_hazard), 1)
    yield from actions_to_get_ready(e, fighter)


def _in_range(e: Encounter, fighter: Fighter, enemy: Fighter, weapon: Weapon) -> bool:
    if e.grid is None:
        return True
    here, there = where_is(fighter), where_is(enemy)
    return math.dist(here, there) <= weapon.range and e.grid.in_sight(here, there)


def _key(prepared: Prepared) -> tuple[str, str, int]:
    attempt = prepared.attempt
    return attempt.action_type.key, attempt.weapon.name, attempt.target.id


def _distinct(candidates: Iterable[Prepared]) -> list[Prepared]:
    found: dict[object, Prepared] = {}
    for prepared in candidates:
        found.setdefault(_key(prepared), prepared)
        if len(found) == 3:
            break
    return list(found.values())
