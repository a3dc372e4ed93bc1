"""Making and changing the map."""

from bot import content, limits, names
from bot.fight.areas import one_square, read_areas
from bot.fight.state import PARTY
from bot.refusals import refuse
from bot.render.replies import encounter as words
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.seating import squares_for
from bot.usecases.core.step import FightStep, take_step
from bot.usecases.encounter import lurkers
from rules import Fighter
from rules.commands import MarkEntrance, Paint, Place, PlaceGroup, SetMap
from rules.grid import Area, Grid, Terrain

DEFAULT_WIDTH, DEFAULT_HEIGHT = 12, 8


def _is_painted(grid: Grid | None) -> bool:
    """Whether the map is neither blank nor a ready-made arena, so that laying it out again would be work."""
    return grid is not None and grid != Grid.blank(grid.width, grid.height) and grid not in content.ARENAS.values()


@may_ask("create-map", "width height arena")
async def create(request: Request, width: int | None, height: int | None, arena: str | None) -> Reply:
    """Lays out a blank map or a ready-made arena. It asks before losing what the GM has painted or placed."""
    async with take_step(request, gm=True) as step:
        limits.MAP_WIDTH.check(width)
        limits.MAP_HEIGHT.check(height)
        if arena is None:
            grid = Grid.blank(width or DEFAULT_WIDTH, height or DEFAULT_HEIGHT)
        elif width or height:
            raise refuse("arena-with-a-size")
        else:
            grid = names.find(arena, content.ARENAS.items(), "arena")
        old, waiting = step.encounter, step.fight.lurkers
        await _lay_out(step, grid)
        if _is_painted(old.grid) or any(fighter.placed for fighter in old) or any(npc.square for npc in waiting):
            request.confirm(
                words.replace_map_question(painted=_is_painted(old.grid)), f"replace map of {step.record.id}"
            )
    return Reply()


async def paint(request: Request, terrain: Terrain, area: str) -> Reply:
    """Paints squares and rectangles."""
    async with take_step(request, gm=True) as step:
        first, *more = read_areas(area)
        await step.apply_undoable(Paint(terrain, *first, tuple(more)))
    return Reply()


async def place(request: Request, character: str, square: str) -> Reply:
    """Puts a fighter, a group or a side on a square or over areas. For the party, that is where it enters."""
    async with take_step(request, gm=True) as step:
        areas, side = read_areas(square), _side_meant(step, character)
        if side == PARTY:
            await step.apply_undoable(MarkEntrance(side, areas))
        if side:
            await _place_fighters(step, [fighter for fighter in step.encounter if fighter.side == side], areas)
        elif chosen := step.find_lurkers(character):
            others = [npc for npc in step.fight.lurkers if npc not in chosen]
            squares = iter(await squares_for(step, areas, len(chosen), others))
            lurkers.change(step, chosen, lambda npc: npc.but(square=next(squares)))
        else:
            await _place_fighters(step, step.find_all(character), areas)
    return Reply(lurkers.told(step))


async def _place_fighters(step: FightStep, fighters: list[Fighter], areas: tuple[Area, ...]) -> None:
    if len(fighters) == 1 and (square := one_square(areas)):
        await step.apply_undoable(Place(fighters[0].id, square))
    elif fighters:
        await step.apply_undoable(PlaceGroup(tuple(fighter.id for fighter in fighters), areas))


async def _lay_out(step: FightStep, grid: Grid | None) -> None:
    """Squares on the old map mean nothing on the new one, for lurkers either."""
    await step.apply_undoable(SetMap(grid))
    step.draft.set(lurkers=tuple(npc.but(square=None) for npc in step.fight.lurkers))


def _side_meant(step: FightStep, typed: str) -> str | None:
    """The side with that whole name, unless a fighter has it too."""
    sides = [(side, side) for side in dict.fromkeys((PARTY, *(fighter.side for fighter in step.encounter)))]
    found = [] if names.whole_matches(typed, step.named(groups=True)) else names.whole_matches(typed, sides)
    return found[0][1] if found else None


@may_ask("put-map-away")
async def put_away(request: Request) -> Reply:
    """Goes on with no map. It asks before losing what the GM has painted."""
    async with take_step(request, gm=True) as step:
        old = step.encounter
        await _lay_out(step, None)
        if _is_painted(old.grid):
            request.confirm(words.PUT_MAP_AWAY_QUESTION, f"lose map of {step.record.id}")
    return Reply()
