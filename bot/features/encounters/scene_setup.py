"""Setting a scene in a lobby."""

from bot.core.request import Reply
from bot.core.scene_lookup import size_of_party
from bot.core.step import FightStep
from bot.fight import scenes
from bot.fight.scenes import Scene
from bot.render.message import Message
from bot.render.replies import lurkers
from bot.render.replies import scenes as words
from bot.render.replies.encounter import DEFAULT_NAME


def name_for(scene: Scene | None) -> str:
    """The name for a fight that its GM has not named. That of a GM's own scene may be a secret."""
    return scene.name if scene and scene.is_ready_made else DEFAULT_NAME


async def set_scene(step: FightStep, scene: Scene) -> None:
    """Stages the scene, and has its intro read out."""
    await step.arrange(scenes.stage, scene.setup)
    if scene.intro:
        step.draft.note("read-aloud", text=scene.intro)
    step.also_audit.append(words.audit("Set", scene))


async def for_the_gm(step: FightStep, scene: Scene, party: int = 0) -> Reply:
    """What only the GM gets of a scene that has been set: the notes, the lurkers, and for how many it is fitted."""
    told: list[Message] = [*words.notes_for_play(scene), *[lurkers.waiting(step.view)] * bool(step.fight.lurkers)]
    if scene.is_ready_made:
        told.append(Message(words.how_to_refit(party or size_of_party(step.record.campaign, await step.sheets()))))
    return Reply(next(iter(told), None), more=tuple(told[1:]), if_nothing_else=words.IS_SET)
