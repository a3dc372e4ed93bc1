"""Finds the squares that one move can reach. The result is cached, and shared by every weapon, style and target."""

import math
from collections.abc import Container, Mapping
from functools import lru_cache

from rules.model.grid import SLACK, STEPS, Allowance, Grid, Route, routes
from rules.model.sheet import Square


class Moves:
    """The squares that one move can end on, and the route to each. Caches how near they come to each target."""

    def __init__(self, grid: Grid, start: Square, routes: Mapping[Square, Route], *, flies: bool) -> None:
        self._grid, self._start, self.routes, self._flies = grid, start, routes, flies
        self._closest: dict[Square, float] = {}
        self._nearest: dict[tuple[float, Square], Square] = {}

    def gets_within(self, metres: float, target: Square) -> bool:
        """Returns whether any of the squares is within `metres` of the target and has it in sight."""
        if target not in self._closest:
            by_distance = sorted([(math.dist(square, target), square) for square in self.routes])
            in_sight = (distance for distance, square in by_distance if self._grid.in_sight(square, target))
            self._closest[target] = next(in_sight, math.inf)
        return self._closest[target] <= metres + SLACK

    def nearest_within(self, metres: float, target: Square) -> Square | None:
        """Returns the square with the shortest route, among those within `metres` of the target and in sight of it.

        Ties go to the square most directly on the way to the target. A hazard is the last resort.
        """
        if (metres, target) not in self._nearest:
            if not self.gets_within(metres, target):
                return None
            near = [square for square in self.routes if math.dist(square, target) <= metres + SLACK]
            near.sort(key=lambda x: (round(self.routes[x].length, 6), math.dist(self._start, x) + math.dist(x, target)))
            near.sort(key=lambda x: not self._flies and self._grid.terrain(x) == "hazard")
            self._nearest[metres, target] = next(square for square in near if self._grid.in_sight(square, target))
        return self._nearest[metres, target]


def dragged_to(grid: Grid, route: Route, taken: Container[Square | None]) -> Square | None:
    """Returns the square where a dragged partner ends up, or None if there is no room.

    That is normally the route's last square but one. If that square is `taken`, the partner goes to a free one that
    touches both of the route's last two squares, and is open ground or the same terrain as the taken square.
    """
    behind, end = route.path[-2:]
    if behind not in taken:
        return behind
    beside = [
        square
        for square in ((end[0] + dx, end[1] + dy) for dx, dy, _ in STEPS)
        if square in grid and square not in taken and grid.terrain(square) in ("open", "exit", grid.terrain(behind))
        if grid.side_by_side(square, end) and grid.side_by_side(square, behind)
    ]
    return min(beside, key=lambda square: math.dist(square, route.path[0]), default=None)


def _find_moves(
    grid: Grid,
    start: Square,
    allowance: Allowance,
    blocked: frozenset[Square],
    taken: frozenset[Square | None],
    one_square: bool,
    partner: Square | None = None,
    on_ground: bool = False,
) -> Moves:
    """Finds the moves of a fighter that cannot walk through `blocked` squares or stop on `taken` ones.

    `partner` is the square of a partner in a hold. If it is given, a move must end where there is room for both.
    """
    found = routes(grid, start, allowance, blocked, one_square=one_square)
    free = {square: route for square, route in found.items() if square not in taken}
    if partner:
        others = taken - {partner}
        free = {square: route for square, route in free.items() if not route.length or dragged_to(grid, route, others)}
    return Moves(grid, start, free, flies=bool(allowance.flying) and not on_ground)


short_moves = lru_cache(maxsize=64)(_find_moves)
long_moves = lru_cache(maxsize=4)(_find_moves)
"""This cache is small because one entry may hold thousands of routes."""
