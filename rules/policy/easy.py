"""The `easy` level of autoplay, which is also the baseline for measuring prices and the `hard` level.

On its turn a fighter stands up if it is down, then attacks until it has no actions left. On a map it targets the
nearest enemy that it can reach; with no map it picks one at random for the turn. It uses the attack or grappling
action that promises most per action, or a manoeuvre if that is expected to do more harm per action. With no legal
attack, it readies a weapon or moves closer. A fighter that is attacked or covering strikes back. Nobody evades, aims
or retreats.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from rules.actions.action_type import ActionType
from rules.board.ground import is_a_hazard
from rules.board.movement import NEARBY, Zone, allowance, can_get_at, can_meet, reach_of, reachable, where_is
from rules.board.terrain import passable
from rules.flow.declaring import Prepared
from rules.flow.options import allowed, attack_types, attempt_on
from rules.model.grid import walking_distances
from rules.model.sheet import Weapon
from rules.model.state import Action, Encounter, Fighter
from rules.tactics import objectives
from rules.tactics.auto_actions import harm_for_each_action, if_legal, is_called_on, manoeuvres_on, press_attack, strike
from rules.tactics.estimates import skill

_LEFT_OUT = ("heave", "manoeuvre")
_DIRECT = 1.1
"""A route counts as direct if it is at most this many times as long as the straight line."""
Pick = Callable[[Sequence[Fighter]], Fighter]
"""A function that picks one of the enemies at random."""


def target_for(e: Encounter, fighter: Fighter, pick: Pick) -> Fighter | None:
    """Returns the enemy to attack, or None if no enemy is left in the fight."""
    enemies = objectives.enemies(e, fighter)
    if not enemies:
        return None
    return _nearest(e, fighter, enemies) if e.grid else pick(enemies)


def _nearest(e: Encounter, fighter: Fighter, enemies: list[Fighter]) -> Fighter:
    """Returns the nearest enemy if one move brings it in reach, or else the reachable enemy with the shortest walk."""
    assert e.grid is not None
    here = where_is(fighter)
    first, *others = enemies = sorted(enemies, key=lambda enemy: math.dist(here, where_is(enemy)))
    if not others or can_meet(e, fighter, Zone("", where_is(first), reach_of(fighter.sheet.at_hand[0]))):
        return first
    terrain, there = passable(allowance(e, fighter)), where_is(first)
    blocked = {other.square for other in e if other.square and not other.in_fight}
    # Moving toward that enemy needs the same cached distances, so the usual case costs no extra search.
    is_direct = walking_distances(e.grid, there, terrain).get(here, math.inf) <= _DIRECT * math.dist(here, there)
    if is_direct and can_get_at(e, fighter, first, blocked):
        return first
    walk = walking_distances(e.grid, here, terrain)
    enemies.sort(key=lambda enemy: walk.get(where_is(enemy), math.inf))
    return next((enemy for enemy in enemies if can_get_at(e, fighter, enemy, blocked)), first)


def act(e: Encounter, fighter: Fighter, target: Fighter) -> Prepared | None:
    """Returns the next action of the fighter's turn, or None to end the turn."""
    chosen = press_attack(e, fighter, target, _ways_to_attack(e, fighter, target))
    if e.grid and is_a_hazard(e, fighter, fighter.square) and not (chosen and chosen.route):
        chosen = off_the_hazard(e, fighter, chosen) or chosen
    if not fighter.sheet.manoeuvres or (chosen and chosen.attempt.action_type.key == "stand"):
        return chosen
    return max((chosen, *manoeuvres_on(e, fighter, target)), key=lambda x: harm_for_each_action(x) if x else 0)


def off_the_hazard(e: Encounter, fighter: Fighter, chosen: Prepared | None) -> Prepared | None:
    """Returns the action as taken from the nearest safe square that allows it, or else just a move to the nearest."""
    within = reachable(e, fighter, allowance(e, fighter).at_most(NEARBY))
    safe = [square for square in within if not is_a_hazard(e, fighter, square)]
    actions = (*([chosen.attempt.action] if chosen else ()), Action("move"))
    return next(filter(None, (if_legal(e, fighter, x.but(square=square)) for x in actions for square in safe)), None)


def answer(e: Encounter, fighter: Fighter) -> Prepared | None:
    """Returns the fighter's answer to the open window, or None to pass."""
    return strike(e, fighter) if is_called_on(e, fighter) else None


def _ways_to_attack(e: Encounter, fighter: Fighter, target: Fighter) -> Iterator[Prepared | None]:
    """Yields, in order of preference: loading an empty gun, each attack from best to worst, and drawing a bow."""
    main = fighter.sheet.main
    if main and main.kind == "gun" and not main.loaded:
        yield if_legal(e, fighter, Action("load"))
    for action_type, weapon in _most_promising_first(fighter):
        attack = allowed(attempt_on(e, fighter, target, action_type, weapon))
        yield None if attack and attack.ends_on_a_hazard else attack
    if main and main.kind == "bow":
        yield if_legal(e, fighter, Action("draw-bow"))


def _most_promising_first(fighter: Fighter) -> list[tuple[ActionType, Weapon]]:
    sheet = fighter.sheet

    def promise(pair: tuple[ActionType, Weapon]) -> tuple[float, int]:
        action_type, weapon = pair
        actions = 2 if action_type.cost == "powerful" and sheet.speed > 1 else 1
        power = action_type.strength(weapon)
        # Ties go to the heavier blow, which loses a smaller part of its power to armor.
        return -power * max(1, skill(sheet, action_type, weapon)) / actions, -power

    if "promising" not in sheet.memo:
        pairs = [pair for pair in attack_types(fighter) if pair[0].strength(pair[1]) and pair[0].key not in _LEFT_OUT]
        sheet.memo["promising"] = sorted(pairs, key=promise)
    ranked: list[tuple[ActionType, Weapon]] = sheet.memo["promising"]
    return ranked
