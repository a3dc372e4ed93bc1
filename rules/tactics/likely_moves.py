"""Suggests the few squares, of all those within one move, that a fighter most likely wants to move to."""

import math
from collections.abc import Container, Iterator, Mapping
from typing import Literal, NamedTuple

from rules.actions.missiles import range_penalty
from rules.board.movement import Zone, allowance, choose_route, reach_of, reachable, where_is, without_hazards
from rules.combat.modifiers import in_water
from rules.model.grid import SLACK, Route
from rules.model.sheet import Square
from rules.model.state import Action, Encounter, Fighter

Purpose = Literal["out-of-reach", "away-from", "at-length", "toward", "beside"]
_ENEMIES, _ALLIES = 4, 3
"""How many of the nearest enemies and allies are considered."""


class Spot(NamedTuple):
    """A suggested square and the reason for it. `other` is the fighter that the reason refers to, if any."""

    square: Square
    purpose: Purpose
    other: Fighter | None = None


def sensible_squares(e: Encounter, fighter: Fighter, unknown: Container[int] = ()) -> list[Spot]:
    """Suggests squares away from enemies, toward them, and beside allies.

    It does not use the reach of the fighters in `unknown`, which is secret.
    """
    here, within = where_is(fighter), reachable(e, fighter, allowance(e, fighter))
    others = [other for other in e if other.in_fight and other.id != fighter.id]
    others.sort(key=lambda other: math.dist(here, where_is(other)))
    enemies = [other for other in others if other.side != fighter.side]
    allies = [other for other in others if other.side == fighter.side]
    spots = [
        *(_backing_off(e, fighter, enemies, within, unknown) if enemies else ()),
        *_approaching(e, fighter, enemies[:_ENEMIES] + allies[:_ALLIES]),
    ]
    return [spot for spot in spots if spot.square != here]


def _backing_off(
    e: Encounter, fighter: Fighter, enemies: list[Fighter], within: Mapping[Square, Route], unknown: Container[int]
) -> Iterator[Spot]:
    """Yields up to two retreats: as far from the enemies as possible, and as far as still reaches the nearest one."""
    grid, nearest = e.grid, enemies[0]
    assert grid is not None
    threats = [where_is(enemy) for enemy in enemies[: 2 * _ENEMIES]]
    safe = list(without_hazards(e, fighter, within))
    dry = [x for x in safe if fighter.sheet.swim_skill or not in_water(e, fighter.but(square=x))] or safe
    furthest_first = sorted(dry, key=lambda x: (-min(math.dist(x, threat) for threat in threats), within[x].length))
    weapon = fighter.sheet.at_hand[0]
    in_range = Zone("", where_is(nearest), reach_of(weapon))
    known = [enemy for enemy in enemies if enemy.id not in unknown]

    def is_reached(square: Square) -> bool:
        return any(math.dist(square, where_is(enemy)) <= enemy.sheet.longest_reach + 1 + SLACK for enemy in known)

    def spoils_the_shot(square: Square) -> tuple[bool, int]:
        return is_reached(square), -range_penalty(math.dist(square, threats[0]), weapon.range)

    in_reach = [square for square in furthest_first if in_range.met_from(grid, square)]
    back, at_length = furthest_first[0], next(iter(in_reach), None)
    if in_reach and weapon.kind != "melee":
        # A shooter keeps the enemy in sight, and once out of reach retreats only while the range penalty is no worse.
        back = at_length = min(in_reach, key=spoils_the_shot)
    is_safe = len(known) == len(enemies) and not is_reached(back)
    if math.dist(back, threats[0]) > math.dist(where_is(fighter), threats[0]):
        yield Spot(back, "out-of-reach") if is_safe else Spot(back, "away-from", nearest)
    if at_length and at_length != back:
        yield Spot(at_length, "at-length", nearest)


def _approaching(e: Encounter, fighter: Fighter, others: list[Fighter]) -> Iterator[Spot]:
    assert e.grid is not None
    for other in others:
        if route := choose_route(e, fighter, Action("move", toward=other.id), allowance(e, fighter), None):
            beside = other.side == fighter.side and e.grid.side_by_side(route.path[-1], where_is(other))
            yield Spot(route.path[-1], "beside" if beside else "toward", other)
