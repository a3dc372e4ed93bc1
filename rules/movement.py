"""The move before each action."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from rules.bout import Bout
from rules.errors import Illegal, Invalid
from rules.events import Changed
from rules.grid import SLACK, Allowance, Grid, Route, routes, square_name, walking_distances
from rules.sheet import Square
from rules.state import Action, Encounter, Fighter

NO_MOVE = Allowance(0, 0, 0, 0)


class Goal(NamedTuple):
    """Where an action must get within `metres` of, centre to centre and with no wall between."""

    name: str
    square: Square
    metres: float

    def met_from(self, grid: Grid, square: Square) -> bool:
        return math.dist(square, self.square) <= self.metres + SLACK and grid.in_sight(square, self.square)


def allowance(e: Encounter, fighter: Fighter) -> Allowance:
    sheet = fighter.sheet
    full = Allowance(sheet.stride, sheet.swimming, sheet.flying, sheet.reach)
    if fighter.hold:
        lead = sheet.power - e[fighter.hold.partner].sheet.power
        if lead < 0 or (lead == 0 and fighter.hold.position != "dominant"):
            return NO_MOVE
        if lead == 0:
            full = full.times(0.5)
    return full.times(0.5) if fighter.on_ground else full


def where_is(fighter: Fighter) -> Square:
    assert fighter.square is not None, "everyone has a square while there is a map"
    return fighter.square


def reachable(e: Encounter, fighter: Fighter, metres: Allowance, *, one_square: bool = True) -> Mapping[Square, Route]:
    """The squares the fighter could end its move on, its own included."""
    assert e.grid is not None
    others = [other for other in e.fighters.values() if other.id != fighter.id]
    enemies = frozenset(where_is(other) for other in others if other.side != fighter.side and other.awake)
    taken = {other.square for other in others}
    found = routes(e.grid, where_is(fighter), metres, enemies, one_square=one_square)
    return {square: route for square, route in found.items() if square not in taken}


def too_far(fighter: Fighter, goal: Goal) -> bool:
    """A quick no, for sifting many targets; False does not promise a way."""
    sheet = fighter.sheet
    furthest = max(sheet.stride, sheet.swimming, sheet.flying, sheet.reach, math.sqrt(2))
    return math.dist(where_is(fighter), goal.square) > furthest + goal.metres + SLACK


def choose_route(e: Encounter, fighter: Fighter, action: Action, metres: Allowance, goal: Goal | None) -> Route | None:
    """The move that the action asks for, or else the shortest that meets its goal. None is no move."""
    assert e.grid is not None
    if not action.says_where:
        return approach(e, fighter, goal, metres) if goal else None
    within = reachable(e, fighter, metres)
    if action.square is not None:
        end = _check_square(e, e.grid, fighter, action.square, within)
    elif action.toward is not None:
        end = _toward(e.grid, fighter, where_is(e[action.toward]), within)
    elif action.away_from is not None:
        threat = where_is(e[action.away_from])
        end = max(within, key=lambda square: (math.dist(square, threat), -within[square].length))
    else:
        raise Invalid("On a map, name a square such as C4, or toward or away from a fighter.", "map")
    if goal and not goal.met_from(e.grid, end):
        best = _nearest_meeting(e.grid, fighter, goal, within)
        way_out = f"{square_name(best)} would do." if best else "No square within this move would do; move first."
        raise Illegal(f"{goal.name} is out of reach from {square_name(end)}. {way_out}", "map")
    return within[end] if within[end].length else None


def approach(e: Encounter, fighter: Fighter, goal: Goal, metres: Allowance, *, one_square: bool = True) -> Route | None:
    assert e.grid is not None
    if goal.met_from(e.grid, where_is(fighter)):
        return None
    within = reachable(e, fighter, metres, one_square=one_square)
    if best := _nearest_meeting(e.grid, fighter, goal, within):
        return within[best]
    closest = min(within, key=lambda square: math.dist(square, goal.square))
    gap = math.dist(closest, goal.square) - goal.metres
    cause = f"{math.ceil(gap * 10 - SLACK) / 10:g} m short" if gap > SLACK else "with a wall between"
    raise Illegal(
        f"{goal.name} is out of reach: {fighter.name} gets as near as {square_name(closest)}, {cause}. "
        f"Move toward {goal.name} first.",
        "map",
    )


def _nearest_meeting(grid: Grid, fighter: Fighter, goal: Goal, within: Mapping[Square, Route]) -> Square | None:
    start = where_is(fighter)

    def effort(square: Square) -> tuple[float, float]:
        return round(within[square].length, 6), math.dist(start, square) + math.dist(square, goal.square)

    return min((square for square in within if goal.met_from(grid, square)), key=effort, default=None)


def _check_square(e: Encounter, grid: Grid, fighter: Fighter, square: Square, within: Mapping[Square, Route]) -> Square:
    grid.check_on_map(square)
    if square in within:
        return square
    occupant = next((other for other in e if other.square == square), None)
    terrain = grid.terrain(square)
    if terrain == "wall":
        cause = "is a wall"
    elif occupant:
        cause = f"is taken by {occupant.name}"
    elif terrain == "water" and not (fighter.sheet.swimming or fighter.sheet.flying):
        cause = f"is water, and {fighter.name} cannot swim"
    else:
        cause = f"has no path to it within {fighter.name}'s move"
    nearest = min(within, key=lambda near: (math.dist(near, square), within[near].length))
    way_out = f" The nearest square that works is {square_name(nearest)}." if within[nearest].length else ""
    raise Illegal(f"{square_name(square)} {cause}.{way_out}", "map")


def _toward(grid: Grid, fighter: Fighter, goal: Square, within: Mapping[Square, Route]) -> Square:
    """Goes round walls and water rather than up to them."""
    start, sheet = where_is(fighter), fighter.sheet
    if math.dist(start, goal) < 1.5 and grid.in_sight(start, goal):
        return start
    passable = "." + "~" * bool(sheet.swimming or sheet.flying) + "^" * bool(sheet.reach or sheet.flying)
    left = walking_distances(grid, goal, passable)
    return min(
        within,
        key=lambda square: (round(left.get(square, math.inf), 6), math.dist(square, goal), within[square].length),
    )


def charged(route: Route | None, target: Fighter) -> float:
    """Metres moved straight at the target: with no detour, and closing all the way, to within half a square."""
    if route is None:
        return 0
    start, end, goal = route.path[0], route.path[-1], where_is(target)
    short, long = sorted((abs(end[0] - start[0]), abs(end[1] - start[1])))
    metres = math.dist(start, end)
    direct = route.length <= long + short * (math.sqrt(2) - 1) + SLACK
    return metres if direct and math.dist(start, goal) - math.dist(end, goal) >= metres - 0.5 else 0


def travel(bout: Bout, fighter: int, route: Route) -> None:
    """A partner in a hold is dragged along, to the last free square of the way."""
    bout.change(fighter, square=route.path[-1], came_from=route.path[:-1], placed=True)
    if hold := bout.e[fighter].hold:
        partner = bout.e[hold.partner]
        taken = {other.square for other in bout.e if other.id != partner.id}
        behind = next(square for square in reversed(route.path[:-1]) if square not in taken)
        bout.change(partner.id, square=behind, came_from=(where_is(partner),), placed=True)
        bout.emit(Changed("dragged", partner.id, fighter, square_name(behind)))
