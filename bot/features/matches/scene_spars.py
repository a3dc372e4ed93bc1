"""Spars that play a scene: one from the ready-made adventure, or for a GM one of the campaign's own."""

from bot.core.scene_lookup import find_scene, id_of, ready_made
from bot.core.step import FightStep
from bot.fight import scenes
from bot.fight.npc import Npc
from bot.fight.state import PARTY, Match
from bot.files import adventure
from bot.store import scenes as scene_store
from rules import Illegal, Sheet

_TIME_TO_LEARN = 60
"""The least seconds for a window in the adventure, if one player is alone in it and so keeps nobody waiting."""


async def with_scene(step: FightStep, match: Match, typed: str) -> Match:
    """Returns the match, set to play the named scene. Only a GM can name the campaign's own scenes."""
    async with step.request.app.db.read() as conn:
        own = await scene_store.listed(conn, step.campaign.id) if step.is_gm else []
    if (id := id_of(typed, own)) in adventure.CHAPTERS:
        return with_chapter(match, adventure.CHAPTERS[id])
    return match.but(scene=id, scene_name=next(name for name, other in own if other == id))


def with_chapter(match: Match, chapter: adventure.Chapter) -> Match:
    """Returns the match, set to play this scene of the adventure."""
    return match.but(scene=chapter.id, scene_name=chapter.name, ending=chapter.ending, advice=chapter.advice)


async def set_the_scene(step: FightStep, match: Match, ally: Sheet | None) -> None:
    """Loads the spar's scene into the lobby, with the bot playing every NPC. If it is set already, refits it."""
    if match.scene in adventure.CHAPTERS:
        party = (*(fighter.sheet for fighter in step.fight.players.values()), *filter(None, [ally]))
        scene = await ready_made(step.request, match.scene, party)
    else:
        scene = await find_scene(step.request, step.campaign, match.scene)
    if all(npc.side == PARTY for npc in scene.setup.everyone):
        raise Illegal(f"{scene.name} has nobody to fight. Add foes with /encounter add, giving it that scene.")

    def autoplayed(npc: Npc) -> Npc:
        level = "hard" if npc.side == PARTY else match.level
        return npc.but(seat=npc.seat.but(autoplay=level, ready_made=None))

    await step.run_in_thread(scenes.stage, scene.setup.with_each(autoplayed))
    if scene.is_ready_made and len(step.fight.players) == 1:
        step.draft.set(window_seconds=max(step.fight.window_seconds, _TIME_TO_LEARN))
    if scene.intro and not match.waits_for_ready:
        step.draft.note("read-aloud", text=scene.intro)
