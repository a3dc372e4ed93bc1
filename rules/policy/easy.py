"""Plain play, the yardstick by which prices and good play are measured.

On its turn a fighter stands up if it is down, then attacks until it has nothing left: on a map the nearest enemy
that it can get at, else one picked at random for the turn, with whichever legal attack or technique promises most per
action. If it has none it readies a weapon or closes in. Whoever is attacked or covering strikes back.
A manoeuvre that attacks comes first, if it is expected to do more harm for each action than the attack would.
Nobody evades, aims or retreats.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from rules.actions.action_type import ActionType
from rules.board.movement import Goal, allowance, can_get_at, can_meet, reach_of, where_is
from rules.board.terrain import passable
from rules.flow.declaring import Prepared
from rules.flow.options import allowed, attack_rows, attempt_on
from rules.model.grid import walking_distances
from rules.model.sheet import Weapon
from rules.model.state import Action, Encounter, Fighter
from rules.tactics.auto_actions import harm_for_each_action, if_legal, is_called_on, manoeuvres_on, press_attack, strike
from rules.tactics.estimates import skill

_LEFT_OUT = ("heave", "manoeuvre")
_DIRECT = 1.1
"""A way that is at most so many times as long as the straight line makes no detour."""
Pick = Callable[[Sequence[Fighter]], Fighter]
"""Picks one of the enemies at random."""


def target_for(e: Encounter, fighter: Fighter, pick: Pick) -> Fighter | None:
    """Whom the fighter goes for, or None if no enemy is awake."""
    enemies = [other for other in e.fighters.values() if other.side != fighter.side and other.in_fight]
    if not enemies:
        return None
    return _nearest(e, fighter, enemies) if e.grid else pick(enemies)


def _nearest(e: Encounter, fighter: Fighter, enemies: list[Fighter]) -> Fighter:
    """The nearest enemy if one move brings it within reach, or else the nearest on foot that the fighter can get at."""
    assert e.grid is not None
    here = where_is(fighter)
    first, *others = enemies = sorted(enemies, key=lambda enemy: math.dist(here, where_is(enemy)))
    if not others or can_meet(e, fighter, Goal("", where_is(first), reach_of(fighter.sheet.at_hand[0]))):
        return first
    terrain, there = passable(allowance(e, fighter)), where_is(first)
    fallen = {where_is(other) for other in e if not other.awake}
    # The move toward it needs these figures anyway, so the usual case costs no further search.
    is_direct = walking_distances(e.grid, there, terrain).get(here, math.inf) <= _DIRECT * math.dist(here, there)
    if is_direct and can_get_at(e, fighter, first, fallen):
        return first
    walk = walking_distances(e.grid, here, terrain)
    enemies.sort(key=lambda enemy: walk.get(where_is(enemy), math.inf))
    return next((enemy for enemy in enemies if can_get_at(e, fighter, enemy, fallen)), first)


def act(e: Encounter, fighter: Fighter, target: Fighter) -> Prepared | None:
    """The next action of the fighter's turn, or None to end it."""
    chosen = press_attack(e, fighter, target, _ways_to_attack(e, fighter, target))
    if not fighter.sheet.manoeuvres or (chosen and chosen.attempt.action_type.key == "stand"):
        return chosen
    return max((chosen, *manoeuvres_on(e, fighter, target)), key=lambda x: harm_for_each_action(x) if x else 0)


def answer(e: Encounter, fighter: Fighter) -> Prepared | None:
    """The fighter's answer to the open window, or None to pass."""
    return strike(e, fighter) if is_called_on(e, fighter) else None


def _ways_to_attack(e: Encounter, fighter: Fighter, target: Fighter) -> Iterator[Prepared | None]:
    """Loading an empty gun; each attack, the most promising first; drawing a bow."""
    main = fighter.sheet.main
    if main and main.kind == "gun" and not main.loaded:
        yield if_legal(e, fighter, Action("load"))
    for action_type, weapon in _most_promising_first(fighter):
        yield allowed(attempt_on(e, fighter, target, action_type, weapon))
    if main and main.kind == "bow":
        yield if_legal(e, fighter, Action("draw-bow"))


def _most_promising_first(fighter: Fighter) -> list[tuple[ActionType, Weapon]]:
    sheet = fighter.sheet

    def promise(row: tuple[ActionType, Weapon]) -> tuple[float, int]:
        action_type, weapon = row
        actions = 2 if action_type.cost == "powerful" and sheet.speed > 1 else 1
        # Of equals the heavier blow, which armor takes less off.
        return -action_type.strength(weapon) * max(
            1, skill(sheet, action_type, weapon)
        ) / actions, -action_type.strength(weapon)

    if "promising" not in sheet.memo:
        rows = [row for row in attack_rows(fighter) if row[0].strength(row[1]) and row[0].key not in _LEFT_OUT]
        sheet.memo["promising"] = sorted(rows, key=promise)
    ranked: list[tuple[ActionType, Weapon]] = sheet.memo["promising"]
    return ranked
