"""Making and painting the map, and putting fighters on it."""

import math

from rules.bout import Bout
from rules.commands import Paint, Place, SetMap
from rules.events import Called, Changed
from rules.grid import Grid, square_name
from rules.holding import break_if_apart, bring_together
from rules.refusals import refuse
from rules.sheet import Square
from rules.state import Dropped, Encounter, Fighter

# Sides start a few strides apart, however large the map, so that the fight begins with blows and not a march.
_HALF_GAP = 3
_DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1))


def set_map(bout: Bout, command: SetMap) -> None:
    grid = command.grid
    if bout.e.exchange:
        raise refuse("exchange-open")
    if grid is None:
        _grid(bout.e)
    else:
        grid.check()
    bout.set(grid=grid, dropped=tuple(Dropped(item.weapon, item.owner) for item in bout.e.dropped))
    for fighter in bout.e:
        bout.change(fighter.id, square=None, placed=False, came_from=())
    bout.set(absent={id: fighter.but(square=None, placed=False) for id, fighter in bout.e.absent.items()})
    if grid is None:
        bout.emit(Called("map-off"))
        return
    for fighter in bout.e:
        find_a_place(bout, fighter.id)
    bout.emit(Called("map-made", f"{grid.width} by {grid.height}"))
    _keep_holds(bout)


def find_a_place(bout: Bout, fighter: int, near: Square | None = None) -> None:
    """The free square nearest to `near`, or else to where the fighter's side gathers, on ground that suits it."""
    e, grid = bout.e, _grid(bout.e)
    newcomer = e[fighter]
    sides = list(dict.fromkeys(other.side for _, other in sorted({**e.absent, **e.fighters}.items())))
    dx, dy = _DIRECTIONS[sides.index(newcomer.side) % len(_DIRECTIONS)]
    home: tuple[float, float] = (grid.width - 1) / 2 + dx * _HALF_GAP, (grid.height - 1) / 2 + dy * _HALF_GAP
    if newcomer.hold:
        home = e[newcomer.hold.partner].square or home
    free = _free_squares(e, grid)
    if not free:
        raise refuse("map-full")
    if near:
        bout.change(fighter, square=min(free, key=lambda at: math.dist(at, near)), came_from=())
        return
    suits = "water" if newcomer.sheet.swimming and not newcomer.sheet.stride else "open"
    suitable = [square for square in free if grid.terrain(square) == suits] or free
    # Sides form ranks that face each other: a step towards or away from the enemy counts double.
    across, down = 1 + abs(dx), 1 + abs(dy)
    best = min(suitable, key=lambda at: math.hypot((at[0] - home[0]) * across, (at[1] - home[1]) * down))
    bout.change(fighter, square=best, came_from=())


def paint(bout: Bout, command: Paint) -> None:
    grid = _grid(bout.e)
    grid.check_on_map(command.corner)
    grid.check_on_map(command.opposite)
    painted = grid.painted(command.terrain, command.corner, command.opposite)
    bout.set(grid=painted)
    for fighter in bout.e:
        if fighter.square is None or painted.terrain(fighter.square) == grid.terrain(fighter.square):
            continue
        if _may_be_nudged(bout.e, fighter):
            find_a_place(bout, fighter.id)
        elif command.terrain == "wall":
            raise refuse("wall-on-a-fighter", fighter=fighter.name, square=square_name(fighter.square))
    area = ":".join(dict.fromkeys(map(square_name, (command.corner, command.opposite))))
    bout.emit(Called("map-painted", f"{area} as {command.terrain}"))
    _keep_holds(bout)
    _uncover_weapons(bout, painted)


def _keep_holds(bout: Bout) -> None:
    """After the ground has changed under them, each pair in a hold stands side by side again or comes apart."""
    for id in bout.e.order:
        if hold := bout.e[id].hold:
            bring_together(bout, id, hold.partner, through_walls=True)
            break_if_apart(bout, id)


def _uncover_weapons(bout: Bout, grid: Grid) -> None:
    """A weapon that a new wall would bury lies on the nearest square that is no wall."""

    def uncovered(item: Dropped) -> Dropped:
        if (buried := item.square) is None or grid.terrain(buried) != "wall":
            return item
        clear = (square for square in grid.squares() if grid.terrain(square) != "wall")
        return Dropped(item.weapon, item.owner, min(clear, key=lambda at: math.dist(at, buried), default=None))

    bout.set(dropped=tuple(map(uncovered, bout.e.dropped)))


def place(bout: Bout, command: Place) -> None:
    e, grid, square = bout.e, _grid(bout.e), command.square
    fighter = e[command.fighter]
    grid.check_on_map(square)
    occupant = next((other for other in e if other.square == square and other.id != fighter.id), None)
    if grid.terrain(square) == "wall" or (occupant and not _may_be_nudged(e, occupant)):
        nearest = min(_free_squares(e, grid), key=lambda free: math.dist(free, square), default=None)
        raise refuse(
            "square-is-taken" if occupant else "square-is-wall", "nearest-free-square" if nearest else "make-room",
            square=square_name(square), occupant=occupant and occupant.name, nearest=nearest and square_name(nearest),
        )  # fmt: skip
    bout.change(fighter.id, square=square, placed=True, came_from=())
    if occupant:
        find_a_place(bout, occupant.id)
    bout.emit(Changed("placed", fighter.id, text=square_name(square)))
    for moved in (fighter, occupant or fighter):
        break_if_apart(bout, moved.id)


def _may_be_nudged(e: Encounter, fighter: Fighter) -> bool:
    return not fighter.placed and e.phase == "setup"


def _free_squares(e: Encounter, grid: Grid) -> list[Square]:
    taken = {fighter.square for fighter in e}
    return [square for square in grid.squares() if square not in taken and grid.terrain(square) != "wall"]


def _grid(e: Encounter) -> Grid:
    if e.grid is None:
        raise refuse("no-map")
    return e.grid
