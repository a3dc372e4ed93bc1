"""/map create, paint, place and off, for the map of a fight or a scene."""

from collections.abc import Iterable
from typing import Literal

from bot import content, limits, names
from bot.core import images
from bot.core.context import FightContext, load_fight
from bot.core.current_campaign import campaign_of
from bot.core.permissions import require_gm
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.scene_editing import reply_to_gm, take_gm_step
from bot.core.scene_lookup import SceneRef, find_own_scene
from bot.core.seating import squares_for
from bot.core.step import FightStep
from bot.features.encounters import lurkers
from bot.fight.areas import one_square, read_areas
from bot.fight.draft import Audience
from bot.fight.state import PARTY, Fight
from bot.files.pictures import Picture
from bot.render.message import Message
from bot.render.text import listing
from bot.store import pictures
from rules import Fighter, Illegal, Invalid
from rules.commands import MarkEntrance, Paint, Place, PlaceGroup, SetMap
from rules.model.grid import MAX_SIDE, Area, Grid, Terrain, area_names, squares_in
from rules.refusals import refuse

DEFAULT_WIDTH, DEFAULT_HEIGHT = 12, 8
_DEFAULT_LONG_SIDE = 16
"""How many squares go along a picture's longer side, if no size is given."""

_MapPart = Literal["terrain", "picture", "squares", "traps"]
_PART_NAMES: dict[_MapPart, str] = {
    "terrain": "its terrain",
    "picture": "its picture",
    "squares": "where everyone stands",
    "traps": "the events on its squares",
}
_MAX_STRETCH = 1.15


def _custom_parts(fight: Fight, *, squares: bool) -> list[_MapPart]:
    """Lists what the GM would have to redo if the map were lost. Blank or ready-made terrain does not count."""
    grid = fight.encounter.grid
    work: dict[_MapPart, object] = {
        "terrain": grid and grid != Grid.blank(grid.width, grid.height) and grid not in content.ARENAS.values(),
        "picture": fight.picture,
        "squares": squares and (any(f.placed for f in fight.encounter) or any(npc.square for npc in fight.lurkers)),
        "traps": any(trigger.area for trigger in fight.encounter.triggers),
    }
    return [part for part, is_there in work.items() if is_there]


async def create(
    request: Request,
    image: bytes | None,
    width: int | None,
    height: int | None,
    arena: str | None,
    scene: SceneRef | None,
) -> Reply:
    """Creates a blank map or a ready-made arena, with `image` as its background. An image alone keeps the old grid."""
    if image is None:
        return await _create(request, width, height, arena, scene)
    if scene is None:
        require_gm(request, (await load_fight(request)).campaign)
    else:
        await find_own_scene(request, await campaign_of(request), scene)
    return await _create(
        request, width, height, arena, scene, (await images.convert_upload(request, image, "map")).data
    )


@may_ask("create-map", "width height arena scene file")
async def _create(
    request: Request,
    width: int | None,
    height: int | None,
    arena: str | None,
    scene: SceneRef | None = None,
    image: bytes | None = None,
) -> Reply:
    """Creates the map once any picture has been read. Asks before discarding what the GM has painted or placed."""
    picture = Picture.of(image) if image else None
    shape = picture.open().size if picture else None
    async with take_gm_step(request, scene, adds_a_picture=picture is not None) as step:
        old, grid = step.fight, step.encounter.grid
        if not (picture and grid) or width or height or arena:
            await _replace_grid(step, grid := _new_grid(width, height, arena, shape))
            if lost := _custom_parts(old, squares=True):
                question = f"There is a map already. Replace it, and {_losing(lost, in_a_scene=scene is not None)}"
                request.confirm(question, f"replace map of {step.fight_id or scene}")
        if picture:
            await images.require_room(request, step.campaign, [picture])
            step.also_write.append(lambda conn: pictures.add(conn, step.campaign.id, picture, request.user))
            _set_picture(step, picture.key)
    return await reply_to_gm(step, _stretch_warning(shape, grid) if shape and grid else None)


def _new_grid(width: int | None, height: int | None, arena: str | None, shape: tuple[int, int] | None) -> Grid:
    """Returns the arena, or a blank grid. A missing width or height follows the picture's `shape`, if there is one."""
    limits.MAP_WIDTH.check(width)
    limits.MAP_HEIGHT.check(height)
    if arena is not None:
        if width or height:
            raise Invalid("A ready-made arena has its own size. Give either arena, or width and height.", "map")
        return names.find(arena, content.ARENAS.items(), "arena")
    if shape is None:
        return Grid.blank(width or DEFAULT_WIDTH, height or DEFAULT_HEIGHT)
    squares_a_pixel = width / shape[0] if width else height / shape[1] if height else _DEFAULT_LONG_SIDE / max(shape)
    across, down = (max(2, min(MAX_SIDE, round(pixels * squares_a_pixel))) for pixels in shape)
    return Grid.blank(width or across, height or down)


def _set_picture(step: FightStep, key: str | None) -> None:
    step.draft.fight, step.draft.is_undo_point = step.fight.with_picture(key), True
    step.draft.note("picture" if key else "no-picture")


async def paint(request: Request, terrain: Terrain, area: str, scene: SceneRef | None) -> Reply:
    """Paints squares and rectangles."""
    async with take_gm_step(request, scene) as step:
        first, *more = read_areas(area)
        await step.apply_undoable(Paint(terrain, *first, tuple(more)))
    return await reply_to_gm(step)


async def place(request: Request, character: str, square: str, scene: SceneRef | None) -> Reply:
    """Puts a fighter, group or side on a square or in areas. Placing the party also sets where newcomers enter."""

    def audience(context: FightContext) -> Audience:
        return "everyone" if _side_meant(context, character) else lurkers.audience_for(character, context)

    async with take_gm_step(request, scene, audience=audience) as step:
        areas, side = read_areas(square), _side_meant(step, character)
        if side == PARTY:
            await _mark_entrance(step, areas)
        if side:
            await _place_fighters(step, [fighter for fighter in step.encounter if fighter.side == side], areas)
        elif chosen := step.find_lurkers(character):
            others = [npc for npc in step.fight.lurkers if npc not in chosen]
            squares = iter(await squares_for(step, areas, len(chosen), others))
            lurkers.change(step, chosen, lambda npc: npc.but(square=next(squares)))
        else:
            await _place_fighters(step, step.find_all(character), areas)
    return await reply_to_gm(step)


async def _mark_entrance(step: FightStep, areas: tuple[Area, ...]) -> None:
    await step.apply_undoable(MarkEntrance(PARTY, areas))
    if (grid := step.encounter.grid) and all(grid.terrain(square) == "wall" for square in squares_in(areas)):
        raise refuse("area-is-full", area=area_names(areas[:6]))


async def _place_fighters(step: FightStep, fighters: list[Fighter], areas: tuple[Area, ...]) -> None:
    if len(fighters) == 1 and fighters[0].out == "fled":
        raise Illegal(f"{fighters[0].name} has fled, and is off the map. Bring it back first, with /gm set out:no.")
    if len(fighters) == 1 and (square := one_square(areas)):
        await step.apply_undoable(Place(fighters[0].id, square))
    elif fighters:
        await step.apply_undoable(PlaceGroup(tuple(fighter.id for fighter in fighters), areas))


async def _replace_grid(step: FightStep, grid: Grid | None) -> None:
    """Sets the new grid, and clears the picture and the lurkers' squares, which belonged to the old one."""
    await step.apply_undoable(SetMap(grid))
    step.draft.set(lurkers=tuple(npc.but(square=None) for npc in step.fight.lurkers), picture=None)


def _side_meant(context: FightContext, typed: str) -> str | None:
    """Returns the side whose full name is the text, unless a fighter or group has that name too."""
    sides = [(side, side) for side in dict.fromkeys((PARTY, *(fighter.side for fighter in context.encounter)))]
    found = [] if names.whole_matches(typed, context.named(groups=True)) else names.whole_matches(typed, sides)
    return found[0][1] if found else None


@may_ask("put-map-away", "only_image scene")
async def remove_map(request: Request, only_image: bool = False, scene: SceneRef | None = None) -> Reply:
    """Removes the map, or only its picture. Asks before discarding what the GM has made."""
    async with take_gm_step(request, scene) as step:
        if not only_image:
            lost = _custom_parts(step.fight, squares=False)
            await _replace_grid(step, None)
            if lost:
                question = f"Put the map away, and {_losing(lost, in_a_scene=scene is not None)}"
                request.confirm(question, f"lose map of {step.fight_id or scene}")
        elif step.fight.picture:
            _set_picture(step, None)
        else:
            raise Illegal("This map has no picture under it. Leave only_image out to put the map away.")
    return await reply_to_gm(step)


def _losing(lost: Iterable[_MapPart], *, in_a_scene: bool) -> str:
    undo = "**Undo**" if in_a_scene else "/gm undo"
    return f"lose {listing([_PART_NAMES[part] for part in lost])}? {undo} would bring it back."


def _stretch_warning(shape: tuple[int, int], grid: Grid) -> Message | None:
    stretch = grid.width * shape[1] / (grid.height * shape[0])
    if 1 / _MAX_STRETCH <= stretch <= _MAX_STRETCH:
        return None
    return Message(
        f"The picture is stretched to fit {grid.width} by {grid.height} squares. "
        "To keep its shape, give /map create the image with only a width."
    )
