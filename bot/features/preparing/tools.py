"""Opens a scene's forms, and passes what was filled in to the use case of the matching command."""

from typing import get_args

from bot.controls.scenes import SceneTool, SceneToolButton
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.core.scene_editing import open_scene
from bot.core.scene_lookup import find_own_scene
from bot.features.encounters import maps
from bot.features.goals.goals import set_goal
from bot.features.moderation import adjusting
from bot.features.preparing.forms import NO_MAP, USUAL_ROUNDS, SceneForm, form_for
from rules import Illegal, Invalid
from rules.model.goals import GoalKind
from rules.model.grid import Terrain


@handles(SceneToolButton)
async def open_form(request: Request, id: int, tool: SceneTool) -> Reply:
    """Opens the tool's form."""
    campaign = await campaign_of(request)
    scene = await find_own_scene(request, campaign, id)
    if tool in ("paint", "place") and scene.setup.grid is None:
        raise Illegal(f"{scene.name} has no map yet. Press Map to choose one.")
    if tool == "remove" and not scene.setup.everyone:
        raise Illegal(f"Nobody is in {scene.name} any more. Press Add foes to add someone.")
    # Only names are needed. Placing every NPC on a large map could take longer than Discord waits for a form.
    context = FightContext(
        request, await open_scene(request, campaign, scene.but(setup=scene.setup.but(grid=None, entrance=())))
    )
    return Reply(form=form_for(context, SceneForm(id, tool), has_a_map=scene.setup.grid is not None))


@handles(SceneForm)
async def submit(request: Request, form: SceneForm) -> Reply:
    """Changes the scene, and shows its card again."""
    scene, filled = form.scene, {key: text for key, text in form.filled.items() if text}
    who, squares = filled.get("who"), filled.get("squares", "")
    match form.tool:
        case "map":
            return await _choose_map(request, scene, filled.get("map", NO_MAP))
        case "paint":
            terrain: Terrain = next((x for x in get_args(Terrain) if x == filled.get("terrain")), "open")
            return await maps.paint(request, terrain, squares, scene)
        case "place":
            return await maps.place(request, who or "", squares, scene)
        case "remove":
            return await adjusting.remove(request, who or "", scene)
        case "goal":
            kind = next((x for x in get_args(GoalKind) if x == filled.get("kind")), None)
            rounds = int(filled["rounds"]) if "rounds" in filled else USUAL_ROUNDS if kind == "survive" else None
            if kind in ("defeat", "protect") and who is None:
                raise Invalid(
                    f"That goal needs someone to {kind}. Press Goal again, and pick an NPC under Whom. "
                    "Players can read the goals, so it must be one that is not lurking."
                )
            return await set_goal(request, kind, filled.get("side"), who, rounds, scene)


async def _choose_map(request: Request, scene: int, value: str) -> Reply:
    if value == NO_MAP:
        return await maps.remove_map(request, scene=scene)
    if value.startswith("="):
        return await maps.create(request, None, None, None, value.removeprefix("="), scene)
    width, height = map(int, value.split("x"))
    return await maps.create(request, None, width, height, None, scene)
