"""The ways off a map: its exits or, if it has none, its edge."""

import math
from functools import lru_cache

from rules.board.movement import Zone, allowance, reachable, too_far, where_is, without_hazards
from rules.board.terrain import passable, region
from rules.model.grid import GROUND, Grid, square_name
from rules.model.sheet import Square
from rules.model.state import Encounter, Fighter
from rules.refusals import refuse


@lru_cache(maxsize=16)
def ways_out(grid: Grid) -> frozenset[Square]:
    """Returns the squares that a fighter can flee from."""
    if grid.has("exit"):
        return frozenset(square for square in grid.squares() if grid.terrain(square) == "exit")
    right, bottom = grid.last
    edge = ((x, y) for x, y in grid.squares() if x in (0, right) or y in (0, bottom))
    return frozenset(square for square in edge if grid.terrain(square) != "wall")


def ways_out_for(e: Encounter, fighter: Fighter) -> frozenset[Square]:
    """Returns the ways out that the terrain lets the fighter get to, with any number of moves."""
    assert e.grid is not None
    terrain = passable(allowance(e, fighter.but(hold=None)))
    return ways_out(e.grid) & region(e.grid, where_is(fighter), terrain)


def has_a_way_out(e: Encounter, fighter: Fighter) -> bool:
    return e.grid is None or fighter.out == "fled" or bool(ways_out_for(e, fighter))


def leads_out(grid: Grid, square: Square) -> bool:
    """Returns whether someone who can walk and climb could get from the square to a way out."""
    return grid.terrain(square) != "wall" and not ways_out(grid).isdisjoint(region(grid, square, GROUND + "^"))


def nearest_way_out(e: Encounter, fighter: Fighter, wanted: Square | None = None) -> Zone:
    """Returns the square to flee from: `wanted` if that is a way out, or else the nearest. Refuses if there is none.

    One that a single move reaches comes first, and a hazard is the last of those. After them comes one that is free.
    """
    assert e.grid is not None
    here, word = where_is(fighter), "exit" if e.grid.has("exit") else "edge"

    def zone(square: Square) -> Zone:
        return Zone(f"The {word} at {square_name(square)}", square, 0, heading=f"square {square_name(square)}")

    if wanted and wanted in ways_out(e.grid):
        return zone(wanted)
    squares = sorted(ways_out_for(e, fighter), key=lambda square: (math.dist(here, square), square))
    if not squares:
        raise refuse("no-way-off-the-map", fighter=fighter.name)
    if squares[0] == here:
        return zone(here)
    within = () if too_far(fighter, zone(squares[0])) else reachable(e, fighter, allowance(e, fighter))
    in_one_move = without_hazards(e, fighter, [square for square in squares if square in within])
    taken = {other.square for other in e}
    return zone(next(iter(in_one_move or (square for square in squares if square not in taken)), squares[0]))
