"""Chooses starting squares: where each side gathers, and how a group spreads over an area."""

import math
from collections.abc import Collection, Sequence

from rules.model.grid import Area, Grid, area_names, squares_in
from rules.model.sheet import Square
from rules.model.state import Encounter, Fighter
from rules.refusals import refuse

# Sides start a few strides apart on any size of map, so that the fight does not begin with a long walk.
_HALF_GAP = 3
_DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1))

Point = tuple[float, float]


def square_with_side(e: Encounter, grid: Grid, newcomer: Fighter, free: list[Square]) -> Square:
    """Returns the best of the `free` squares for a newcomer: in its side's entrance, or else where its side gathers."""
    suits = "water" if newcomer.sheet.swimming and not newcomer.sheet.stride else "open"
    partner = e[newcomer.hold.partner].square if newcomer.hold else None
    if not partner and (areas := e.entrances.get(newcomer.side)):
        inside = set(squares_in(areas))
        free, middle = [square for square in free if square in inside] or free, _middle(areas)
        return min(free, key=lambda at: (grid.terrain(at) != suits, math.dist(at, middle)))
    if kept_clear := {square for areas in e.entrances.values() for square in squares_in(areas) if not partner}:
        free = [square for square in free if square not in kept_clear] or free
    dx, dy = _direction(e, grid, newcomer.side)
    home = partner or _gathering_point(grid, (dx, dy))
    suitable = [square for square in free if grid.terrain(square) == suits] or free
    # Distance along the line to the enemy counts double, so that the sides form ranks facing each other.
    across, down = 1 + abs(dx), 1 + abs(dy)
    return min(suitable, key=lambda at: math.hypot((at[0] - home[0]) * across, (at[1] - home[1]) * down))


def usual_entrance(grid: Grid, enemies: Collection[Square]) -> tuple[Area, ...]:
    """Returns a default entrance: a few squares left of the middle, or right of it if most enemies are on the left."""
    x, y = (max(0, int(n)) for n in _gathering_point(grid, _DIRECTIONS[0]))
    left, right = max(0, x - 1), x
    if 2 * sum(2 * column < grid.width for column, _ in enemies) > len(enemies):
        left, right = grid.width - 1 - right, grid.width - 1 - left
    return (((left, max(0, y - 1)), (right, min(grid.height - 1, y + 2))),)


def spread(grid: Grid, areas: Sequence[Area], count: int, taken: Collection[Square | None]) -> list[Square]:
    """Returns `count` free squares, spread evenly over the areas. If too few are free, adds the nearest outside."""
    grid.check_areas(areas)
    wanted, free = squares_in(areas), dict.fromkeys(free_squares(grid, taken))
    inside = [square for square in wanted if square in free]
    if len(free) < count:
        raise refuse("map-full")
    if not inside and (len(wanted) > 1 or grid.terrain(wanted[0]) == "wall"):
        raise refuse("area-is-full", area=area_names(areas[:6]))
    if len(inside) >= count:
        return _evenly(inside, count)
    around = inside or wanted
    return sorted(free, key=lambda at: min(math.dist(at, square) for square in around))[:count]


def free_squares(grid: Grid, taken: Collection[Square | None]) -> list[Square]:
    return [square for square in grid.squares() if square not in taken and grid.terrain(square) != "wall"]


def _evenly(squares: list[Square], count: int) -> list[Square]:
    """Picks `count` evenly spaced squares, by recursively splitting the region in two across its longer side."""
    if count == len(squares):
        return squares
    columns, rows = zip(*squares, strict=True)
    if count == 1:
        middle = sum(columns) / len(squares), sum(rows) / len(squares)
        return [min(squares, key=lambda at: math.dist(at, middle))]
    is_wide = max(columns) - min(columns) > max(rows) - min(rows)
    ordered, half = sorted(squares, key=lambda at: at if is_wide else at[::-1]), count // 2
    cut = len(ordered) * half // count
    return _evenly(ordered[:cut], half) + _evenly(ordered[cut:], count - half)


def _direction(e: Encounter, grid: Grid, side: str) -> tuple[int, int]:
    """Returns where the side starts, as a direction from the map's middle: (-1, 0) is left.

    If other sides have marked entrances, the first side without one starts furthest from them.
    """
    sides = dict.fromkeys(other.side for _, other in sorted({**e.absent, **e.fighters}.items()))
    number, directions = [x for x in sides if x == side or x not in e.entrances].index(side), list(_DIRECTIONS)
    if areas := [area for areas in e.entrances.values() for area in areas]:
        directions[:4] = sorted(directions[:4], key=lambda way: -math.dist(_gathering_point(grid, way), _middle(areas)))
    return directions[number % len(directions)]


def _gathering_point(grid: Grid, direction: tuple[int, int]) -> Point:
    return (grid.width - 1) / 2 + direction[0] * _HALF_GAP, (grid.height - 1) / 2 + direction[1] * _HALF_GAP


def _middle(areas: Sequence[Area]) -> Point:
    columns, rows = zip(*(corner for area in areas for corner in area), strict=True)
    return sum(columns) / len(columns), sum(rows) / len(rows)
