"""Which fighters an action may target, and how a manoeuvre with several targets picks and reaches them."""

import math

from rules.actions.action_type import Attempt, within_reach
from rules.board.ground import is_a_hazard
from rules.board.movement import reachable, where_is
from rules.model.grid import Allowance, Route
from rules.model.sheet import Square
from rules.model.state import Encounter, Fighter
from rules.refusals import refuse


def legal_targets(e: Encounter, fighter: Fighter) -> list[Fighter]:
    """Returns the fighters that an action may target in the current phase, ignoring reach."""
    if e.phase == "interference":
        ids = [other for other in (e.turn, *e.formation) if other is not None and other != fighter.id]
    elif e.phase == "cover" and e.exchange:
        ids = [d.actor for d in e.exchange.declared if d.step == "interfere"]
    else:
        ids = [other for other in e.order if other != fighter.id]
    return [other for other in map(e.fighters.__getitem__, ids) if other.out != "fled"]


def reaches(attempt: Attempt, other: Fighter, square: Square | None) -> bool:
    """Returns whether the attempt would reach `other` from the square. Always True with no map."""
    grid = attempt.e.grid
    if grid is None or square is None or other.id == attempt.actor.id:
        return True
    return within_reach(attempt._replace(target=other)).met_from(grid, square)


def further_targets(attempt: Attempt, square: Square | None) -> tuple[int, ...]:
    """Returns a manoeuvre's extra targets: those that the action names, or else the nearest in reach of the square.

    Unless targets are named, it picks only enemies (allies, for a helping manoeuvre), so no ally is hit by accident.
    """
    e, actor, target, _, _, action = attempt
    manoeuvre = attempt.manoeuvre
    if action.others is not None or manoeuvre is None or manoeuvre.targets == 1:
        return action.others or ()
    found = [
        other
        for other in (*[actor] * attempt.helps, *legal_targets(e, actor))
        if other.in_fight and other.id != target.id and (other.side == actor.side) == attempt.helps
        if reaches(attempt, other, square)
    ]
    if e.grid and square:
        found.sort(key=lambda other: math.dist(square, where_is(other)))
    return tuple(other.id for other in found[: manoeuvre.targets - 1])


def route_to_all(attempt: Attempt, metres: Allowance, route: Route | None) -> Route | None:
    """Returns `route` if it ends in reach of every target, or else the shortest that does. Refuses if there is none."""
    e, actor, _, weapon, _, action = attempt
    targets = [attempt.target, *(e[id] for id in action.others or ())]
    end = route.path[-1] if route else actor.square
    missed = next((other for other in targets if not reaches(attempt, other, end)), None)
    if missed is None:
        return route
    routes = () if action.says_where else reachable(e, actor, metres).values()
    for way in sorted(routes, key=lambda way: (bool(way.length) and is_a_hazard(e, actor, way.path[-1]), way.length)):
        if all(reaches(attempt, other, way.path[-1]) for other in targets):
            return way if way.length else None
    raise refuse("not-all-in-reach", manoeuvre=weapon.name, target=missed.name)
