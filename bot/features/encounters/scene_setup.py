"""Setting a scene in a lobby."""

from bot.core.request import Reply
from bot.core.scene_lookup import size_of_party
from bot.core.step import FightStep
from bot.fight import scenes
from bot.fight.scenes import Scene
from bot.render import lurker_list, scene_card
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.scene_card import fitted_to
from bot.render.text import pages, quoted

DEFAULT_NAME = "Encounter"


def name_for(scene: Scene | None) -> str:
    """The name for a fight that its GM has not named. That of a GM's own scene may be a secret."""
    return scene.name if scene and scene.is_ready_made else DEFAULT_NAME


async def set_scene(step: FightStep, scene: Scene) -> None:
    """Stages the scene, and has its intro read out."""
    await step.arrange(scenes.stage, scene.setup)
    if scene.intro:
        step.draft.note("read-aloud", text=scene.intro)
    step.also_audit.append(scene_card.audit("Set", scene))


async def for_the_gm(step: FightStep, scene: Scene, party: int = 0) -> Reply:
    """What only the GM gets of a scene that has been set: the notes, the lurkers, and for how many it is fitted."""
    told: list[Message] = [
        *_notes_for_play_message(scene),
        *[lurker_list.waiting(step.view)] * bool(step.fight.lurkers),
    ]
    if scene.is_ready_made:
        told.append(Message(_how_to_refit_text(party or size_of_party(step.campaign, await step.sheets()))))
    return Reply(next(iter(told), None), more=tuple(told[1:]), if_nothing_else="The scene is set.")


def _how_to_refit_text(party: int) -> str:
    """The same, for a scene that has been set in a lobby."""
    return f"{fitted_to(party)} If another number join, press **Set a scene** before the start, and pick it again."


def _notes_for_play_message(scene: Scene) -> list[Message]:
    """The notes, for the GM who has just set the scene."""
    return list(map(Message, pages(["**Your notes**", *quoted(scene.notes)], CONTENT_LIMIT))) if scene.notes else []
