"""Setting a scene in a lobby."""

from bot.fight import scenes
from bot.fight.scenes import Scene
from bot.render.message import Message
from bot.render.replies import lurkers
from bot.render.replies import scenes as words
from bot.usecases.core.request import Reply
from bot.usecases.core.step import FightStep


async def set_scene(step: FightStep, scene: Scene) -> None:
    """Stages the scene, and has its intro read out."""
    await step.arrange(scenes.stage, scene.setup)
    if scene.intro:
        step.draft.note("read-aloud", text=scene.intro)
    step.also_audit.append(words.audit("Set", scene))


def for_the_gm(step: FightStep, scene: Scene) -> Reply:
    """What only the GM gets of a scene that has been set: the notes and the lurkers."""
    told: list[Message] = [*words.notes_for_play(scene), *[lurkers.waiting(step.view)] * bool(step.fight.lurkers)]
    return Reply(next(iter(told), None), more=tuple(told[1:]), if_nothing_else=words.IS_SET)
