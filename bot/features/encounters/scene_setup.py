"""Loads a scene into a lobby, and tells the GM about it."""

from bot.core.request import Reply
from bot.core.scene_lookup import size_of_party
from bot.core.step import FightStep
from bot.fight import scenes
from bot.fight.scenes import Scene
from bot.render import event_list, lurker_list, scene_card
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import pages, quoted

DEFAULT_NAME = "Encounter"


def name_for(scene: Scene | None) -> str:
    """Returns a fight's default name. Only a ready-made scene lends its name, since a GM's title may be a spoiler."""
    return scene.name if scene and scene.is_ready_made else DEFAULT_NAME


async def set_scene(step: FightStep, scene: Scene) -> None:
    """Puts the scene's NPCs and map into the lobby, and posts its intro."""
    await step.run_in_thread(scenes.stage, scene.setup)
    if step.fight.mode.has_gm:
        step.draft.set(from_scene=scene.id)
    if scene.intro:
        step.draft.note("read-aloud", text=scene.intro)
    step.also_audit.append(scene_card.audit("Set", scene))


async def gm_briefing(step: FightStep, scene: Scene, party: int = 0) -> Reply:
    """Returns the GM's private reply: the scene's notes, lurkers and events, and the party size that it is for."""
    told = list(map(Message, pages(["**Your notes**", *quoted(scene.notes)], CONTENT_LIMIT))) if scene.notes else []
    if step.fight.lurkers:
        told.append(lurker_list.waiting(step.view))
    if step.encounter.triggers:
        told += event_list.prepared(step.view)
    if scene.is_ready_made:
        size = scene_card.fitted_to(party or size_of_party(step.campaign, await step.sheets()))
        advice = "If more or fewer players join, press **Set a scene** before the start, and pick it again."
        told.append(Message(f"{size} {advice}"))
    return Reply(next(iter(told), None), more=tuple(told[1:]), if_nothing_else="The scene is set.")
