"""Making and changing the map."""

import re

from bot import content, limits, names
from bot.refusals import refuse
from bot.render.replies import encounter as words
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.step import take_step
from rules.commands import Paint, Place, SetMap
from rules.grid import Grid, Terrain, parse_square
from rules.sheet import Square

DEFAULT_WIDTH, DEFAULT_HEIGHT = 12, 8


def _square(text: str) -> Square:
    if square := parse_square(text.split(names.DETAIL)[0]):
        return square
    raise refuse("not-a-square", typed=names.clean(text)[:40])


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
        old = step.encounter
        await step.apply_undoable(SetMap(grid))
        if _is_painted(old.grid) or any(fighter.placed for fighter in old):
            request.confirm(
                words.replace_map_question(painted=_is_painted(old.grid)), f"replace map of {step.record.id}"
            )
    return Reply()


async def paint(request: Request, terrain: Terrain, area: str) -> Reply:
    """Paints a square, or a rectangle between two."""
    async with take_step(request, gm=True) as step:
        first, _, last = re.sub(r"[-–—]| to ", ":", area).partition(":")
        await step.apply_undoable(Paint(terrain, _square(first), _square(last or first)))
    return Reply()


async def place(request: Request, character: str, square: str) -> Reply:
    """Puts a fighter on a square."""
    async with take_step(request, gm=True) as step:
        await step.apply_undoable(Place(step.find(character).id, _square(square)))
    return Reply()


@may_ask("put-map-away")
async def put_away(request: Request) -> Reply:
    """Goes on with no map. It asks before losing what the GM has painted."""
    async with take_step(request, gm=True) as step:
        old = step.encounter
        await step.apply_undoable(SetMap(None))
        if _is_painted(old.grid):
            request.confirm(words.PUT_MAP_AWAY_QUESTION, f"lose map of {step.record.id}")
    return Reply()
