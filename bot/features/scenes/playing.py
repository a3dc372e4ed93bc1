"""The button that plays a scene in this channel."""

from bot.controls.scenes import PlaySceneButton
from bot.core.handlers import handles
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.scene_lookup import find_scene
from bot.core.take_step import take_step
from bot.features.encounters import lifecycle, scene_setup
from bot.features.encounters.scene_setup import DEFAULT_NAME
from bot.fight import scenes
from bot.fight.state import PARTY
from bot.files import adventure
from bot.render.text import bold
from rules import Illegal


@handles(PlaySceneButton)
@may_ask("play-scene", "scene")
async def play_here(request: Request, id: int) -> Reply:
    """Loads the scene into this channel's lobby, or opens a new lobby with it if there is none."""
    record = await request.app.batches.live_in(request.channel)
    if not request.encounter_id and (record is None or not record.fight.mode.has_gm):
        return await lifecycle.new(request, None, None, id)
    async with request.app.server_lock(request.server), take_step(request, gm=True) as step:
        fight, npcs = step.fight, scenes.npcs_in(step.fight)
        if fight.encounter.phase != "setup" or not fight.mode.has_gm:
            raise Illegal(
                "A scene can only be set before the fight starts. "
                "Use another channel or thread, or as a GM /encounter end."
            )
        party = sum(fighter.side == PARTY and fighter not in npcs for fighter in fight.encounter)
        scene = await find_scene(request, step.campaign, id, party)
        has_goals = bool(fight.encounter.goals or fight.encounter.triggers)
        if npcs or fight.lurkers or fight.encounter.grid or has_goals:
            parts = "NPCs, map, goals and events" if has_goals else "NPCs and map"
            question = f"{bold(scene.name)} takes the place of this lobby's {parts}. Go on?"
            request.confirm(f"{question} /gm undo would bring them back.", f"set scene {id} in {step.fight_id}")
        step.draft.is_undo_point = True
        if fight.name == DEFAULT_NAME or fight.name in {chapter.name for chapter in adventure.CHAPTERS.values()}:
            step.draft.set(name=scene_setup.name_for(scene))
        step.draft.note("scene")
        await scene_setup.set_scene(step, scene)
    return await scene_setup.gm_briefing(step, scene, party)
