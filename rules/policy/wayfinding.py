"""Finds how far a fighter must walk to reach a zone, over any number of moves."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence

from rules.board.movement import Zone, allowance, where_is
from rules.board.terrain import passable
from rules.model.grid import STEPS, Grid
from rules.model.sheet import Sheet, Square
from rules.model.state import Encounter, Fighter

_OCCUPIED_COST = 3
"""The extra cost, in metres, of a path through an occupied square."""
_BODY_COST = 6
"""The extra cost of ending on a square where an unconscious fighter would have to be pushed away first."""
_WATER_COST = 4
"""The extra cost of crossing a water square, for a fighter that fights badly in water. It never fights from there."""
_HAZARD_COST = 3
"""The extra cost of crossing a hazard, where the fighter might have to stop."""
_NEAR_ENOUGH = 5
"""The distance in metres that a fighter with a longer range walks toward. It stops as soon as it can attack."""


def pace_of(sheet: Sheet) -> float:
    """Returns roughly how many metres one move covers."""
    return max(sheet.stride, sheet.flying, 1)


def metres_to_go(e: Encounter, me: Fighter, zones: Sequence[tuple[Zone, float]]) -> Mapping[Square, float]:
    """Returns each square's walking distance to the nearest zone. The search stops at the fighter's own square.

    Each zone comes with a score, and a zone with a lower score counts as further away. The distances do not depend on
    where the fighter is, so a fighter that always moves to a smaller distance never walks in a circle.
    """
    grid, here, sheet = e.grid, where_is(me), me.sheet
    assert grid is not None
    rows, terrain, taken = grid.rows, passable(allowance(e, me)), {f.square for f in e if f.id != me.id}
    fallen = {fighter.square for fighter in e if not fighter.awake}
    wet = _WATER_COST if sheet.swim_skill < 4 and sheet.stride and not sheet.flying else 0
    hot = 0 if sheet.flying else _HAZARD_COST
    standing = taken - fallen
    best = max(worth for _, worth in zones)
    queue = [
        (pace_of(sheet) * math.log2(best / worth) + _BODY_COST * ((x, y) in fallen) + hot * (rows[y][x] == "!"), (x, y))
        for zone, worth in zones
        for x, y in _meeting(grid, zone)
        if rows[y][x] in terrain and (x, y) not in standing and not (wet and zone.metres and rows[y][x] == "~")
    ]
    heapq.heapify(queue)
    found: dict[Square, float] = {}
    while queue and here not in found:
        metres, (x, y) = heapq.heappop(queue)
        if (x, y) in found:
            continue
        found[x, y] = metres
        metres += _OCCUPIED_COST * ((x, y) in taken) + wet * (rows[y][x] == "~") + hot * (rows[y][x] == "!")
        for dx, dy, step in STEPS:
            there = to_x, to_y = x + dx, y + dy
            is_open = there not in found and there in grid and (rows[to_y][to_x] in terrain or there == here)
            if is_open and not rows[y][to_x] == "#" == rows[to_y][x]:
                heapq.heappush(queue, (metres + step, there))
    return found


def _meeting(grid: Grid, zone: Zone) -> Iterator[Square]:
    near = zone._replace(metres=min(zone.metres, _NEAR_ENOUGH))
    (x, y), span = zone.square, range(-int(near.metres), int(near.metres) + 1)
    around = ((x + dx, y + dy) for dx in span for dy in span)
    return (square for square in around if square in grid and near.met_from(grid, square))
