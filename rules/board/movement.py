"""The move before each action: how far a fighter may go, which route it takes, and why a move is refused."""

import math
from collections.abc import Collection, Mapping, Set
from typing import NamedTuple

from rules.board.ground import arrive_by, is_a_hazard
from rules.board.moves import Moves, dragged_to, long_moves, short_moves
from rules.board.obstacles import why_unreachable
from rules.board.terrain import Barrier, barrier, comes_within, nearest_in_sight, passable, region
from rules.combat.draft import EncounterDraft
from rules.errors import Refusal
from rules.events import Changed
from rules.model.grid import SLACK, Allowance, Grid, Route, Terrain, square_name, walking_distances
from rules.model.sheet import Sheet, Square, Weapon
from rules.model.state import Action, Encounter, Fighter
from rules.refusals import refuse

NO_MOVE = Allowance(0, 0, 0, 0)
STRUGGLE = 1
"""The metres that a fighter can move in terrain that it normally cannot cross: one square."""
NEARBY = 10
"""Most moves are at most this many metres, so for a faster fighter this radius is searched first."""


class Zone(NamedTuple):
    """Where an action can be taken from: within `metres` of `square`, centre to centre, with no wall between.

    `metres` is infinite for a partner in a hold, who is dragged along and so is always in reach.
    """

    name: str
    square: Square
    metres: float
    heading: str | None = None
    """The name to use in a refusal's advice, "move toward …", if it is not `name`."""

    def met_from(self, grid: Grid, square: Square) -> bool:
        if self.metres == math.inf:
            return True
        return math.dist(square, self.square) <= self.metres + SLACK and grid.in_sight(square, self.square)


def allowance(e: Encounter, fighter: Fighter) -> Allowance:
    """Returns how far the fighter may move before an action, given its terrain, its posture and any hold."""
    sheet = fighter.sheet
    full = Allowance(sheet.stride, sheet.swimming, sheet.flying, sheet.reach)
    if e.grid and fighter.square and not sheet.flying and (sheet.stride or sheet.swimming):
        full = _struggling(full, e.grid.terrain(fighter.square))
    if fighter.hold:
        lead = sheet.power - e[fighter.hold.partner].sheet.power
        if lead < 0 or (lead == 0 and fighter.hold.position != "dominant"):
            return NO_MOVE
        if lead == 0:
            full = full.times(0.5)
    return full.times(0.5) if fighter.on_ground else full


def _struggling(metres: Allowance, terrain: Terrain) -> Allowance:
    """Lets a fighter move one square in terrain that it cannot cross, such as a non-swimmer in water."""
    way = {"water": "swimming", "cliff": "climbing"}.get(terrain, "stride")
    return metres if getattr(metres, way) else metres._replace(**{way: STRUGGLE})


def reach_of(weapon: Weapon) -> float:
    """Returns the greatest distance, centre to centre, at which the weapon can be used."""
    return weapon.reach + 1 if weapon.kind == "melee" else weapon.range


def arms_reach(sheet: Sheet) -> float:
    """Returns the distance from which a weapon can be picked up. It always includes the adjacent squares."""
    return max(sheet.reach + 1, 1.5)


def where_is(fighter: Fighter) -> Square:
    """Returns the fighter's square. On a map everyone has one, but for those who have fled, for whom this refuses."""
    if fighter.square is None:
        raise refuse("has-fled", fighter=fighter.name)
    return fighter.square


def reachable(e: Encounter, fighter: Fighter, metres: Allowance, *, one_square: bool = True) -> Mapping[Square, Route]:
    """Returns the route to each square that the fighter's move can end on, including its current square."""
    return _moves(e, fighter, metres, one_square).routes


def _moves(e: Encounter, fighter: Fighter, metres: Allowance, one_square: bool = True) -> Moves:
    assert e.grid is not None
    others = [other for other in e.fighters.values() if other.id != fighter.id]
    enemies = frozenset([where_is(other) for other in others if other.side != fighter.side and other.in_fight])
    taken = frozenset([other.square for other in others])
    moves_from = long_moves if max(metres) > NEARBY else short_moves
    partner = e[fighter.hold.partner].square if fighter.hold else None
    return moves_from(e.grid, where_is(fighter), metres, enemies, taken, one_square, partner, fighter.on_ground)


def too_far(fighter: Fighter, zone: Zone) -> bool:
    """Cheaply rules out a zone that is beyond one move. False does not mean that a route exists."""
    sheet = fighter.sheet
    furthest = max(sheet.stride, sheet.swimming, sheet.flying, sheet.reach, math.sqrt(2))
    return math.dist(where_is(fighter), zone.square) > furthest + zone.metres + SLACK


def can_meet(e: Encounter, fighter: Fighter, zone: Zone) -> bool:
    """Returns whether one move can reach the zone. Faster than `approach`, which also works out a refusal's advice."""
    grid = e.grid
    assert grid is not None
    if zone.met_from(grid, where_is(fighter)):
        return True
    if too_far(fighter, zone):
        return False
    searches = (_moves(e, fighter, metres) for metres in _nearby_first(allowance(e, fighter)))
    return any(moves.gets_within(zone.metres, zone.square) for moves in searches)


def can_get_at(e: Encounter, fighter: Fighter, target: Fighter, taken: Set[Square] = frozenset()) -> bool:
    """Returns whether, with unlimited moves, the fighter could reach the target with a weapon at hand.

    The fighter cannot attack from the `taken` squares.
    """
    assert e.grid is not None
    sheet = fighter.sheet
    usable = (x for x in sheet.at_hand if x.kind != "gun" or (x.shots if x is sheet.main else x.loaded))
    metres = max(map(reach_of, usable), default=0)
    squares = region(e.grid, where_is(fighter), passable(allowance(e, fighter)))
    return comes_within(e.grid, squares - taken if taken else squares, where_is(target), metres)


def barrier_to(e: Encounter, fighter: Fighter, zone: Zone) -> Barrier | None:
    """Returns the terrain barrier that stops the fighter from ever reaching the zone, or None if there is none."""
    grid, metres = e.grid, allowance(e, fighter)
    assert grid is not None
    if not any(metres):
        return None

    def is_enough(squares: frozenset[Square]) -> bool:
        return zone.square in squares or comes_within(grid, squares, zone.square, zone.metres)

    return barrier(grid, where_is(fighter), metres, is_enough)


def _nearby_first(metres: Allowance) -> tuple[Allowance, ...]:
    return (metres.at_most(NEARBY), metres) if max(metres) > NEARBY else (metres,)


def choose_route(e: Encounter, fighter: Fighter, action: Action, metres: Allowance, zone: Zone | None) -> Route | None:
    """Returns the route that the action asks for, or else the shortest that ends in the zone. None means no move."""
    assert e.grid is not None
    if not action.says_where:
        return approach(e, fighter, zone, metres) if zone else None
    if action.square is not None and max(metres) > NEARBY:
        route = reachable(e, fighter, metres.at_most(NEARBY)).get(action.square)
        if route and (zone is None or zone.met_from(e.grid, action.square)):
            return route if route.length else None
    within = reachable(e, fighter, metres)
    if action.square is not None:
        end = _check_square(e, e.grid, fighter, action.square, within)
    elif heading := _heading(e, action):
        e.grid.check_on_map(heading)
        end = _toward(e, fighter, heading, within)
        may_stay = action.word != "move" and (zone is None or zone.met_from(e.grid, where_is(fighter)))
        if may_stay and is_a_hazard(e, fighter, end):
            return None
    elif action.away_from is not None:
        threat = where_is(e[action.away_from])
        end = max(without_hazards(e, fighter, within), key=lambda x: (math.dist(x, threat), -within[x].length))
    else:
        raise refuse("words-on-a-map")
    if zone and not zone.met_from(e.grid, end):
        if best := _moves(e, fighter, metres).nearest_within(zone.metres, zone.square):
            raise refuse("out-of-reach-from", target=zone.name, square=square_name(end), nearest=square_name(best))
        raise _out_of_reach(e, fighter, zone, within)
    return within[end] if within[end].length else None


def without_hazards(e: Encounter, fighter: Fighter, squares: Collection[Square]) -> Collection[Square]:
    """Returns the squares on which the fighter can stop unhurt, or all of them if there is none."""
    if e.grid is None or not e.grid.has("hazard"):
        return squares
    return [square for square in squares if not is_a_hazard(e, fighter, square)] or squares


def _heading(e: Encounter, action: Action) -> Square | None:
    return action.heading if action.toward is None else where_is(e[action.toward])


def approach(e: Encounter, fighter: Fighter, zone: Zone, metres: Allowance, *, one_square: bool = True) -> Route | None:
    """Returns the shortest route into the zone, or None if the fighter is there. Raises a `Refusal` if none exists."""
    assert e.grid is not None
    if zone.met_from(e.grid, where_is(fighter)):
        return None
    for searched in _nearby_first(metres):
        moves = _moves(e, fighter, searched, one_square)
        if best := moves.nearest_within(zone.metres, zone.square):
            return moves.routes[best]
    raise _out_of_reach(e, fighter, zone, moves.routes)


def _out_of_reach(e: Encounter, fighter: Fighter, zone: Zone, within: Mapping[Square, Route]) -> Refusal:
    """Returns the refusal for a zone beyond one move. It advises moving closer only if more moves would get there."""
    closest = min(within, key=lambda square: math.dist(square, zone.square))
    gap = math.dist(closest, zone.square) - zone.metres
    if fighter.hold and not any(allowance(e, fighter)):
        way_out: str = fighter.hold.way_out
    elif in_the_way := barrier_to(e, fighter, zone):
        way_out = in_the_way
    else:
        way_out = "move-toward" if within[_toward(e, fighter, zone.square, within)].length else "no-way-nearer"
    return refuse(
        "out-of-reach" if gap > SLACK else "out-of-sight", way_out,
        target=zone.name, heading=zone.heading or zone.name, fighter=fighter.name,
        nearest=square_name(closest), gap=math.ceil(gap * 10 - SLACK) / 10,
    )  # fmt: skip


def cannot_move(fighter: Fighter) -> Refusal:
    """Returns the refusal for a fighter that cannot move at all."""
    if fighter.hold:
        return refuse("cannot-move-the-pair", fighter.hold.way_out, fighter=fighter.name)
    return refuse("cannot-move", fighter=fighter.name)


def would_stay(e: Encounter, fighter: Fighter, action: Action, metres: Allowance) -> Refusal:
    """Returns the refusal for a move that would end on the square where it began."""
    assert e.grid is not None
    start = where_is(fighter)
    if heading := _heading(e, action):
        if e.grid.side_by_side(start, heading):
            return refuse("would-stay", "already-beside", fighter=fighter.name)
        in_the_way = barrier_to(e, fighter, Zone("", heading, math.sqrt(2)))
        return refuse("would-stay", in_the_way or "no-way-nearer", fighter=fighter.name)
    return _with_nearest_square("would-stay", fighter, start, reachable(e, fighter, metres))


def _with_nearest_square(
    code: str, fighter: Fighter, square: Square, within: Mapping[Square, Route], **values: object
) -> Refusal:
    """Builds a refusal that suggests the nearest square that the fighter can move to."""
    elsewhere = (near for near, route in within.items() if route.length)
    nearest = min(elsewhere, key=lambda near: (math.dist(near, square), within[near].length), default=None)
    return refuse(
        code, "nearest-square" if nearest else "hemmed-in",
        fighter=fighter.name, square=square_name(square), nearest=nearest and square_name(nearest), **values,
    )  # fmt: skip


def _check_square(e: Encounter, grid: Grid, fighter: Fighter, square: Square, within: Mapping[Square, Route]) -> Square:
    if square in within:
        return square
    if square not in grid:
        raise _with_nearest_square("square-is-off-the-map", fighter, square, within, last=square_name(grid.last))
    if occupant := next((other for other in e if other.square == square), None):
        raise _with_nearest_square("square-is-taken", fighter, square, within, occupant=occupant.name)
    code, values = why_unreachable(e, fighter, square, allowance(e, fighter))
    raise _with_nearest_square(code, fighter, square, within, **values)


def _toward(e: Encounter, fighter: Fighter, there: Square, within: Mapping[Square, Route]) -> Square:
    """Returns the square in `within` that leaves the shortest walk to `there`.

    If the fighter cannot walk to `there` at all, it heads for a square from which `there` can be seen. It stops on a
    hazard only if no other square is nearer than its own.
    """
    assert e.grid is not None
    start, metres = where_is(fighter), allowance(e, fighter)
    if there not in within and e.grid.side_by_side(start, there):
        return start
    terrain = passable(metres)
    left = walking_distances(e.grid, there, terrain)
    if start not in left and (nearest := nearest_in_sight(e.grid, region(e.grid, start, terrain), there)):
        left = walking_distances(e.grid, nearest, terrain)
    gap = {x: (round(left.get(x, math.inf), 6), math.dist(x, there), route.length) for x, route in within.items()}
    nearer = [square for square in within if gap[square] < gap[start]]
    return min(without_hazards(e, fighter, nearer), key=gap.__getitem__, default=start)


def charge_distance(route: Route | None, target: Fighter) -> float:
    """Returns the metres charged, or 0 if the route makes a detour or does not head straight at the target.

    "Straight" allows half a square of error.
    """
    if route is None or not route.is_direct:
        return 0
    start, end, there = route.path[0], route.path[-1], where_is(target)
    metres = math.dist(start, end)
    return metres if math.dist(start, there) - math.dist(end, there) >= metres - 0.5 else 0


def travel(draft: EncounterDraft, fighter: int, route: Route) -> None:
    """Moves the fighter along the route, dragging any partner in a hold. The route must leave room for the partner."""
    draft.change(fighter, square=route.path[-1], came_from=route.path[:-1], placed=True)
    e = draft.e
    if hold := e[fighter].hold:
        assert e.grid is not None
        partner = e[hold.partner]
        square = dragged_to(e.grid, route, {other.square for other in e if other.id != partner.id})
        assert square is not None
        if square != partner.square:
            draft.change(partner.id, square=square, came_from=(where_is(partner),), placed=True)
            draft.emit(Changed("dragged", partner.id, fighter, square_name(square)))
            arrive_by(draft, partner.id, (where_is(partner), *route.path[:-2], square))
    arrive_by(draft, fighter, route.path)
