"""Where one move can lead from one position. It is worked out once, for every weapon, style and target."""

import math
from collections.abc import Container, Mapping
from functools import lru_cache

from rules.model.grid import SLACK, STEPS, Allowance, Grid, Route, routes
from rules.model.sheet import Square


class Moves:
    """The `routes` to the squares that the move can end on, and how near those come to a target."""

    def __init__(self, grid: Grid, start: Square, routes: Mapping[Square, Route]) -> None:
        self._grid, self._start, self.routes = grid, start, routes
        self._closest: dict[Square, float] = {}
        self._nearest: dict[tuple[float, Square], Square] = {}

    def gets_within(self, metres: float, target: Square) -> bool:
        """Whether one of the squares is that close to the target, and has it in sight."""
        if target not in self._closest:
            by_distance = sorted([(math.dist(square, target), square) for square in self.routes])
            in_sight = (distance for distance, square in by_distance if self._grid.in_sight(square, target))
            self._closest[target] = next(in_sight, math.inf)
        return self._closest[target] <= metres + SLACK

    def nearest_within(self, metres: float, target: Square) -> Square | None:
        """Of such squares, the one with the shortest route, and of equals the one most in line with the target."""
        if (metres, target) not in self._nearest:
            if not self.gets_within(metres, target):
                return None
            near = [square for square in self.routes if math.dist(square, target) <= metres + SLACK]
            near.sort(key=lambda x: (round(self.routes[x].length, 6), math.dist(self._start, x) + math.dist(x, target)))
            self._nearest[metres, target] = next(square for square in near if self._grid.in_sight(square, target))
        return self._nearest[metres, target]


def dragged_to(grid: Grid, route: Route, taken: Container[Square | None]) -> Square | None:
    """Where a partner in a hold ends up, or None if there is no room for it.

    It follows one square behind. If that is `taken`, it goes to a square of like ground beside both that and the end.
    """
    behind, end = route.path[-2:]
    if behind not in taken:
        return behind
    beside = [
        square
        for square in ((end[0] + dx, end[1] + dy) for dx, dy, _ in STEPS)
        if square in grid and square not in taken and grid.terrain(square) in ("open", grid.terrain(behind))
        if grid.side_by_side(square, end) and grid.side_by_side(square, behind)
    ]
    return min(beside, key=lambda square: math.dist(square, route.path[0]), default=None)


def _work_out(
    grid: Grid,
    start: Square,
    allowance: Allowance,
    blocked: frozenset[Square],
    taken: frozenset[Square | None],
    one_square: bool,
    partner: Square | None = None,
) -> Moves:
    """The moves of someone who cannot walk through the `blocked` squares, nor stop on those that are `taken`.

    One who drags a `partner` from that square can only stop where there is room for both.
    """
    found = routes(grid, start, allowance, blocked, one_square=one_square)
    free = {square: route for square, route in found.items() if square not in taken}
    if partner:
        others = taken - {partner}
        free = {square: route for square, route in free.items() if not route.length or dragged_to(grid, route, others)}
    return Moves(grid, start, free)


short_moves = lru_cache(maxsize=64)(_work_out)
long_moves = lru_cache(maxsize=4)(_work_out)
"""Few of these are kept, since one may hold thousands of routes."""
