"""Spars that play a scene: one from the ready-made adventure, or for a GM one of the campaign's own."""

from bot.core.scene_lookup import find_scene, id_of
from bot.core.step import FightStep
from bot.fight import scenes
from bot.fight.draft import Draft
from bot.fight.npc import Npc
from bot.fight.scenes import Scene
from bot.fight.state import PARTY, Fight, Match
from bot.files import adventure
from bot.store import scenes as scene_store
from rules import Fighter, Illegal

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


async def set_the_scene(step: FightStep, match: Match) -> None:
    """Loads the spar's scene into the lobby, which holds the players and any ally."""
    if match.scene in adventure.CHAPTERS:
        scene = await step.run_in_thread(fit_to_the_party)
    else:
        scene = await find_scene(step.request, step.campaign, match.scene)
        if all(npc.side == PARTY for npc in scene.setup.everyone):
            raise Illegal(f"{scene.name} has nobody to fight. Add foes with /encounter add, giving it that scene.")
        await step.run_in_thread(_stage, scene)
    if scene.intro:
        step.draft.note("read-aloud", text=scene.intro)


def fit_to_the_party(draft: Draft) -> Scene:
    """Sets the adventure's scene for those who are in the lobby now, in place of any that was set before."""
    assert draft.fight.match is not None
    scene = adventure.fitted(draft.fight.match.scene, tuple(fighter.sheet for fighter in _party(draft.fight)))
    _stage(draft, scene)
    if len(draft.fight.players) == 1:
        draft.set(window_seconds=max(draft.fight.window_seconds, _TIME_TO_LEARN))
    return scene


def _party(fight: Fight) -> list[Fighter]:
    """Returns the players' fighters and their ally. Any other NPC belongs to a group."""
    return [fighter for fighter in fight.encounter if fighter.side == PARTY and not fight.seats[fighter.id].group]


def _stage(draft: Draft, scene: Scene) -> None:
    """Replaces every NPC but the ally with the scene's, and has the bot play them."""
    match, seats = draft.fight.match, draft.fight.seats
    assert match is not None

    def autoplayed(npc: Npc) -> Npc:
        level = "hard" if npc.side == PARTY else match.level
        return npc.but(seat=npc.seat.but(autoplay=level, ready_made=None))

    ally = (Npc.of(fighter, seats[fighter.id]) for fighter in _party(draft.fight) if seats[fighter.id].is_an_npc)
    scenes.stage(draft, scene.setup.but(npcs=(*ally, *scene.setup.npcs)).with_each(autoplayed))
