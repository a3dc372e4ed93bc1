"""Making and painting the map, and putting fighters on it."""

import math

from rules.board.deployment import free_squares, spread, square_with_side
from rules.combat.draft import EncounterDraft
from rules.combat.holds import break_if_apart, bring_together
from rules.commands import MarkEntrance, Paint, Place, PlaceGroup, SetMap
from rules.events import Called, Changed
from rules.model.grid import Grid, area_names, square_name
from rules.model.sheet import Square
from rules.model.state import Dropped, Encounter, Fighter
from rules.refusals import refuse


def set_map(draft: EncounterDraft, command: SetMap) -> None:
    grid = command.grid
    if draft.e.exchange:
        raise refuse("exchange-open")
    if grid is None:
        _grid(draft.e)
    else:
        grid.check()
    draft.set(grid=grid, entrances={}, dropped=tuple(Dropped(item.weapon, item.owner) for item in draft.e.dropped))
    for fighter in draft.e:
        draft.change(fighter.id, square=None, placed=False, came_from=())
    draft.set(absent={id: fighter.but(square=None, placed=False) for id, fighter in draft.e.absent.items()})
    draft.set(triggers=tuple(trigger for trigger in draft.e.triggers if not trigger.area))
    if grid is None:
        draft.emit(Called("map-off"))
        return
    for fighter in draft.e:
        if fighter.out != "fled":
            find_a_place(draft, fighter.id)
    draft.emit(Called("map-made", f"{grid.width} by {grid.height}"))
    _keep_holds(draft)


def find_a_place(draft: EncounterDraft, fighter: int, near: Square | None = None) -> None:
    """Puts the fighter on the free square nearest to `near`, or by default with the rest of its side."""
    e, grid = draft.e, _grid(draft.e)
    free = _free_squares(e, grid)
    if not free:
        raise refuse("map-full")
    best = min(free, key=lambda at: math.dist(at, near)) if near else square_with_side(e, grid, e[fighter], free)
    draft.change(fighter, square=best, came_from=())


def arrive(draft: EncounterDraft, fighter: int, square: Square) -> None:
    """Puts a newcomer on the square or the nearest free one. In a lobby, an automatically placed fighter gives way."""
    in_the_way = [other.id for other in draft.e if other.square == square and _may_be_nudged(draft.e, other)]
    _lift(draft, in_the_way)
    find_a_place(draft, fighter, near=square)
    draft.change(fighter, placed=True)
    _put_back(draft, in_the_way)


def paint(draft: EncounterDraft, command: Paint) -> None:
    grid = painted = _grid(draft.e)
    areas = ((command.corner, command.opposite), *command.more)
    grid.check_areas(areas)
    for area in areas:
        painted = painted.painted(command.terrain, *area)
    draft.set(grid=painted)
    for fighter in draft.e:
        if fighter.square is None or painted.terrain(fighter.square) == grid.terrain(fighter.square):
            continue
        if _may_be_nudged(draft.e, fighter):
            find_a_place(draft, fighter.id)
        elif command.terrain == "wall":
            raise refuse("wall-on-a-fighter", fighter=fighter.name, square=square_name(fighter.square))
    draft.emit(Called("map-painted", f"{area_names(areas)} as {command.terrain}"))
    _keep_holds(draft)
    _uncover_weapons(draft, painted)


def _keep_holds(draft: EncounterDraft) -> None:
    """After the map changes, puts each pair in a hold side by side again, or ends the hold if there is no room."""
    for id in draft.e.order:
        if hold := draft.e[id].hold:
            bring_together(draft, id, hold.partner, through_walls=True)
            break_if_apart(draft, id)


def _uncover_weapons(draft: EncounterDraft, grid: Grid) -> None:

    def uncovered(item: Dropped) -> Dropped:
        if (buried := item.square) is None or grid.terrain(buried) != "wall":
            return item
        clear = (square for square in grid.squares() if grid.terrain(square) != "wall")
        return Dropped(item.weapon, item.owner, min(clear, key=lambda at: math.dist(at, buried), default=None))

    draft.set(dropped=tuple(map(uncovered, draft.e.dropped)))


def place(draft: EncounterDraft, command: Place) -> None:
    e, grid, square = draft.e, _grid(draft.e), command.square
    fighter = e[command.fighter]
    fighter.require_present()
    grid.check_on_map(square)
    occupant = next((other for other in e if other.square == square and other.id != fighter.id), None)
    if grid.terrain(square) == "wall" or (occupant and not _may_be_nudged(e, occupant)):
        nearest = min(_free_squares(e, grid), key=lambda free: math.dist(free, square), default=None)
        raise refuse(
            "square-is-taken" if occupant else "square-is-wall", "nearest-free-square" if nearest else "make-room",
            square=square_name(square), occupant=occupant and occupant.name, nearest=nearest and square_name(nearest),
        )  # fmt: skip
    draft.change(fighter.id, square=square, placed=True, came_from=())
    if occupant:
        find_a_place(draft, occupant.id)
    draft.emit(Changed("placed", fighter.id, text=square_name(square)))
    for moved in (fighter, occupant or fighter):
        break_if_apart(draft, moved.id)


def place_group(draft: EncounterDraft, command: PlaceGroup) -> None:
    e, moving = draft.e, [id for id in command.fighters if draft.e[id].out != "fled"]
    if command.fighters and not moving:
        e[command.fighters[0]].require_present()
    staying = [other for other in e if other.id not in moving]
    squares = spread(_grid(e), command.areas, len(moving), {x.square for x in staying if not _may_be_nudged(e, x)})
    in_the_way = [other.id for other in staying if other.square in squares]
    _lift(draft, in_the_way)
    for id, square in zip(moving, squares, strict=True):
        draft.change(id, square=square, placed=True, came_from=())
        draft.emit(Changed("placed", id, text=square_name(square)))
    _put_back(draft, in_the_way)
    for id in (*moving, *in_the_way):
        break_if_apart(draft, id)


def mark_entrance(draft: EncounterDraft, command: MarkEntrance) -> None:
    """Sets a side's entrance. In a lobby, every automatically placed fighter is then placed again."""
    e = draft.e
    _grid(e).check_areas(command.areas)
    draft.set(entrances={**e.entrances, command.side: command.areas})
    draft.emit(Called("entrance", f"{command.side} enters at {area_names(command.areas)}"))
    moving = [fighter.id for fighter in e if _may_be_nudged(e, fighter)]
    _lift(draft, moving)
    _put_back(draft, moving)
    _keep_holds(draft)


def _lift(draft: EncounterDraft, fighters: list[int]) -> None:
    for id in fighters:
        draft.change(id, square=None)


def _put_back(draft: EncounterDraft, fighters: list[int]) -> None:
    for id in fighters:
        find_a_place(draft, id)


def _may_be_nudged(e: Encounter, fighter: Fighter) -> bool:
    return not fighter.placed and e.phase == "setup"


def _free_squares(e: Encounter, grid: Grid) -> list[Square]:
    return free_squares(grid, {fighter.square for fighter in e})


def _grid(e: Encounter) -> Grid:
    if e.grid is None:
        raise refuse("no-map")
    return e.grid
