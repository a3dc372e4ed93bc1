"""Where the terrain lets a fighter go, given unlimited moves and ignoring other fighters."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal

from rules.model.grid import GROUND, SLACK, STEPS, Allowance, Grid
from rules.model.sheet import Square

Barrier = Literal["cannot-swim", "cannot-climb", "cannot-walk", "walled-off"]
"""Why a fighter can never reach a place. Each value is also a key of `WAYS_OUT`."""

_BARRIERS: dict[str, Barrier] = {"~": "cannot-swim", "^": "cannot-climb", GROUND: "cannot-walk"}


def passable(metres: Allowance) -> str:
    """Returns the map symbols, such as "~" for water, of the terrain that a fighter with these speeds can cross."""
    ways = {GROUND: metres.stride, "~": metres.swimming, "^": metres.climbing}
    return "".join(symbol for symbol, far in ways.items() if far or metres.flying)


def region(grid: Grid, start: Square, terrain: str) -> frozenset[Square]:
    """Returns the squares that can be reached from `start`, crossing only the symbols in `terrain`."""
    regions = _regions(grid, terrain)
    if start in regions:
        return regions[start]
    return frozenset([start]).union(*{regions[square] for square in _neighbours(grid, start, terrain)})


@lru_cache(maxsize=16)
def _regions(grid: Grid, terrain: str) -> dict[Square, frozenset[Square]]:
    regions: dict[Square, frozenset[Square]] = {}
    for first in grid.squares():
        if first not in regions and grid.rows[first[1]][first[0]] in terrain:
            found, pending = {first}, [first]
            while pending:
                new = [square for square in _neighbours(grid, pending.pop(), terrain) if square not in found]
                found.update(new)
                pending += new
            regions |= dict.fromkeys(found, frozenset(found))
    return regions


def _neighbours(grid: Grid, square: Square, terrain: str) -> Iterator[Square]:
    (x, y), rows, width, height = square, grid.rows, grid.width, grid.height
    for dx, dy, _ in STEPS:
        is_passable = 0 <= x + dx < width and 0 <= y + dy < height and rows[y + dy][x + dx] in terrain
        if is_passable and not rows[y][x + dx] == "#" == rows[y + dy][x]:
            yield x + dx, y + dy


@lru_cache(maxsize=64)
def nearest_in_sight(grid: Grid, squares: frozenset[Square], target: Square) -> Square | None:
    """Returns the nearest of `squares` from which the target is visible, not counting the target's own square."""
    by_distance = sorted((math.dist(square, target), square) for square in squares if square != target)
    return next((square for _, square in by_distance if grid.in_sight(square, target)), None)


def comes_within(grid: Grid, squares: frozenset[Square], target: Square, metres: float) -> bool:
    """Returns whether any of `squares` is within `metres` of the target and has it in sight."""
    (x, y), span = target, range(-int(min(metres, 2)), int(min(metres, 2)) + 1)
    around = ((x + dx, y + dy) for dx in span for dy in span if 0 < math.hypot(dx, dy) <= metres + SLACK)
    if any(square in squares and grid.in_sight(square, target) for square in around):
        return True
    nearest = nearest_in_sight(grid, squares, target) if metres >= 3 else None
    return nearest is not None and math.dist(nearest, target) <= metres + SLACK


def barrier(
    grid: Grid, start: Square, metres: Allowance, is_enough: Callable[[frozenset[Square]], bool]
) -> Barrier | None:
    """Returns what keeps a fighter at `start` from getting somewhere, such as "cannot-swim", or None if nothing does.

    `is_enough` is given a set of reachable squares, and says whether they will do.
    """
    own = passable(metres)
    if is_enough(region(grid, start, own)):
        return None
    lacking = [symbol for symbol in _BARRIERS if symbol not in own]
    for more in (*([each] for each in lacking), *([lacking] if len(lacking) > 1 else [])):
        if is_enough(region(grid, start, own + "".join(more))):
            return _BARRIERS[more[0]]
    return "walled-off"
