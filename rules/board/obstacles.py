"""Explains why a fighter cannot reach a square in one move."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.board.terrain import barrier, passable, region
from rules.model.grid import SLACK, Allowance, Grid, Route, Terrain, routes, square_name
from rules.model.sheet import Square
from rules.model.state import Encounter, Fighter

_ANY_DISTANCE = 9999
_IMPASSABLE = {"#": "square-is-wall", "~": "square-is-water", "^": "square-is-cliff"}
_CUT_OFF = {
    "cannot-swim": "square-is-beyond-water",
    "cannot-climb": "square-is-beyond-a-cliff",
    "cannot-walk": "square-is-beyond-land",
    "walled-off": "square-is-walled-off",
}
_IN_WORDS: dict[Terrain, str] = {"wall": "a wall", "water": "the water", "cliff": "a cliff"}


class _PacedRoute(NamedTuple):
    """A route, with the slowest way of moving that it needs: its `verb` ("swims"), and its `metres` in one move."""

    route: Route
    metres: float
    verb: str


def why_unreachable(e: Encounter, fighter: Fighter, square: Square, metres: Allowance) -> tuple[str, dict[str, Any]]:
    """Returns the refusal's code and values for a free square that the fighter's move cannot end on."""
    grid, start = e.grid, fighter.square
    assert grid is not None and start is not None
    if (symbol := grid.rows[square[1]][square[0]]) not in passable(metres):
        return _IMPASSABLE.get(symbol, "square-is-land"), {}
    if square not in region(grid, start, passable(metres)):
        return _CUT_OFF[barrier(grid, start, metres, lambda squares: square in squares) or "walled-off"], {}
    enemies = {x.square: x for x in e if x.square and x.in_fight and x.side != fighter.side}
    if fighter.hold and square in routes(grid, start, metres, frozenset(enemies)):
        return "no-room-to-drag", {"partner": e[fighter.hold.partner].name}
    ways = _paced_routes(grid, fighter, square, metres, frozenset(enemies))
    way = min(ways, key=lambda way: way.route.length - way.metres, default=None)
    if way is None:
        return "square-is-behind-enemies", {}
    distance = math.ceil(way.route.length * 10 - SLACK) / 10
    if fighter.hold and fighter.hold.partner in e.hidden:
        # Do not state the allowance, which would reveal the hidden partner's power.
        return "too-far-to-drag", {"distance": distance, "partner": e[fighter.hold.partner].name}
    halved = [why for why, holds in (("on the ground", fighter.on_ground), ("in a hold", fighter.hold)) if holds]
    return "square-too-far", {
        "distance": distance,
        "detour": _detour(grid, way.route, passable(metres), enemies),
        "moves": way.verb,
        "allowance": way.metres,
        "hindrance": f" while {' and '.join(halved)}" if halved else "",
    }


def _paced_routes(
    grid: Grid, fighter: Fighter, square: Square, metres: Allowance, blocked: frozenset[Square]
) -> Iterator[_PacedRoute]:
    """Yields the shortest route to the square without flying, then the shortest flight, however long they are."""
    assert fighter.square is not None
    sheet, unlimited = fighter.sheet, Allowance(*(_ANY_DISTANCE * bool(far) for far in metres))
    if route := routes(grid, fighter.square, unlimited._replace(flying=0), blocked).get(square):
        on_foot = metres.stride, "moves" if sheet.stride else "struggles"
        paces = {
            "water": (metres.swimming, "swims" if sheet.swimming else "struggles"),
            "cliff": (metres.climbing, "climbs" if sheet.reach else "struggles"),
        }
        yield _PacedRoute(route, *min(paces.get(grid.terrain(step), on_foot) for step in route.path[1:]))
    if metres.flying:
        flight = routes(grid, fighter.square, Allowance(0, 0, _ANY_DISTANCE, 0), blocked)[square]
        yield _PacedRoute(flight, metres.flying, "flies")


def _detour(grid: Grid, route: Route, terrain: str, enemies: dict[Square, Fighter]) -> str:
    """Returns text such as ", round a wall at C4", or "" if the route is direct."""
    if route.is_direct:
        return ""
    (x, y), (to_x, to_y) = route.path[0], route.path[-1]
    long = max(abs(to_x - x), abs(to_y - y))
    for n in range(1, long):
        column, row = step = x + round((to_x - x) * n / long), y + round((to_y - y) * n / long)
        if grid.rows[row][column] not in terrain:
            return f", round {_IN_WORDS.get(grid.terrain(step), 'dry land')} at {square_name(step)}"
        if step in enemies:
            return f", round {enemies[step].name}"
    return ", round a wall"
